"""Decides whose hooks a conversion reads, or says why there are none."""

from __future__ import annotations

from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import Note, said
from ...formats.text import series, split_names
from ...providers.base.project import Project
from ...providers.base.provider import Found, Reading
from ...providers.catalogue import agent_names
from ...providers.registry import is_provider, provider
from ..assess import left_behind
from ..edit.ledger import Ledger
from ..plan import project_scope
from ..scripts.hook_code import HookCodes
from ..sources import discover, permissions


class Source(NamedTuple):
    agent: str
    found: list[Found]
    notes: list[Note]
    has_our_entries: bool

    @property
    def hooks(self) -> list[Hook]:
        return [each.hook for each in self.found]


def read_sources(
    project: Project, ledger: Ledger, name: str, agent: discover.NamedAgents, targets: list[str], earlier: list[str]
) -> list[Source]:
    """Without `agent`, the source is the one agent that has hooks and is no target, or else the `earlier` one."""
    files = discover.sources_at(project, name, agent)
    adopted = _adopted_plugins(project, ledger) if name == "." else {}
    for file, owner in adopted.items():
        files.setdefault(owner, []).append(file)
    readings = discover.read_sources(project, ledger, name, files, HookCodes(project))
    is_named = not project.path(name).is_dir()
    sources = {each: _source(project, each, reading, is_named) for each, reading in readings.items()}
    holding = [
        each
        for each, source in sources.items()
        if provider(each).is_source and any(found.file not in adopted for found in source.found)
    ]
    named = list(dict.fromkeys(split_names(agent or ())))
    choices = named or _likely_sources(holding, earlier, targets) or permissions.agents_with_rules(project, name)
    if len(choices) > 1 and not named:
        raise HookshiftError(f"there are hooks of {series(choices)}; choose one with --from, or several")
    if not choices:
        notes = [note for source in sources.values() for note in source.notes]
        notes += left_behind.notes(project, ledger, agent_names(), [], targets) if name == "." else []
        raise nothing_to_convert(project, name, "hooks", notes)
    return [sources.get(each, Source(each, [], [], False)) for each in choices]


def _adopted_plugins(project: Project, ledger: Ledger) -> dict[str, str]:
    """The file that each was, and its agent."""
    records = (record for record in ledger.adopted if is_provider(record["agent"]))
    owners = {record["file"]: record["agent"] for record in records}
    return {file: owner for file, owner in owners.items() if provider(owner).text_moved_from(project, file)}


def _likely_sources(holding: list[str], earlier: list[str], targets: list[str]) -> list[str]:
    for agents in (holding, earlier):
        if others := [agent for agent in agents if agent not in targets]:
            return others
    return holding or earlier


def _source(project: Project, agent: str, reading: Reading, is_named: bool) -> Source:
    found = discover.users_hooks(reading)
    local = dict.fromkeys(each.file for each in found if each.local and not is_named)
    notes = [discover.skipped_local(project, file) for file in local] + reading.notes
    shared = [each for each in found if each.file not in local]
    return Source(agent, shared, notes, len(found) < len(reading.found))


def nothing_to_convert(project: Project, name: str, what: str, notes: list[Note]) -> HookshiftError:
    detail = "\n".join(said(note) for note in notes)
    return HookshiftError(f"nothing to convert: no {what} found", str(project.path(name)), detail=detail)


def no_hooks_of(
    project: Project, name: str, sources: list[Source], targets: list[str], more: list[Note]
) -> HookshiftError:
    agents, notes = [each.agent for each in sources], [note for each in sources for note in each.notes]
    if name == ".":
        notes += left_behind.notes(project, Ledger.load(project), agents, [], targets)
        notes += left_behind.other_form(project, Ledger.load(project), agents, [])
    notes += [project_scope.only_the_users(each, targets) for each in project_scope.out_of_reach(project, agents)]
    titles = series([provider(agent).title for agent in agents], "or")
    return nothing_to_convert(project, name, f"hooks of {titles}", notes + more)
