from ...families.plugins.package import MODULE, NodeFormat

FORMAT = NodeFormat(
    target="opencode",
    pointer={"main": MODULE},
    # It would accept a relative path, save it as it is, and then never load the plugin.
    install=('opencode plugin "$PWD/{path}" -g',),
)
