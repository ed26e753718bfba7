"""The public functions that check hooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..audit import projects
from ..audit.survival import Audited
from ..convert.assess.target_notes import target_notes
from ..formats.text import split_names
from ..live import verification
from ..providers.base.project import PROJECT
from ..providers.registry import open_project, target
from ..simulate import trial
from ..simulate.case import Case
from ..status import check as status_check
from .arguments import StrPath, as_path
from .check_results import (
    AuditResult,
    CaseCheck,
    FireResult,
    HookAudit,
    HookStatus,
    LiveCheck,
    StatusResult,
    VerifyResult,
)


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
    targets = projects.audit_targets(project, named, source)
    found = projects.audit_one(project, as_path(path), source, targets, bool(named))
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
    """Whether each hook, hookshift's or not, will really fire. It runs no hook and writes nothing."""
    found = status_check.status(open_project(folder, scope), folder)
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
