from ...families.plugins.package import MODULE, NodeFormat

# Cline installs plugins, and no file hooks.
FORMAT = NodeFormat(
    target="cline-plugin",
    pointer={"cline": {"plugins": [{"paths": [MODULE], "capabilities": ["hooks"]}]}},
    install=("cline plugin install ./{path}",),
)
