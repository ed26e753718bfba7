from ...families.packages import system
from ...families.packages.writing import PluginFormat

FORMAT = PluginFormat(
    target="qwen-code",
    manifest=system.QWEN_CODE.manifest,
    root="${CLAUDE_PLUGIN_ROOT}",  # it does not fill in ${extensionPath} in a hook file
    needs_version=True,
    install=("qwen extensions install ./{path} --consent",),
)
