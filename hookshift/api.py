"""The library API. The names in `__all__` are public; every other module is private.

Each function takes `folder` (default: the git root, else the current folder) and `scope` (`project` or `user`), and
raises `HookshiftError` on bad usage or input.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from .audit import projects
from .audit.survival import Audited
from .canonical.errors import HookshiftError
from .canonical.hook import Hook
from .canonical.note import Note
from .convert.assess import hook_notes, left_behind
from .convert.edit.layout import pack_folder
from .convert.edit.ledger import Ledger
from .convert.edit.pending import Change
from .convert.manifest.model import POSIX, WINDOWS, Pack
from .convert.operations import conversion, other_scope, repeating, source_changes, upkeep
from .convert.operations.export import exported
from .convert.plan.planner import Plan, Planner
from .convert.plan.target_plan import target_notes
from .convert.scripts.hook_code import code_of
from .convert.sources import discover
from .convert.sources.packs import checked_name
from .formats.text import split_names
from .install.apply import apply
from .install.lock import only_writer
from .install.packs import commands as pack_commands
from .install.packs.locating import locator_for, upstream_of
from .install.packs.shortfall import kept_from_a_clone
from .live import verification
from .providers.base.project import PROJECT, USER, Project
from .providers.catalogue import AGENTS
from .providers.registry import open_project, target
from .results import (
    AuditResult,
    CaseCheck,
    FileChange,
    FireResult,
    HookAudit,
    HookStatus,
    LiveCheck,
    Result,
    StatusResult,
    VerifyResult,
)
from .simulate import trial
from .simulate.case import Case
from .status import check as status_check

__all__ = [
    "AuditResult",
    "CaseCheck",
    "FileChange",
    "FireResult",
    "HookAudit",
    "HookStatus",
    "HookshiftError",
    "LiveCheck",
    "Note",
    "Result",
    "StatusResult",
    "VerifyResult",
    "audit",
    "convert",
    "export",
    "fire",
    "install",
    "list_hooks",
    "status",
    "sync",
    "uninstall",
    "update",
    "verify",
]

StrPath = str | os.PathLike[str]


def list_hooks(path: StrPath | None = None, *, folder: StrPath | None = None, scope: str = PROJECT) -> Result:
    """Every hook of every agent and pack.

    Each also has `agent`, `file`, `line`, and `managed` for hookshift's own entries. A pack's hooks have `pack`.
    """
    project = open_project(folder, scope)
    name, ledger = discover.name_of(project, _path(path)), Ledger.load(project)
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
    hooks += _hooks_of_packs(project, ledger) if name == "." else []
    listed = [each.hook for reading in readings.values() for each in reading.found]
    for agent in AGENTS if name == "." else ():
        outside = left_behind.notes(project, ledger, [agent], listed, [])
        notes += [replace(note, target=agent, guard_lost=False) for note in outside]  # nothing is being moved
    return Result(hooks, [], list(dict.fromkeys(notes)))


def convert(
    path: StrPath | None = None,
    *,
    to: str | Sequence[str] | None = None,
    source: str | Sequence[str] | None = None,
    fail_closed: bool = False,
    prune: bool = False,
    adopt: bool = False,
    permissions: bool = False,
    bridge: bool = True,
    platform: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Imports the hooks of `source` into the manifest, and installs them in the agents `to`.

    Without `to`, it repeats the project's earlier conversions.
    """
    options = conversion.Options(fail_closed, prune, adopt, bridge, _platform(platform), permissions)

    def plan(planner: Planner) -> Plan:
        name = discover.name_of(planner.project, _path(path))
        if to is None:
            return repeating.plan_repetition(planner, name, source, options)
        return conversion.plan_conversion(planner, name, source, split_names(to), options)

    return _carry_out(plan, folder, scope, force, dry_run)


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
    text, hooks, notes = exported(project, discover.name_of(project, _path(path)), source, to, permissions)
    return Result([hook.to_dict() for hook in hooks], [], notes, text)


def install(
    pack: StrPath,
    *,
    to: str | Sequence[str],
    source: str | None = None,
    name: str | None = None,
    rev: str | None = None,
    path: str | None = None,
    plugin: str | None = None,
    copy: bool = False,
    fail_closed: bool = False,
    platform: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Links or copies a folder of hooks, or fetches one from a git URL, and installs them in the agents `to`."""
    if len(split_names(source or ())) > 1:
        raise HookshiftError("a pack is installed with the hooks of one agent, so --from takes one")

    def plan(planner: Planner) -> Plan:
        upstream = upstream_of(planner.project, os.fspath(pack), rev, path, plugin)
        chosen = "" if name is None else checked_name(name)
        wanted = Pack(chosen, source=source, on_failure="block" if fail_closed else None, upstream=upstream)
        if _platform(platform):
            planner.manifest.settings["platform"] = platform
        return pack_commands.plan_install(planner, locator, wanted, split_names(to), copy)

    with locator_for(open_project(folder, scope)) as locator:
        return _carry_out(plan, folder, scope, force, dry_run)


def update(
    pack: str | None = None,
    *,
    rev: str | None = None,
    check: bool = False,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Fetches or copies one pack again, or every copied one. `Result.files` is empty unless a pack is behind."""

    def plan(planner: Planner) -> Plan:
        return pack_commands.plan_update(planner, locator, pack, rev)

    with locator_for(open_project(folder, scope)) as locator:
        return _carry_out(plan, folder, scope, force or check, dry_run or check)


def sync(
    *,
    check: bool = False,
    force: bool = False,
    dry_run: bool = False,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> Result:
    """Brings every target in line with the manifest. `check` writes nothing, and also notes deleted sources."""

    def plan(planner: Planner) -> Plan:
        planned = upkeep.plan_sync(planner)
        changes = source_changes.with_vanished(planner) if check else source_changes.not_yet_converted(planner)
        return replace(planned, notes=planned.notes + changes)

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


def audit(
    path: StrPath | None = None,
    *,
    to: str | Sequence[str] = (),
    source: str | Sequence[str] | None = None,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> AuditResult:
    """What would become of each hook in the agents `to`, or in every agent. It runs nothing and writes nothing."""
    project, named = open_project(folder, scope), split_names(to)
    targets = projects.targets_named(project, named, source)
    found = projects.audit_one(project, _path(path), source, targets, bool(named))
    assert found.detail is not None  # an audit of one project has it
    agents = tuple(each.name for each in found.targets)
    gaps = [note for each in found.targets for note in target_notes(project, each)]
    return AuditResult(
        agents=agents,
        hooks=tuple(_hook_audit(audited, agent) for audited in found.detail.hooks for agent in agents),
        notes=(*found.detail.common_notes(), *gaps),
        guard_lost=found.guard_lost,
    )


def status(*, folder: StrPath | None = None, scope: str = PROJECT) -> StatusResult:
    """Whether each hook, hookshift's or not, will really fire. It runs nothing and writes nothing."""
    found = status_check.status(open_project(folder, scope))
    hooks = tuple(
        HookStatus(
            agent=row.agent,
            name=row.hook.name,
            event=row.hook.event,
            file=row.file,
            managed=row.managed,
            problems=tuple(row.problems),
        )
        for row in found.rows
    )
    return StatusResult(ok=found.is_ok, hooks=hooks, notes=(*found.faults, *found.hints))


def fire(
    agent: str,
    *,
    shell: str | None = None,
    read: str | None = None,
    write: str | None = None,
    edit: str | None = None,
    mcp: str | None = None,
    prompt: str | None = None,
    event: str | None = None,
    content: str | None = None,
    folder: StrPath | None = None,
    scope: str = PROJECT,
) -> FireResult:
    """Fires one event through the hooks of `agent`. The hooks really run; the call that they are shown does not."""
    subjects = {"shell": shell, "read": read, "write": write, "edit": edit, "mcp": mcp, "prompt": prompt}
    case = Case.chosen(subjects, event, content)
    fired = trial.fire(open_project(folder, scope), target(agent), case, open_project(folder).root, awaits_async=True)
    decision = fired.decision
    return FireResult(
        decision=decision.verdict,
        reason=decision.reason,
        context=decision.context,
        message=decision.message,
        rewrite=decision.rewrite,
        result=decision.result,
        stop=decision.stop,
        follow_up=decision.follow_up,
        hooks=tuple(fired.hooks),
        failures=tuple(fired.failures),
        notes=tuple(fired.notes),
    )


def verify(*, live: bool = False, folder: StrPath | None = None, scope: str = PROJECT) -> VerifyResult:
    """Runs the manifest's cases through every target. `live` also shows a denial in each real agent on PATH."""
    found = verification.verify(open_project(folder, scope), open_project(folder).root, live)
    cases = tuple(
        CaseCheck(
            agent=outcome.agent,
            kind=checked.check.case.kind,
            text=checked.check.case.text,
            event=checked.check.case.event,
            expect=checked.check.expectation.expect,
            decision=outcome.decision,
            status=outcome.status,
            detail=outcome.detail,
        )
        for checked in found.cases
        for outcome in checked.outcomes
    )
    real = tuple(
        LiveCheck(agent=canary.agent, version=canary.version, status=canary.status, detail=canary.detail)
        for canary in found.canaries
    )
    return VerifyResult(ok=found.is_ok, cases=cases, live=real)


def _hooks_of_packs(project: Project, ledger: Ledger) -> list[dict[str, Any]]:
    """As they are installed, so that a broken manifest or an absent pack does not hide them."""
    hooks = []
    for pack, installed in ledger.packs.items():
        for hook in map(Hook.from_dict, installed):
            file = project.shown(hook.origin.file if hook.origin else pack_folder(pack))
            place = {"agent": hook.agent, "file": file, "line": None, "managed": False, "pack": pack}
            hooks.append(replace(hook, origin=None).to_dict() | place)
    return hooks


def _hook_audit(audited: Audited, agent: str) -> HookAudit:
    hook, outcome = audited.hook, audited.outcomes[agent]
    return HookAudit(
        agent=agent,
        name=hook.name,
        event=hook.event,
        file=audited.file,
        status=outcome.status,
        guard_lost=outcome.guard_lost,
        notes=tuple(replace(note, hook=hook.name) for note in outcome.notes),
    )


def _carry_out(
    make: Callable[[Planner], Plan], folder: StrPath | None, scope: str, force: bool, dry_run: bool
) -> Result:
    project = open_project(folder, scope)
    with nullcontext() if dry_run else only_writer(project):
        planner = Planner(project, force)
        plan = make(planner)
        twice = other_scope.firing_twice(planner, open_project(folder, USER if scope == PROJECT else PROJECT))
        plan.notes += [note for note in twice if note.hook in plan.routed.get(note.target or "", ())]
        if not dry_run:
            apply(plan)
    plan.notes += kept_from_a_clone(project, planner.ledger, plan.copied)
    changes: dict[str, Change] = {}
    for change in plan.changes:  # the ledger is written twice
        changes[change.file] = change._replace(old=changes[change.file].old) if change.file in changes else change
    files = [FileChange(project.shown(file), change.action, change) for file, change in sorted(changes.items())]
    return Result(
        [hook.to_dict() for hook in plan.hooks], files, plan.notes, _routed=plan.routed, _updates=plan.updates
    )


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def _platform(platform: str | None) -> str | None:
    if platform not in (None, POSIX, WINDOWS):
        raise HookshiftError(f"unknown platform {platform!r}: use {POSIX} or {WINDOWS}")
    return platform
