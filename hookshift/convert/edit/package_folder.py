"""The folder that `package` writes. A record there says which of its files are hookshift's."""

from __future__ import annotations

from pathlib import PurePosixPath

from ...bridge.text.values import mapping, string
from ...canonical.errors import HookshiftError, check_version
from ...formats.json_layout import laid_out
from ...formats.jsonc import Document
from ...providers.base import layout
from .pending import Content, PendingChanges, Step

RECORD = "hookshift-packages.json"
VERSION = 1

Hashes = dict[str, dict[str, str]]  # by agent, then by file


def write(pending: PendingChanges, name: str, wanted: dict[str, dict[str, Content]]) -> None:
    """`wanted` has each agent's files. The packages of other agents stay, as someone may run them from here."""
    earlier_name, earlier = _recorded(pending)
    if earlier_name not in ("", name) and not pending.force:
        cause = f"holds the packages of {earlier_name}; choose another folder, or replace them with --force"
        raise HookshiftError(cause, str(pending.project.root))
    kept = {agent: hashes for agent, hashes in earlier.items() if agent not in wanted and earlier_name == name}
    old = {file: known for agent, hashes in earlier.items() if agent not in kept for file, known in hashes.items()}
    new = {file: content for files in wanted.values() for file, content in files.items()}
    for file in dict.fromkeys([*new, *old]):
        _put(pending, file, new.get(file), old.get(file))
    hashes = {agent: {file: files[file].hash for file in sorted(files)} for agent, files in wanted.items()}
    record = {"version": VERSION, "name": name, "files": dict(sorted((kept | hashes).items()))}
    pending.put_text(RECORD, laid_out(record), Step.LEDGER)


def as_checked_out(content: Content) -> Content:
    """With the mode that git would keep, so that nothing of this machine's umask goes into a package."""
    return Content(content.data, 0o755 if content.is_executable else 0o644)


def _recorded(pending: PendingChanges) -> tuple[str, Hashes]:
    text, shown = pending.text(RECORD), str(pending.project.path(RECORD))
    record = mapping(Document(text, shown).root.value) if text else {}
    check_version(record.get("version"), VERSION, shown)
    files = {agent: mapping(hashes) for agent, hashes in mapping(record, "files").items()}
    return string(record, "name"), files


def _put(pending: PendingChanges, file: str, new: Content | None, recorded_hash: str | None) -> None:
    present = pending.get(file)
    if present and new and present.data == new.data and present.is_executable == new.is_executable:
        return  # the other bits of a mode are the umask's, in a checkout too
    if present and present.hash not in (recorded_hash, new and new.hash):
        pending.refuse_unless_forced(file, new.text if new else "", present.text)
    pending.put(file, new, _step(file) if new else Step.CLEAN)


def _step(file: str) -> Step:
    """Some agents run a package where it lies, so what an entry needs is written before the entry."""
    if layout.FOLDER not in PurePosixPath(file).parts:
        return Step.REGISTER
    is_routes = PurePosixPath(file).match(layout.routes_file("*"))
    return Step.ROUTES if is_routes else Step.BRIDGE
