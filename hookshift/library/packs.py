"""The public functions that bring in a pack."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..bridge.text.values import present
from ..canonical.errors import HookshiftError
from ..convert.manifest.model import Pack
from ..convert.plan import project_scope
from ..convert.plan.on_windows import choose_platform
from ..convert.plan.planner import Plan, Planner
from ..convert.sources.packs import checked_name
from ..formats.text import split_names
from ..install.packs import commands as pack_commands
from ..install.packs.locating import locator_for, upstream_of
from ..providers.base.project import PROJECT
from ..providers.base.provider import Provider
from ..providers.registry import open_project, target
from ..results import Result
from .arguments import StrPath, checked_platform
from .carrying_out import carry_out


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
    only_inside: bool = False,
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
    if only_inside and scope == PROJECT:
        raise HookshiftError("--only-inside keeps a hook of the user's to one project, so it needs --scope user")

    def plan(planner: Planner) -> Plan:
        named = [target(each).name for each in split_names(to) if each != "all"]
        if unreached := project_scope.out_of_reach(planner.project, named):
            values = present(**{"from": source}, name=name, rev=rev, path=path, plugin=plugin)
            raise _needs_user_scope(unreached[0], pack, values, {"copy": copy, "fail-closed": fail_closed})
        upstream = upstream_of(planner.project, os.fspath(pack), rev, path, plugin)
        chosen = "" if name is None else checked_name(name)
        wanted = Pack(chosen, source=source, on_failure="block" if fail_closed else None, upstream=upstream)
        wanted = wanted._replace(only_inside=only_inside or None)
        choose_platform(planner.manifest)
        if checked_platform(platform):
            planner.manifest.settings["platform"] = platform
        return pack_commands.plan_install(planner, locator, wanted, split_names(to), copy)

    with locator_for(open_project(folder, scope)) as locator:
        return carry_out(plan, folder, scope, force, dry_run)


def _needs_user_scope(agent: Provider, pack: StrPath, values: dict[str, str], flags: dict[str, bool]) -> HookshiftError:
    """The refusal holds the same command for user scope."""
    words = [f"--{option}={value}" for option, value in values.items()]
    words += [f"--{flag}" for flag, is_set in flags.items() if is_set]
    command = project_scope.command(["install", os.fspath(pack), *words], agent)
    return project_scope.refusal(agent, "To install this pack for all your projects, run:", [command])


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
        return carry_out(plan, folder, scope, force or check, dry_run or check)
