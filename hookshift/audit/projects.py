"""`audit`: one project in full, or many, of which only the counts and the worst notes are kept."""

from __future__ import annotations

import os
import signal
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent import futures
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..canonical.errors import HookshiftError
from ..canonical.note import Note, said
from ..convert.assess.standing import HELD
from ..convert.operations.conversion import named_targets
from ..convert.plan import project_scope
from ..convert.sources.discover import NamedAgents
from ..formats.text import split_names
from ..providers.base.project import Project
from ..providers.base.provider import Provider
from ..providers.catalogue import agents
from ..providers.registry import provider
from .inventory import inventory_at
from .survival import Survival, ranked, survival

_WORKERS = 2  # each holds its own caches, so more would cost more memory than a large audit may take
_WORTH_WORKERS = 50  # projects


@dataclass
class Entry:
    path: str
    error: str | None = None
    hooks: int = 0
    tallies: dict[str, Counter[str]] = field(default_factory=dict)  # by target
    notes: list[Note] = field(default_factory=list)  # lost guards, and what will not travel


Watcher = Callable[[Iterable[Entry]], Iterable[Entry]]


@dataclass
class Audit:
    targets: list[Provider]  # the best first
    tallies: dict[str, Counter[str]]
    entries: list[Entry]
    detail: Survival | None = None  # of a single project

    @property
    def guard_lost(self) -> bool:
        return any(note.guard_lost for entry in self.entries for note in entry.notes)


def targets_named(project: Project, names: list[str], source: NamedAgents) -> list[Provider]:
    """Every agent, where none is named."""
    return [provider(name) for name in named_targets(project, names, source)] if names else agents()


def audit_targets(project: Project, names: list[str], source: NamedAgents) -> list[Provider]:
    """As `targets_named`, without the agents that load no hooks at this scope. Naming one is an error."""
    targets = targets_named(project, names, source)
    project_scope.refuse_named(project, [each.name for each in targets if names])
    return [each for each in targets if each.loads_hooks_in(project)]


def audit_one(home: Project, path: Path | None, source: NamedAgents, targets: list[Provider], named: bool) -> Audit:
    inventory = inventory_at(home, path, source, [each.name for each in targets if named])
    if not inventory.hooks:
        detail = "\n".join(said(note) for note in inventory.notes)
        raise HookshiftError("nothing to audit: no hooks found", str(path or home.root), detail=detail)
    found = survival(inventory, targets, complete=True)
    return replace(_summed([_entry(str(path or "."), found, targets)], targets, named), detail=found)


def audit_many(
    home: Project, paths: Sequence[Path], source: NamedAgents, targets: list[Provider], named: bool, watch: Watcher
) -> Audit:
    """`watch` is handed the entries as they come, to show progress."""
    # An unknown agent is bad usage, not a broken project.
    source = [provider(name).name for name in split_names(source or ())]
    entry_at = partial(_entry_at, home, source, [each.name for each in targets], named)
    if len(paths) < _WORTH_WORKERS or (os.cpu_count() or 1) < _WORKERS:
        return _summed(list(watch(map(entry_at, paths))), targets, named)
    # Ctrl-C is this process's to handle.
    workers = futures.ProcessPoolExecutor(_WORKERS, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        return _summed(list(watch(workers.map(entry_at, paths, chunksize=8))), targets, named)
    finally:
        workers.shutdown(cancel_futures=True)


def _entry_at(home: Project, source: NamedAgents, names: list[str], named: bool, path: Path) -> Entry:
    targets = list(map(provider, names))
    try:
        inventory = inventory_at(home, path, source, names if named else [])
        return _entry(str(path), survival(inventory, targets, complete=False), targets)
    except (HookshiftError, OSError) as error:
        return Entry(str(path), str(error))


def _entry(path: str, found: Survival, targets: list[Provider]) -> Entry:
    kept = [note for note in found.common_notes() if note.guard_lost or note.code == "not-shareable"]
    return Entry(path, None, len(found.hooks), found.tallies(targets), found.lost_guards() + kept)


def _summed(entries: list[Entry], targets: Sequence[Provider], named: bool) -> Audit:
    tallies: dict[str, Counter[str]] = {each.name: Counter() for each in targets}
    for entry in entries:
        for name, tally in entry.tallies.items():
            tallies[name].update(tally)
    # An agent that holds every hook already is no place to move to.
    candidates = [each for each in targets if named or set(tallies[each.name]) != {HELD}]
    return Audit(ranked(candidates, tallies), tallies, entries)
