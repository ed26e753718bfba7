"""Tells for each hook, ours or not, whether it will really fire. It runs no hook."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from shutil import which

from ..canonical.errors import HookshiftError
from ..canonical.hook import Hook
from ..canonical.note import ACTION, Note
from ..convert.assess import hook_notes
from ..convert.edit.ledger import Ledger
from ..convert.operations import other_scope, source_changes
from ..convert.plan.planner import Plan, Planner
from ..convert.plan.target_plan import TargetPlan
from ..convert.scripts.hook_code import code_of
from ..convert.sources import discover
from ..formats.text import counted
from ..providers.base.project import PROJECT, USER, Project
from ..providers.base.provider import Found, Provider, Reading, fault
from ..providers.registry import agents_in_use, open_project, provider
from .installation import Installation
from .interpreters import missing_interpreters, slow_python
from .last_calls import LastCalls, last_calls
from .links import link_hints
from .newer_agent import Versions, newer_note, versions_of
from .starting import start_problems

# What a hook's text can show that keeps it from doing its job in its own agent.
_TEXT_FAULTS = ("dead-matcher", "dead-guard", "input-variable", "old-vocabulary")


@dataclass
class Row:
    agent: str
    hook: Hook
    file: str
    managed: bool  # installed from the manifest
    problems: list[Note]


@dataclass
class Status:
    agents: dict[str, bool] = field(default_factory=dict)  # each one found, and whether its program is on PATH
    rows: list[Row] = field(default_factory=list)
    faults: list[Note] = field(default_factory=list)  # of files and entries that yield no hook
    hints: list[Note] = field(default_factory=list)
    calls: dict[str, LastCalls] = field(default_factory=dict)  # of each agent
    versions: dict[str, Versions] = field(default_factory=dict)  # likewise
    out_of_reach: list[str] = field(default_factory=list)  # the agents that load no hooks at this scope

    @property
    def is_ok(self) -> bool:
        return not self.faults and not any(row.problems for row in self.rows)


def status(project: Project, folder: str | os.PathLike[str] | None = None) -> Status:
    """At user scope, `folder` is the project in which the hooks are to fire."""
    planner, result = Planner(project, force=True), Status()
    try:
        plan = planner.plan() if planner.manifest.text is not None else Plan(project)
    except HookshiftError as error:
        plan, planner.targets = Plan(project), []
        result.faults.append(fault("drift", f"What is installed cannot be compared with the manifest: {error}"))
    other = open_project(scope=USER) if project.scope == PROJECT else open_project(folder)
    if project.scope == PROJECT:
        plan.notes += other_scope.firing_twice(planner, other)
    planned = {each.target.name: each for each in planner.targets}
    sources = _loaded_files(project)
    names = dict.fromkeys([*sources, *planned, *(each.name for each in agents_in_use(project))])
    checks = [_AgentCheck(project, planner.before, provider(name), sources.get(name, [])) for name in names]
    bridged = [each.target for each in planner.targets if each.routes.placed]
    unstartable = list(start_problems(project, bridged[0])) if bridged else []  # one Python serves them all
    for check in checks:
        owner = check.owner
        result.agents[owner.name] = bool(owner.binary and which(owner.binary))
        has_entry = owner.name in {each.name for each in bridged} or any(each.is_bridge for each in check.reading.found)
        result.calls[owner.name] = last_calls(project, owner, has_entry)
        rows = [*check.own_rows(checks), *check.managed_rows(plan, planned.get(owner.name), unstartable)]
        said = {note for row in rows for note in row.problems}
        result.rows += rows
        result.versions[owner.name] = check.versions
        if rows and check.versions.is_newer:
            result.hints.append(newer_note(project, owner, check.versions, has_entry))
        result.faults += [replace(note, target=owner.name) for note in check.reading.notes if note not in said]
    result.faults += other_scope.hidden(planner, other, [check.owner for check in checks])
    if planner.conflicted:
        _blame_the_merge(result, _conflict(project, planner.conflicted), planner.conflicted)
    if any(row.managed for row in result.rows):
        result.hints += slow_python()
    result.hints += source_changes.not_yet_converted(planner)
    result.out_of_reach = [name for name in names if not provider(name).loads_hooks_in(project)]
    if result.rows:
        result.hints += link_hints(project, list(names))
    return result


def _loaded_files(project: Project) -> dict[str, list[str]]:
    """The hook files of each agent, without those that it does not load by itself."""
    loaded = {}
    for name, files in discover.sources_at(project).items():
        if provider(name).is_target:
            unloaded = provider(name).unloaded_files(project)
            loaded[name] = [file for file in files if file not in unloaded]
    return loaded


def _conflict(project: Project, files: list[str]) -> Note:
    others = f" and {counted(len(files) - 1, 'more file')}" if len(files) > 1 else ""
    return fault(
        "merge-conflict", f"A merge has left conflicts in {project.shown(files[0])}{others}.", "Run hookshift sync."
    )


def _blame_the_merge(result: Status, conflict: Note, files: list[str]) -> None:
    """It is the one cause of every file that cannot be read, or is out of step."""
    result.faults = [note for note in result.faults if note.field not in files]
    for row in result.rows:
        problems = (conflict if note.code in ("not-installed", "drift") else note for note in row.problems)
        row.problems = list(dict.fromkeys(problems))
    if not any(conflict in row.problems for row in result.rows):
        result.faults.insert(0, conflict)


class _AgentCheck:
    def __init__(self, project: Project, ledger: Ledger, owner: Provider, files: list[str]) -> None:
        self.project, self.ledger, self.owner = project, ledger, owner
        self.versions = versions_of(owner)
        self.reading = Reading()
        for file in files:
            try:
                self.reading.add(discover.read(self.project, owner, [file], self.ledger))
            except HookshiftError as error:
                self.reading.notes.append(
                    fault("file-dropped", f"{error}.", "No hook there runs until it is mended.", file)
                )
        self.reading.notes = [note for note in self.reading.notes if note.status == ACTION]
        # The obstacles name hooks, so each needs a name of its own.
        numbered = [each.with_hook(name=str(at)) for at, each in enumerate(self.reading.found)]
        self.obstacles = owner.obstacles(self.project, numbered) if numbered else []

    def own_rows(self, checks: list[_AgentCheck]) -> Iterator[Row]:
        for found in discover.users_hooks(self.reading):
            if found.hook.origin and found.file in self.ledger.asides and self.ledger.has_adopted(found.hook.origin):
                continue  # it is among the managed ones
            hook_code = code_of(self.project, found.hook)
            text_notes = hook_notes.text_notes(self.project, found.hook, hook_code)
            problems = [
                *self.entry_problems(found),
                *(note for note in text_notes if note.code in _TEXT_FAULTS),
                *hook_notes.missing_scripts(found.hook, hook_code),
                *missing_interpreters(found.hook, hook_code, self.owner),
                *self._twins(found, checks),
            ]
            if not found.hook.enabled:
                problems.append(fault("hooks-off", "This hook is switched off.", "Switch it on, or remove it."))
            yield Row(self.owner.name, found.hook, self._place(found), False, problems)

    def entry_problems(self, found: Found) -> list[Note]:
        number = str(next(at for at, each in enumerate(self.reading.found) if each is found))
        is_displaced = found.file in self.ledger.asides and not found.is_bridge
        whole_file = ("file-dropped", found.file)
        problems = [note for note in found.notes if note.status == ACTION]
        if is_displaced:  # the bridge runs it
            problems = [note for note in problems if note.code != "never-loaded"]
        if self.versions.major and (skipped := self.owner.skipped_by(self.versions.major, self.project, found)):
            problems.append(skipped)
        for note in self.reading.notes:
            if note.code == "hooks-off" or (note.code, note.field) == whole_file:
                problems.append(note)
        return problems + [replace(note, hook=None) for note in self.obstacles if note.hook in (None, number)]

    def managed_rows(self, plan: Plan, planned: TargetPlan | None, unstartable: list[Note]) -> Iterator[Row]:
        entries = [each for each in self.reading.found if each.is_bridge]
        installation = Installation(plan, self.owner, planned, entries)
        placed = [each for each in planned.placements if each.is_placed] if planned else []
        for placement in placed:
            hook, own = placement.hook, installation.entries_for(placement)
            hook_code = code_of(self.project, hook)
            problems = [
                *installation.problems(placement),
                *(unstartable if placement.is_bridged else ()),
                *(note for entry in own for note in self.entry_problems(entry)),
                *missing_interpreters(hook, hook_code, None if placement.is_bridged else self.owner),
            ]
            yield Row(self.owner.name, hook, self._place(own[0]) if own else "", True, list(dict.fromkeys(problems)))
        for entry in installation.strays():
            yield Row(self.owner.name, entry.hook, self._place(entry), True, [installation.stray_problem()])

    def _twins(self, found: Found, checks: list[_AgentCheck]) -> Iterator[Note]:
        """The same command in another agent's file that this agent loads too."""
        for other in checks:
            if self.project.scope not in self.owner.also_loads.get(other.owner.name, ()):
                continue
            for twin in discover.users_hooks(other.reading):
                if (twin.hook.event, twin.hook.run) == (found.hook.event, found.hook.run) and twin.hook.run:
                    message = f"It fires twice: {self.owner.title} also runs it from {other._place(twin)}."
                    yield fault("fires-twice", message, "Remove one of the two.")

    def _place(self, found: Found) -> str:
        return self.project.shown(found.file) + (f":{found.line}" if found.line else "")
