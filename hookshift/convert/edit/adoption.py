"""Takes a source's own registrations out of its files for `--adopt`, and puts them back."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from ...bridge.text.values import listed
from ...canonical.note import NOT_PORTABLE
from ...formats import json_splice as splice
from ...formats import toml_text
from ...formats.jsonc import Document, Path
from ...providers.base.project import Project
from ...providers.base.provider import Found, Provider
from ...providers.base.registration import JsonItem
from ..scripts.hook_code import code_of
from . import json_entries, owned_files
from .ledger import Ledger, Record
from .pending import PendingChanges, Step


def can_adopt(project: Project, source: Provider, found: Found) -> bool:
    """A plugin that does more than hooks can is not adopted, as its own agent would lose its tools or commands."""
    notes = source.script_notes(found.hook, code_of(project, found.hook).text)
    if any((note.code, note.status) == ("plugin-feature", NOT_PORTABLE) for note in notes):
        return False
    in_a_list = found.file.endswith((".json", ".toml")) and any(isinstance(step, int) for step in found.at)
    return in_a_list or bool(source.aside(found.file))


def adopt(pending: PendingChanges, ledger: Ledger, source: Provider, file: str, found: list[Found]) -> None:
    record: Record = {"agent": source.name, "file": file, "hashes": [], "lists": []}
    hashes = [each.hook.origin.hash for each in found if each.hook.origin]
    if aside := source.aside(file):
        owned_files.move_aside(pending, ledger, file, aside)
    elif file.endswith(".toml"):
        record["hashes"] = hashes
        text, shown = pending.text(file) or "", pending.project.shown(file)
        paths = _with_emptied_groups(toml_text.load(text, shown), [each.at for each in found])
        pending.put_text(file, toml_text.comment_out(text, paths, shown), Step.RETIRE)
    else:
        record["hashes"] = hashes
        record["lists"] = _take_out(pending, ledger, source, file, found)
    if record not in ledger.adopted:
        ledger.adopted.append(record)


def _take_out(pending: PendingChanges, ledger: Ledger, source: Provider, file: str, found: list[Found]) -> list[Record]:
    # With our own entries out of the way, the text that is kept is the user's alone.
    json_entries.reconcile(pending, ledger, file, [])
    document = Document(pending.text(file) or "", pending.project.shown(file))
    wanted = {_identity(each) for each in found}
    now = source.read(pending.project, file, document.text).found
    paths = _with_emptied_groups(document.root.value, [each.at for each in now if _identity(each) in wanted])
    after = splice.remove(document, paths)
    pending.put_text(file, after.text, Step.RETIRE)
    return [
        {"at": list(at), "was": splice.text_at(document, at), "left": splice.text_at(after, at)}
        for at in dict.fromkeys(map(list_holding, paths))
    ]


def restore(pending: PendingChanges, ledger: Ledger, record: Record) -> None:
    """A whole file needs nothing here: it moves back once nothing claims its slot."""
    ledger.adopted.remove(record)
    file = record["file"]
    if not record["hashes"]:
        return
    if file.endswith(".toml"):
        text = pending.text(file)
        pending.put_text(file, text and toml_text.uncomment(text), Step.REGISTER)
        return
    json_entries.reconcile(pending, ledger, file, [])
    for taken in record["lists"]:
        at, document = tuple(taken["at"]), Document(pending.text(file) or "", pending.project.shown(file))
        if document.find(at) and splice.text_at(document, at) == taken["left"]:
            pending.put_text(file, splice.replace_text(document, at, taken["was"]).text, Step.REGISTER)
        else:
            _add_missing(pending, file, at, taken)


def _add_missing(pending: PendingChanges, file: str, at: tuple[str, ...], taken: Record) -> None:
    """The user has changed the list since, so the items go to its end."""
    was, left = (listed(Document(taken[key], file).root.value) for key in ("was", "left"))
    stayed = [handler for item in left for handler in listed(item, "hooks")]
    items = [item for item in was if item not in left]
    if listed(Document(pending.text(file) or "", file).root.value, *at) == was:
        return
    for item in items:
        if taken_out := [handler for handler in listed(item, "hooks") if handler not in stayed]:
            item["hooks"] = taken_out
    json_entries.reconcile(pending, Ledger(), file, [JsonItem(file, at, item) for item in items])


def list_holding(path: Path) -> tuple[str, ...]:
    """The list of an event's items, given the path of one of them or of a handler in one."""
    return tuple(map(str, takewhile(lambda step: not isinstance(step, int), path)))


def _with_emptied_groups(data: object, paths: list[Path]) -> list[Path]:
    """Where all the handlers of a group go, the group's path stands in place of theirs."""
    going = set(paths)

    def whole(path: Path) -> Path:
        handlers = range(len(listed(data, *path[:-1])))
        in_group = len(path) == len(list_holding(path)) + 3  # the group's index, "hooks" and the handler's index
        return path[:-2] if in_group and all((*path[:-1], at) in going for at in handlers) else path

    return list(dict.fromkeys(map(whole, paths)))


def _identity(found: Found) -> str:
    return replace(found.hook, speaks=found.hook.agent).fingerprint()
