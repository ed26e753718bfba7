from ...families.packages.writing import PluginFormat

# From Cursor's plugin schema and template. No command that installs a plugin is known.
FORMAT = PluginFormat(
    target="cursor",
    manifest=".cursor-plugin/plugin.json",
    root="${CURSOR_PLUGIN_ROOT}",
    hook_file_head={"version": 1},
    install=("mkdir -p ~/.cursor/plugins/local", "cp -R ./{path} ~/.cursor/plugins/local/"),
)
