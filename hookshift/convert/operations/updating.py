"""`update`: puts new versions of copied packs in place of the old, and says what that changes."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...providers.base.layout import pack_folder, pack_holding
from ..assess import hook_notes, settings_notes
from ..manifest.model import Pack
from ..plan import removals
from ..plan.pack_update import PackUpdate, compared
from ..plan.planner import Plan, Planner
from ..scripts.hook_code import code_of
from ..sources import pack_files, packs
from ..sources.pack_damage import ACCEPT

_FORCE = "To take this version as it is, add --force."


class NewVersion(NamedTuple):
    pack: Pack
    folder: Path  # holds its files


def plan_update(planner: Planner, versions: list[NewVersion]) -> Plan:
    """Where no pack is behind, the plan is empty."""
    moved = {pack_folder(pack.name): folder for pack, folder in versions}
    planner.view = replace(planner.project, moved=moved | planner.project.moved)
    try:
        updates = [_take(planner, version) for version in versions]
        behind = [update.name for update in updates if update.is_behind]
        plan = _narrowed(planner.plan(), behind) if behind else Plan(planner.project)
        if not planner.pending.force:
            removals.refuse_newly_dead_matchers(planner.before, plan.hooks, plan.notes)
    except HookshiftError as error:
        raise HookshiftError(error.cause, error.file, error.line, detail=error.detail.replace(ACCEPT, _FORCE)) from None
    if not any(update.hooks for update in updates):  # the agents' entries stay as they were trusted
        plan.notes = [note for note in plan.notes if note.code != "target-step"]
    plan.notes += settings_notes.variable_notes(planner.view, plan.hooks)
    return replace(plan, updates=updates)


def _take(planner: Planner, version: NewVersion) -> PackUpdate:
    pack, ledger, manifest = version.pack, planner.ledger, planner.manifest
    earlier = next(each for each in manifest.packs if each.name == pack.name)
    installed = ledger.hooks_of(pack.name)
    if not packs.hook_files(version.folder, pack.source):
        raise HookshiftError("holds no hooks any more, so nothing was changed", str(version.folder))
    # In a new version, a hook whose file is gone has been removed on purpose.
    listed = [hook for hook in installed if hook.origin and planner.view.path(hook.origin.file).exists()]
    try:
        packs.read(planner.view, pack, ledger)  # refuses a version that loses a hook to a fault
    except HookshiftError:
        if not planner.pending.force:
            raise
        listed = []
    ledger.packs[pack.name] = [hook.to_dict() for hook in listed]
    hooks, _ = packs.read(planner.view, pack, ledger)
    if not planner.pending.force:
        _refuse_newly_missing_scripts(planner, installed, hooks)
    pack_files.attach(planner.pending, ledger, pack.name, version.folder, copy=True)
    manifest.packs = [pack if each is earlier else each for each in manifest.packs]
    folder = pack_folder(pack.name)
    files = [change for change in planner.pending.changes() if pack_holding(change.file) == folder]
    was_cut_short = any(
        len(hashes) > 1 for file, hashes in planner.before.copies.items() if pack_holding(file) == folder
    )
    return compared(earlier, pack, installed, hooks, files, was_cut_short)


def _refuse_newly_missing_scripts(planner: Planner, installed: list[Hook], hooks: list[Hook]) -> None:
    known = {note for hook in installed for note in hook_notes.missing_scripts(hook, code_of(planner.project, hook))}
    for hook in hooks:
        for note in set(hook_notes.missing_scripts(hook, code_of(planner.view, hook))) - known:
            cause = f"the new version of the hook {hook.name} could not run, so nothing was changed"
            raise HookshiftError(cause, detail=f"{note.message}\n{_FORCE}")


def _narrowed(plan: Plan, names: list[str]) -> Plan:
    """Narrows a plan's hooks and notes to those of these packs. Any hook that is taken out is still named."""

    def is_theirs(hook: str) -> bool:
        return hook.partition("/")[0] in names

    routed = {agent: list(filter(is_theirs, hooks)) for agent, hooks in plan.routed.items()}
    routed = {agent: hooks for agent, hooks in routed.items() if hooks}
    notes = [
        note
        for note in plan.notes
        if note.code == "hook-removed" or (is_theirs(note.hook) if note.hook else note.code != "target-gap")
    ]
    return replace(plan, hooks=[hook for hook in plan.hooks if is_theirs(hook.name)], routed=routed, notes=notes)
