from ...families.plugins.package import MODULE, NodeFormat

_PLUGINS = "${{XDG_CONFIG_HOME:-$HOME/.config}}/opencode/plugins"

FORMAT = NodeFormat(
    target="opencode",
    pointer={"main": MODULE},
    # OpenCode 2 has no command that installs a folder. Both releases load a link in their folder of plugins.
    install=(f'mkdir -p "{_PLUGINS}"', f'ln -sf "$PWD/{{path}}/index.js" "{_PLUGINS}/{{name}}.package.js"'),
)
