"""The hooks that an agent would load from its files as they are on disk, whoever wrote them."""

from __future__ import annotations

import os
from dataclasses import replace

from ..canonical.note import Note
from ..providers.base.project import Project
from ..providers.base.provider import Found, Provider, Reading
from ..providers.base.registration import starts_bridge
from ..providers.catalogue import is_agent
from ..providers.registry import provider

_SWITCHED_OFF = "hooks-off"
_DROPS_THE_FILE = "file-dropped"
_DROPS_THE_HOOK = ("bad-entry", "unknown-event", "dead-matcher")


def loaded(project: Project, agent: Provider) -> Reading:
    """Its notes say why a hook is missing from it, or may be on some surface."""
    others = [name for name, scopes in agent.also_loads.items() if project.scope in scopes and is_agent(name)]
    owners: dict[str, Provider] = {}
    for owner in (agent, *map(provider, others)):
        files = owner.simulated_files(project)
        shared = [file for file in files if owner is agent or owner.shares_file(project, file, agent.name)]
        owners = dict.fromkeys(shared, owner) | owners
    whole = Reading()
    for file, owner in owners.items():
        reading = owner.read(project, file)
        whole.notes += [*reading.notes, *(note for each in reading.found for note in each.notes)]
        if not _has(reading.notes, _DROPS_THE_FILE):
            whole.found += [each for each in reading.found if _runs(owner, each)]
    notes = [replace(note, target=agent.name) for note in dict.fromkeys(whole.notes)]
    return Reading([] if _has(notes, _SWITCHED_OFF) else whole.found, notes)


def _has(notes: list[Note], *codes: str) -> bool:
    return any(note.code in codes for note in notes)


def _runs(owner: Provider, found: Found) -> bool:
    is_set_aside = owner.aside(found.file) in found.at
    is_for_elsewhere = _is_another_systems_launcher(found)
    is_faulty = _has(list(found.notes), *_DROPS_THE_HOOK)
    return found.hook.enabled and not (is_set_aside or is_for_elsewhere or is_faulty or found.hook.only_in)


def _is_another_systems_launcher(found: Found) -> bool:
    is_launcher = found.generated and found.hook.type == "command" and not starts_bridge(found.hook.run)
    return is_launcher and found.hook.run.rstrip("'").endswith(".ps1") != (os.name == "nt")
