from ...families.packages import system
from ...families.packages.writing import PluginFormat

FORMAT = PluginFormat(
    target="codex",
    manifest=system.CODEX.manifest,
    catalogue=system.CODEX.catalogues[0],
    root="${PLUGIN_ROOT}",
    install=("codex plugin marketplace add ./", "codex plugin add {name}@{name}"),
    steps=(
        "After installing, review the hooks on Codex's start-up screen or with /hooks. "
        "Until then Codex skips them, and `codex exec` does not say so.",
    ),
)
