"""What `convert`, `install`, `sync` and `uninstall` did, or would do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from click import style

from ..bridge.text.redaction import masked, masked_data
from ..formats.text import one_line
from ..results import FileChange, Result
from .terminal import counted, note_lines

GUARD_IS_LOST = "A guard is lost: see the notes. --allow-loss accepts that."
NOT_EXACT = "Not everything carries over exactly, and --strict is set."

_HEADLINES = {"convert": "Converted {}.", "install": "Installed {}.", "sync": "Synced {}.", "uninstall": "Uninstalled."}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_BULK = (".hookshift/bridge_", ".hookshift/packs/")  # folders that are listed as one line
_BOOKKEEPING = (".hookshift/bridge", ".hookshift/ledger.json", ".hookshift/hooks.schema.json")


def data(result: Result, dry_run: bool) -> dict[str, Any]:
    files = []
    for file in result.files:
        listed = {"path": file.path, "action": file.action}
        if dry_run:
            listed["diff"] = masked(file.diff())
        files.append(listed)
    return {"hooks": masked_data(result.hooks), "files": files, "notes": [note.to_dict() for note in result.notes]}


def lines(command: str, result: Result, dry_run: bool) -> Iterator[str]:
    if not result.files:
        yield "Nothing to change."
    elif dry_run:
        yield "Nothing was written. These would change:"
    else:
        yield _HEADLINES[command].format(counted(len(result.hooks), "hook"))
    yield from _file_lines(result.files)
    if dry_run:
        yield from _diff_lines(result.files)
    yield from note_lines(result.notes)


def out_of_step(result: Result) -> str:
    """Why `sync --check` fails. Where no file would change, it is a source that has changed."""
    return f"Out of step: run hookshift {'sync' if result.files else 'convert'}."


def _file_lines(files: list[FileChange]) -> Iterator[str]:
    counts = Counter((file.action, _listed_as(file.path)) for file in files)
    for (action, path), count in counts.items():
        line = f"  {action}  {one_line(path)}"
        yield f"{line} ({counted(count, 'file')})" if path.endswith("/") else line


def _listed_as(path: str) -> str:
    for folder in _BULK:
        if folder in path:
            end = path.find("/", path.index(folder) + len(folder))
            return path[: end + 1] or path
    return path


def _diff_lines(files: list[FileChange]) -> Iterator[str]:
    for file in files:
        if any(name in file.path for name in _BOOKKEEPING):
            continue
        yield ""
        for line in masked(file.diff()).split("\n"):
            yield style(one_line(line.expandtabs(4)), fg=_DIFF_COLOURS.get(line[:1]))
