"""Plans a change, writes it unless it is a dry run, and gives the result."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from ..convert.edit.pending import Change
from ..convert.operations import other_scope
from ..convert.plan.planner import Plan, Planner
from ..install.apply import apply
from ..install.lock import only_writer
from ..install.packs.shortfall import kept_from_a_clone
from ..providers.base.project import PROJECT
from ..providers.registry import open_home, open_project, provider
from ..results import FileChange, Result
from .arguments import StrPath


def carry_out(
    make: Callable[[Planner], Plan], folder: StrPath | None, scope: str, force: bool, dry_run: bool
) -> Result:
    project = open_project(folder, scope)
    with nullcontext() if dry_run else only_writer(project):
        planner = Planner(project, force)
        plan = make(planner)
        other = open_home(each.target for each in planner.targets) if scope == PROJECT else open_project(folder)
        twice = other_scope.firing_twice(planner, other)
        plan.notes += [note for note in twice if note.hook in plan.routed.get(note.target or "", ())]
        plan.notes += other_scope.hidden(planner, other, [provider(name) for name in plan.routed])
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
