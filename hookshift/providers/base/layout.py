"""Where hookshift keeps its own files, in a project or a home folder."""

FOLDER = ".hookshift"
MANIFEST = f"{FOLDER}/hooks.yaml"
SCHEMA = f"{FOLDER}/hooks.schema.json"
NOTES = f"{FOLDER}/NOTES.md"
LEDGER = f"{FOLDER}/ledger.json"
IGNORE = f"{FOLDER}/.gitignore"
BUNDLE = f"{FOLDER}/bridge.bundle"
UNBUNDLED_BRIDGE = f"{FOLDER}/bridge_"  # and a hash: the folder in which release 0.1.0 kept the bridge
PACKS = f"{FOLDER}/packs"


def routes_file(agent: str) -> str:
    return f"{FOLDER}/routes/{agent}.json"


def pack_folder(name: str) -> str:
    return f"{PACKS}/{name}"


def pack_holding(file: str) -> str | None:
    """The folder of the pack that a file lies in."""
    return pack_folder(file.split("/")[2]) if file.startswith(PACKS + "/") else None
