"""The hooks of one project, each once: its agents' own, the manifest's and the packs'."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..canonical.hook import Hook
from ..canonical.note import Note
from ..convert.assess import left_behind, settings_notes
from ..convert.edit.ledger import Ledger
from ..convert.manifest.model import Manifest
from ..convert.scripts.hook_code import HookCodes
from ..convert.sources import discover, merge, packs, permissions
from ..formats.text import split_names
from ..providers.base.project import PROJECT, Project
from ..providers.base.provider import Found, Reading
from ..providers.catalogue import agent_names
from ..providers.registry import provider


@dataclass
class Inventory:
    project: Project
    codes: HookCodes
    hooks: list[Hook] = field(default_factory=list)
    holders: dict[str, str] = field(default_factory=dict)  # hook name -> the agent that runs its original
    notes: list[Note] = field(default_factory=list)  # what reading found
    switched_off: dict[str, Note] = field(default_factory=dict)  # agent -> why no entry would run there


def inventory_at(
    home: Project, path: Path | None, source: discover.NamedAgents, targets: Sequence[str] = ()
) -> Inventory:
    """A folder is a project of its own where it holds hooks as one; else it is read as `convert PATH` reads it."""
    if path is not None and path.is_dir() and home.scope == PROJECT:
        own = _inventory(Project(path.resolve()), ".", source, targets)
        if own.hooks or own.notes:
            return own
    return _inventory(home, discover.name_of(home, path), source, targets)


def _inventory(project: Project, name: str, source: discover.NamedAgents, targets: Sequence[str]) -> Inventory:
    ledger, result = Ledger.load(project), Inventory(project, HookCodes(project))
    files = discover.sources_at(project, name, source)
    found = _agents_own(result, name, discover.read_sources(project, ledger, name, files, result.codes))
    manifest = Manifest.load(project) if name == "." else Manifest()
    originals = [each.hook for each in found]
    # As the next `convert` would leave it.
    manifest.hooks, notes = merge.merged(manifest.hooks, originals, lambda hook: bool(hook.origin), ledger, prune=False)
    result.notes += [note for note in notes if note.code != "source-vanished"]
    result.notes += permissions.staying_behind(project, manifest, permissions.read_sources(project, name, files))
    result.hooks = manifest.own_hooks
    pairs = merge.pair_up([hook for hook in manifest.hooks if hook.origin], originals)
    names = {id(original): kept for kept, original in pairs.items()}
    loaded = {agent: provider(agent).files(project) for agent in {hook.agent for hook in originals}}
    for each in (each for each in found if id(each.hook) in names):
        kept, origin = names[id(each.hook)], each.hook.origin
        result.notes += [replace(note, hook=kept) for note in each.notes]
        if origin and each.file in loaded[each.hook.agent] and not ledger.has_adopted(origin):
            result.holders[kept] = origin.agent
    for pack in manifest.packs:
        hooks, notes = packs.read(project, pack, ledger)
        result.hooks += hooks
        result.notes += notes
    if name == ".":
        sources = split_names(source or agent_names())
        result.notes += left_behind.notes(project, ledger, sources, result.hooks, list(targets))
        result.notes += left_behind.other_form(project, ledger, sources, [])
    result.notes += settings_notes.variable_notes(project, result.hooks)
    result.hooks = [hook for hook in result.hooks if not source or hook.agent in split_names(source)]
    return result


def _agents_own(result: Inventory, name: str, readings: dict[str, Reading]) -> list[Found]:
    project, found = result.project, []
    for agent, reading in readings.items():
        theirs = discover.users_hooks(reading)
        local = dict.fromkeys(each.file for each in theirs if each.local and project.path(name).is_dir())
        found += [each for each in theirs if each.file not in local]
        result.notes += [discover.skipped_local(project, file) for file in local] + reading.notes
        main_file = provider(agent).places.get(project.scope, ())[:1]
        for note in reading.notes:
            if note.code == "hooks-off" or (note.code == "file-dropped" and note.field in main_file):
                result.switched_off[agent] = note
    return found
