"""The library API. The names in `__all__` are public; every other module is private.

Each function takes `folder` (default: the git root, else the current folder) and `scope` (`project` or `user`), and
raises `HookshiftError` on bad usage or input.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .canonical.errors import HookshiftError
from .canonical.note import Note
from .convert.assess import hook_notes
from .convert.edit.ledger import Ledger
from .convert.edit.pending import Change
from .convert.manifest.model import POSIX, WINDOWS, Pack
from .convert.operations import conversion, upkeep
from .convert.plan.planner import Plan, Planner
from .convert.scripts.hook_code import code_of
from .convert.sources import discover
from .convert.sources.packs import pack_name
from .install.apply import apply
from .install.lock import only_writer
from .providers.base.project import PROJECT
from .providers.registry import open_project

__all__ = [
    "FileChange",
    "HookshiftError",
    "Note",
    "Result",
    "convert",
    "export",
    "install",
    "list_hooks",
    "sync",
    "uninstall",
]

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class FileChange:
    path: str
    action: str  # create, update or remove
    _change: Change = field(repr=False)

    def diff(self) -> str:
        return self._change.diff()


@dataclass(frozen=True)
class Result:
    hooks: list[dict[str, Any]]  # with the manifest's keys
    files: list[FileChange]
    notes: list[Note]
    text: str | None = None  # of `export`

    @property
    def guard_lost(self) -> bool:
        return any(note.guard_lost for note in self.notes)


def list_hooks(path: StrPath | None = None, *, folder: StrPath | None = None, scope: str = PROJECT) -> Result:
    """Every hook of every agent. Each also has `agent`, `file`, `line`, and `managed` for hookshift's own entries."""
    project = open_project(folder, scope)
    hooks, notes = [], []
    for agent, reading in discover.read_all(
        project, Ledger.load(project), discover.name_of(project, _path(path))
    ).items():
        own = list(reading.notes)
        for each in reading.found:
            place = {"agent": agent, "file": project.shown(each.file), "line": each.line, "managed": each.is_bridge}
            hooks.append(replace(each.hook, origin=None).to_dict() | place)
            if not each.is_bridge:
                own += [*each.notes, *hook_notes.text_notes(project, each.hook, code_of(project, each.hook))]
        notes += [replace(note, target=agent) for note in own]
    return Result(hooks, [], list(dict.fromkeys(notes)))


def convert(
    path: StrPath | None = None,
    *,
    to: str | Sequence[str],
    source: str | None = None,
    fail_closed: bool = False,
    prune: bool = False,
    adopt: bool = False,
    bridge: bool = True,
    platform: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Imports the hooks of `source` into the manifest, and installs them in the agents `to`."""
    options = conversion.Options(fail_closed, prune, adopt, bridge, _platform(platform))

    def plan(planner: Planner) -> Plan:
        name = discover.name_of(planner.project, _path(path))
        return conversion.plan_conversion(planner, name, source, _names(to), options)

    return _carry_out(plan, folder, scope, force, dry_run)


def export(
    path: StrPath | None = None,
    *,
    to: str = "canonical",
    source: str | None = None,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """The hooks of `source` as `Result.text`, in the format `canonical` or `hif`. It writes nothing."""
    from .convert.operations.export import exported

    project = open_project(folder, scope)
    text, hooks, notes = exported(project, discover.name_of(project, _path(path)), source, to)
    return Result([hook.to_dict() for hook in hooks], [], notes, text)


def install(
    pack: StrPath,
    *,
    to: str | Sequence[str],
    source: str | None = None,
    copy: bool = False,
    fail_closed: bool = False,
    platform: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Links or copies a folder of hooks into the project, and installs them in the agents `to`."""
    wanted = Pack(pack_name(Path(pack).resolve()), source=source, on_failure="block" if fail_closed else None)

    def plan(planner: Planner) -> Plan:
        planner.manifest.settings |= {"platform": platform} if _platform(platform) else {}
        return upkeep.plan_install(planner, Path(pack), _names(to), wanted, copy)

    return _carry_out(plan, folder, scope, force, dry_run)


def sync(
    *,
    check: bool = False,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Brings every target in line with the manifest. `check` writes nothing, and also notes changed sources."""

    def plan(planner: Planner) -> Plan:
        planned = upkeep.plan_sync(planner)
        return replace(planned, notes=planned.notes + upkeep.source_changes(planner)) if check else planned

    return _carry_out(plan, folder, scope, force or check, dry_run or check)


def uninstall(
    pack: str | None = None,
    *,
    agent: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Takes out one pack, one agent's entries, or all that hookshift put in."""
    return _carry_out(lambda planner: upkeep.plan_uninstall(planner, pack, agent), folder, scope, force, dry_run)


def _carry_out(
    make: Callable[[Planner], Plan], folder: StrPath | None, scope: str, force: bool, dry_run: bool
) -> Result:
    project = open_project(folder, scope)
    if dry_run:
        plan = make(Planner(project, force))
    else:
        with only_writer(project):
            plan = make(Planner(project, force))
            apply(plan)
    changes: dict[str, Change] = {}
    for change in plan.changes:  # the ledger is written twice
        changes[change.file] = change._replace(old=changes[change.file].old) if change.file in changes else change
    files = [FileChange(project.shown(file), change.action, change) for file, change in sorted(changes.items())]
    return Result([hook.to_dict() for hook in plan.hooks], files, plan.notes)


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def _names(to: str | Sequence[str]) -> list[str]:
    return [name.strip() for each in ([to] if isinstance(to, str) else to) for name in each.split(",") if name.strip()]


def _platform(platform: str | None) -> str | None:
    if platform not in (None, POSIX, WINDOWS):
        raise HookshiftError(f"unknown platform {platform!r}: use {POSIX} or {WINDOWS}")
    return platform
