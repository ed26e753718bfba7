"""The public functions that only read hooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..canonical.hook import Hook
from ..convert.assess import hook_notes, left_behind
from ..convert.edit.ledger import Ledger
from ..convert.operations.export import exported
from ..convert.scripts.hook_code import code_of
from ..convert.sources import discover
from ..providers.base.layout import pack_folder
from ..providers.base.project import PROJECT, Project
from ..providers.catalogue import agent_names
from ..providers.registry import open_project
from ..results import Result
from .arguments import StrPath, as_path


def list_hooks(path: StrPath | None = None, *, folder: StrPath | None = None, scope: str = PROJECT) -> Result:
    """Every hook of every agent and pack.

    Each also has `agent`, `file`, `line`, and `managed` for hookshift's own entries. A pack's hooks have `pack`.
    """
    project = open_project(folder, scope)
    name, ledger = discover.name_of(project, as_path(path)), Ledger.load(project)
    readings = discover.read_all(project, ledger, name)
    hooks, notes = [], []
    for agent, reading in readings.items():
        own = list(reading.notes)
        for each in reading.found:
            place = {"agent": agent, "file": project.shown(each.file), "line": each.line, "managed": each.is_bridge}
            hooks.append(replace(each.hook, origin=None).to_dict() | place)
            if not each.is_bridge:
                own += [*each.notes, *hook_notes.text_notes(project, each.hook, code_of(project, each.hook))]
        notes += [replace(note, target=agent) for note in own]
    if name == ".":  # the whole project
        hooks += _hooks_of_packs(project, ledger)
        listed = [each.hook for reading in readings.values() for each in reading.found]
        for agent in agent_names():
            outside = left_behind.notes(project, ledger, [agent], listed, [])
            notes += [replace(note, target=agent, guard_lost=False) for note in outside]  # nothing is being moved
    return Result(hooks, [], list(dict.fromkeys(notes)))


def export(
    path: StrPath | None = None,
    *,
    to: str = "canonical",
    permissions: bool = False,
    source: str | Sequence[str] | None = None,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """The hooks of `source` as `Result.text`, in the format `canonical` or `hif`. It writes nothing."""
    project = open_project(folder, scope)
    text, hooks, notes = exported(project, discover.name_of(project, as_path(path)), source, to, permissions)
    return Result([hook.to_dict() for hook in hooks], [], notes, text)


def _hooks_of_packs(project: Project, ledger: Ledger) -> list[dict[str, Any]]:
    """As they are installed, so that a broken manifest or an absent pack does not hide them."""
    hooks = []
    for pack, installed in ledger.packs.items():
        for hook in map(Hook.from_dict, installed):
            file = project.shown(hook.origin.file if hook.origin else pack_folder(pack))
            place = {"agent": hook.agent, "file": file, "line": None, "managed": False, "pack": pack}
            hooks.append(replace(hook, origin=None).to_dict() | place)
    return hooks
