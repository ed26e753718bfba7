"""Finds the hooks that run at both scopes, or that the other scope switches off. That differs by machine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note
from ...formats import shell
from ...formats.text import series
from ...providers.base.layout import MANIFEST
from ...providers.base.project import PROJECT, USER, Project
from ...providers.base.provider import Provider
from ...providers.registry import provider
from ..assess.features import is_guard_by_its_code
from ..edit.ledger import Ledger
from ..manifest.model import Manifest
from ..plan.planner import Planner
from ..scripts.hook_code import code_of
from ..scripts.script_files import script_text
from ..sources import discover


class _Running(NamedTuple):
    hook: Hook
    file: str  # where its user would take it out


def firing_twice(planner: Planner, other: Project) -> list[Note]:
    """Notes the planned hooks that `other` runs too. That is the home for a project, and the project for the home."""
    if other.root.resolve() == planner.project.root.resolve():
        return []
    managed = _managed(other) if planner.targets else {}
    notes = []
    for plan in (each for each in planner.targets if not each.target.capabilities.project_hides_user):
        agent = plan.target.name
        there = [*managed.get(agent, ()), *_native(other, agent)]
        for hook in (each.hook for each in plan.placements if each.is_placed):
            if twin := next((each for each in there if _is_same(planner.view, hook, other, each.hook)), None):
                place = other.shown(twin.file) if other.scope == USER else other.path(twin.file)
                message = f"It fires twice on this machine: {plan.target.title} also runs it from {place}."
                remedy = "Keep it at one scope."
                notes.append(Note("fires-twice", ACTION, message, hook=hook.name, target=agent, remedy=remedy))
    return notes


def hidden(planner: Planner, other: Project, owners: Iterable[Provider]) -> Iterator[Note]:
    """The user's hooks that these agents do not run in the project, as it has or will have a hook file of its own."""
    if other.root.resolve() == planner.project.root.resolve():
        return
    project, home = (other, planner.view) if planner.project.scope == USER else (planner.view, other)
    for owner in (each for each in owners if each.capabilities.project_hides_user):
        in_project, in_home = (_after_planning(planner, each, owner.name) for each in (project, home))
        file = owner.places[PROJECT][0]
        is_there = planner.pending.text(file) is not None if project is planner.view else project.path(file).exists()
        lost = [hook for hook in in_home if not any(_is_same(project, twin, home, hook) for twin in in_project)]
        if is_there and lost:
            yield _hidden_note(owner, project.path(file), home, lost)


def _after_planning(planner: Planner, project: Project, agent: str) -> list[Hook]:
    if project is planner.view:
        plans = [plan for plan in planner.targets if plan.target.name == agent]
        managed = [each.hook for plan in plans for each in plan.placements if each.is_placed]
    else:
        managed = [each.hook for each in _managed(project).get(agent, ())]
    return [*managed, *(each.hook for each in _native(project, agent))]


def _hidden_note(owner: Provider, file: Path, home: Project, hooks: list[Hook]) -> Note:
    users_file = home.shown(owner.places[USER][0])
    names = series(list(dict.fromkeys(hook.name for hook in hooks)))
    message = f"{file} switches off {users_file}, so {owner.title} does not run {names} in this project."
    remedy = "Keep all of its hooks at one scope, or add these to the project too."
    has_guards = any(is_guard_by_its_code(hook, code_of(home, hook)) for hook in hooks)
    return Note("never-loaded", ACTION, message, users_file, target=owner.name, remedy=remedy, guard_lost=has_guards)


def _managed(project: Project) -> dict[str, list[_Running]]:
    """A fault in the other scope is for that scope's own commands to report."""
    try:
        ledger = Ledger.load(project)
        own = Manifest.load(project).own_hooks if ledger.installed else []
    except HookshiftError:
        return {}
    hooks = [*own, *ledger.hooks_of(*ledger.packs)]
    return {
        agent: [_Running(hook, MANIFEST) for hook in hooks if hook.name in names]
        for agent, names in ledger.installed.items()
    }


def _native(project: Project, agent: str) -> Iterator[_Running]:
    owner = provider(agent)
    with suppress(HookshiftError):
        reading = discover.read(project, owner, owner.files(project), Ledger.load(project))
        yield from (_Running(each.hook, each.file) for each in discover.users_hooks(reading) if each.hook.enabled)


def _is_same(project: Project, hook: Hook, other: Project, twin: Hook) -> bool:
    if _occasion(hook) != _occasion(twin):
        return False
    work, twins_work = _work(project, hook), _work(other, twin)
    # At user scope, a command may name a script of whichever project the agent is in.
    names_one_script = (hook.run, hook.args) == (twin.run, twin.args) and not (work.scripts and twins_work.scripts)
    return work == twins_work or names_one_script


def _occasion(hook: Hook) -> object:
    return hook.event, hook.matcher, sorted(hook.tools or ()), hook.condition, hook.type, hook.url, hook.env, hook.extra


class _Work(NamedTuple):
    """What a hook does, wherever its scripts lie."""

    words: list[str]
    scripts: list[str | Path]


def _work(project: Project, hook: Hook) -> _Work:
    scripts = code_of(project, hook).scripts
    paths = {hook.run, *(script.word for script in scripts)} if scripts else set()
    words = [*(word for command in shell.commands(hook.run) for word in command), *(hook.args or ())]
    rest = [word for word in words if word not in paths] if scripts else [hook.run, *(hook.args or ())]
    return _Work(rest, [script_text(script.path) or script.path.resolve() for script in scripts])
