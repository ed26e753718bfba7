from ...families.packages import system
from ...families.packages.writing import PluginFormat

FORMAT = PluginFormat(
    target="gemini-cli",
    manifest=system.GEMINI_CLI.manifest,
    root="${extensionPath}",
    needs_version=True,
    # --consent does not answer its question whether a local folder is trusted.
    install=("env GEMINI_CLI_TRUST_WORKSPACE=true gemini extensions install ./{path} --consent",),
)
