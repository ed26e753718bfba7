from ...families.packages import system
from ...families.packages.writing import PluginFormat

FORMAT = PluginFormat(
    target="copilot-cli",
    manifest=system.COPILOT_CLI.manifest,
    catalogue=system.COPILOT_CLI.catalogues[0],
    root="${COPILOT_PLUGIN_ROOT}",
    hook_file_head={"version": 1},
    install=("copilot plugin marketplace add ./", "copilot plugin install {name}@{name}"),
)
