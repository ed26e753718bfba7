from ...families.packages import system
from ...families.packages.writing import PluginFormat

FORMAT = PluginFormat(
    target="claude-code",
    manifest=system.CLAUDE_CODE.manifest,
    catalogue=system.CLAUDE_CODE.catalogues[0],
    root="${CLAUDE_PLUGIN_ROOT}",
    kept_keys=("userConfig",),  # so that it still asks its user for the options
    install=("claude plugin marketplace add ./", "claude plugin install {name}@{name}"),
)
