"""Works out what a deleted ledger knew, from the manifest and the project's files."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook, Origin
from ...formats import toml_text
from ...providers.base.layout import FOLDER
from ...providers.base.project import Project
from ...providers.base.provider import Provider, native_of
from ...providers.base.registration import JsonItem, PlainEntry, Request
from ...providers.families.settings.provider import SettingsProvider
from ...providers.registry import provider
from ..edit import json_entries, owned_files
from ..edit.ledger import Ledger, Record
from ..edit.pending import PendingChanges, on_disk
from ..manifest.model import Manifest
from ..sources import merge


def recover(project: Project, manifest: Manifest, ledger: Ledger) -> None:
    """Fills in the project's id, and a record for each adopted hook. Where nothing is installed it does nothing."""
    markers = [file.removeprefix(f"{FOLDER}/id-") for file in project.matching(f"{FOLDER}/id-*")]
    ledger.id = next((each for each in markers if re.fullmatch("[0-9a-f]+", each)), "")
    if not ledger.id:
        return
    # Adopting makes a hook's own agent a target.
    hooks = [hook for hook in manifest.hooks if hook.origin and hook.origin.agent in manifest.own_targets]
    in_source, _ = merge.sources_now(project, hooks, ledger)
    for hook in hooks:
        assert hook.origin
        owner, file = provider(hook.origin.agent), hook.origin.file
        if aside := owner.aside(file):
            if _has_made_way(project, file, aside):
                ledger.asides[file] = aside
                _record_for(ledger, hook.origin)
        elif hook.name not in in_source and file in owner.files(project):
            _recover_entry(project, owner, hook, hook.origin, ledger)


def _has_made_way(project: Project, slot: str, aside: str) -> bool:
    present = on_disk(project.path(slot))
    return project.path(aside).exists() and (present is None or owned_files.is_generated(slot, present))


def _record_for(ledger: Ledger, origin: Origin) -> Record:
    for record in ledger.adopted:
        if record["file"] == origin.file:
            return record
    ledger.adopted.append({"agent": origin.agent, "file": origin.file, "hashes": [], "lists": []})
    return ledger.adopted[-1]


def _recover_entry(project: Project, owner: Provider, hook: Hook, origin: Origin, ledger: Ledger) -> None:
    if origin.file.endswith(".toml"):  # the entry is still there, as a comment
        text = project.text(origin.file) or ""
        if toml_text.uncomment(text) != text:
            _record_for(ledger, origin)["hashes"].append(origin.hash)
    elif origin.file.endswith(".json") and isinstance(owner, SettingsProvider):
        for item in _native_items(project, owner, hook, origin):
            record = _record_for(ledger, origin)
            record["hashes"].append(origin.hash)
            _add_item(record, item)


def _native_items(project: Project, owner: SettingsProvider, hook: Hook, origin: Origin) -> list[JsonItem]:
    """The registration that its own agent would read as this hook."""
    native = native_of(owner.wire, hook)
    if hook.cwd == owner.working_folder(project, origin.file):
        hook = replace(hook, cwd=None)
    request = Request(project, "", False, [], [PlainEntry(native, hook.matcher, hook)], [])
    items = [item for item in owner.register(request) if isinstance(item, JsonItem)]
    moved = [item if item.file == origin.file else _moved(owner, item, origin.file) for item in items]
    return [item for item in moved if _reads_back(project, owner, item, hook)]


def _moved(owner: SettingsProvider, item: JsonItem, file: str) -> JsonItem:
    """New entries may go to another of its files, where the events stand at another depth."""
    below_events = item.at[len(owner.events_at(item.file)) :]
    return item._replace(file=file, at=(*owner.events_at(file), *below_events))


def _reads_back(project: Project, owner: Provider, item: JsonItem, hook: Hook) -> bool:
    """Where it does not, the hook gets no record, and `uninstall` keeps the manifest as its only copy."""
    trial = PendingChanges(project, force=True)
    try:
        json_entries.reconcile(trial, Ledger(), item.file, [item])
    except HookshiftError:
        return False
    found = owner.read(project, item.file, trial.text(item.file)).found
    return any((each.hook.event, each.hook.run) == (hook.event, hook.run) for each in found)


def _add_item(record: Record, item: JsonItem) -> None:
    taken = next((each for each in record["lists"] if each["at"] == list(item.at)), None)
    if taken is None:
        taken = {"at": list(item.at), "was": "[]", "left": "[]"}
        record["lists"].append(taken)
    taken["was"] = json.dumps([*json.loads(taken["was"]), item.value], indent=2, ensure_ascii=False)
