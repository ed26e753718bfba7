"""The public functions that change a project's hooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..convert.operations import conversion, repeating, source_changes, upkeep
from ..convert.plan.on_windows import choose_platform
from ..convert.plan.planner import Plan, Planner
from ..convert.sources import discover
from ..formats.text import split_names
from ..providers.base.project import PROJECT
from ..results import Result
from .arguments import StrPath, as_path, checked_platform
from .carrying_out import carry_out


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
    options = conversion.Options(fail_closed, prune, adopt, bridge, checked_platform(platform), permissions)

    def plan(planner: Planner) -> Plan:
        choose_platform(planner.manifest)
        name = discover.name_of(planner.project, as_path(path))
        if to is None:
            return repeating.plan_repetition(planner, name, source, options)
        return conversion.plan_conversion(planner, name, source, split_names(to), options)

    return carry_out(plan, folder, scope, force, dry_run)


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
        choose_platform(planner.manifest)
        planned = upkeep.plan_sync(planner)
        changes = source_changes.with_vanished(planner) if check else source_changes.not_yet_converted(planner)
        return replace(planned, notes=planned.notes + changes)

    return carry_out(plan, folder, scope, force or check, dry_run or check)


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
    return carry_out(lambda planner: upkeep.plan_uninstall(planner, pack, agent), folder, scope, force, dry_run)
