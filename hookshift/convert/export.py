"""A source's hooks as text in a format that is no agent's."""

from __future__ import annotations

from ..canonical.errors import HookshiftError
from ..canonical.hook import CANONICAL, Hook
from ..canonical.note import Note
from ..providers.project import Project
from ..providers.registry import provider
from . import manifest_text
from .conversion import nothing_to_convert, read_source
from .ledger import Ledger
from .manifest import Manifest


def exported(project: Project, name: str, agent: str | None, to: str) -> tuple[str, list[Hook], list[Note]]:
    source = read_source(project, Ledger.load(project), name, agent, [], [])
    if not source.found:
        raise nothing_to_convert(project, name, f"hooks of {provider(source.agent).title}", source.notes)
    notes = source.notes + [note for each in source.found for note in each.notes]
    if to != CANONICAL:
        raise HookshiftError(f"unknown format {to!r}")
    return manifest_text.render(Manifest(hooks=source.hooks)), source.hooks, notes
