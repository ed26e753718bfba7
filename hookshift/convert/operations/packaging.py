"""`package`, as a plan for its output folder."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...providers.base.package import About
from ...providers.base.project import Project
from ...providers.catalogue import PACKAGED, package_format
from ...providers.registry import target
from ..edit import package_folder
from ..edit.pending import PendingChanges
from ..plan.package_plan import Install, PackagePlan
from ..plan.planner import Plan


class Package(NamedTuple):
    agent: str
    path: str  # in the output folder
    install: list[str]


def plan_packages(about: About, install: Install, out: Path, to: list[str], force: bool) -> tuple[Plan, list[Package]]:
    """An agent that can run none of the hooks gets no package."""
    plan, packages, wanted = Plan(Project(out)), [], {}
    for agent in _agents(to):
        form, path = package_format(agent), f"{agent}/{about.name}"
        one = PackagePlan(about, form, install)
        plan.hooks, plan.routed[agent] = one.installed.hooks, one.installed.routed[form.target]
        plan.notes += [replace(note, target=agent) if note.target else note for note in one.notes]
        wanted[agent] = one.files(path) if one.registrations else {}
        if one.registrations:
            commands = [each.format(name=about.name, path=path) for each in form.install]
            packages.append(Package(agent, path, commands))
    pending = PendingChanges(plan.project, force)
    package_folder.write(pending, about.name, wanted)
    plan.changes, plan.consulted, plan.notes = pending.changes(), pending.consulted, list(dict.fromkeys(plan.notes))
    removed = [PurePosixPath(change.file) for change in plan.changes if change.new is None]
    plan.folders = list({str(folder) for file in removed for folder in file.parents})
    return plan, packages


def _agents(names: list[str]) -> list[str]:
    """`all` is each format once, whatever is installed on this machine."""
    first_by_target = {package_format(agent).target: agent for agent in reversed(PACKAGED)}
    every = sorted(first_by_target.values())
    agents = [agent for name in names for agent in (every if name == "all" else [target(name).name])]
    if not agents:
        raise HookshiftError("no target: name an agent with --to")
    return list(dict.fromkeys(agents))
