"""Finds hooks in the agents' own files."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook, Origin
from ...canonical.note import ACTION, Note
from ...formats.text import split_names
from ...providers.base.project import PROJECT, Project
from ...providers.base.provider import Found, Provider, Reading
from ...providers.registry import provider, provider_names
from ..edit import json_entries, toml_entries
from ..edit.ledger import Ledger
from ..edit.pending import PendingChanges
from ..scripts.hook_code import HookCodes
from ..scripts.naming import occasion, suggested_name
from . import imported, settings_env
from .anchoring import anchored

Sources = dict[str, list[str]]  # agent -> files
NamedAgents = str | Sequence[str] | None  # as --from takes them


def name_of(project: Project, path: Path | None) -> str:
    """The name of a path that the user gave; `.` for the whole project."""
    if path is None:
        return "."
    if not path.exists():
        raise HookshiftError("does not exist", str(path))
    if path.is_dir():
        return project.name(path.resolve())
    return project.name(path.parent.resolve() / path.name)  # a linked file keeps its own name


def sources_at(project: Project, name: str = ".", agent: NamedAgents = None) -> Sources:
    """The hook files at `name`, by agent. A file that several agents load goes to the likeliest."""
    named, is_folder = split_names(agent or ()), project.path(name).is_dir()
    candidates = _likeliest_first(project, name, [provider(each) for each in named or provider_names()])
    if unreadable := [each for each in named if not provider(each).is_source]:
        raise HookshiftError(f"hooks cannot be read from {unreadable[0]}")
    if len(set(named)) > 1 and not is_folder:
        raise HookshiftError("is one agent's file, so --from takes one agent", name)
    sources: Sources = {}
    for each in (each for each in candidates if each.is_source or each.is_target):
        if is_folder and name == ".":
            files = each.files(project) + each.unloaded_files(project)
        elif is_folder:
            files = _files_under(project, each, name) or (each.plugin_files(project, name) if named else [])
        else:
            files = [name] if named or each.claims(project, name) else []
        taken = {file for earlier in sources.values() for file in earlier}
        if files := [file for file in files if file not in taken]:
            sources[each.name] = files
    if not sources and not is_folder:
        raise HookshiftError("is not where any agent keeps its hooks; say whose it is with --from", name)
    return sources


def _likeliest_first(project: Project, name: str, candidates: list[Provider]) -> list[Provider]:
    """First the agent whose plugin this is, or is a part of; then the agents that were tested for real."""
    folders = [name, *map(str, PurePosixPath(name).parents)][:3]

    def rank(each: Provider) -> tuple[bool, bool]:
        return not any(each.has_manifest_in(project, folder) for folder in folders), not each.capabilities.version

    return sorted(candidates, key=rank)


def read_all(project: Project, ledger: Ledger, name: str = ".", agent: NamedAgents = None) -> dict[str, Reading]:
    return read_sources(project, ledger, name, sources_at(project, name, agent), HookCodes(project))


def read_sources(project: Project, ledger: Ledger, name: str, sources: Sources, codes: HookCodes) -> dict[str, Reading]:
    """`sources` are those at `name`."""
    folder = name if name != "." and project.path(name).is_dir() else None
    return {each: read(project, provider(each), files, ledger, folder, codes) for each, files in sources.items()}


def _files_under(project: Project, source: Provider, folder: str) -> list[str]:
    """In a folder of this project's hooks, a folder of one agent's hooks, or a folder laid out like a project."""
    own = [file for file in source.files(project) if file.startswith(folder + "/")]
    laid_out = [file for pattern in source.places.get(PROJECT, ()) for file in project.matching(pattern, folder)]
    return (own and source.plugin_files(project, folder)) or own or source.files_in(project, folder) or laid_out


def read(
    project: Project,
    source: Provider,
    files: list[str],
    ledger: Ledger,
    folder: str | None = None,
    codes: HookCodes | None = None,
) -> Reading:
    """Each hook gets a name, its dialect and its origin. `folder` is what its paths may be relative to."""
    reading = Reading()
    for file in files:
        one = source.read(project, file, source.text_moved_from(project, file))
        imported.check(project, source, one)
        one.found = _with_ours_marked(project, source, file, ledger, one.found)
        if one.found and source.is_target and (variables := settings_env.shareable(project, source.wire, file)):
            one.found = [each if each.is_bridge else each.with_hook(settings_env=variables) for each in one.found]
        reading.add(one)
    names, codes = Names(), codes or HookCodes(project)
    reading.found = [_completed(project, source, each, names, codes, folder) for each in reading.found]
    return reading


def users_hooks(reading: Reading) -> list[Found]:
    return [each for each in reading.found if not each.is_bridge]


def skipped_local(project: Project, file: str) -> Note:
    message = f"{project.shown(file)} is git-ignored and may hold secrets, so its hooks were left out."
    return Note("local-skipped", ACTION, message, file, remedy=f"To convert them: hookshift convert {file} --to AGENT")


class Names:
    """Hands out each name once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._tries: Counter[str] = Counter()
        self._first_occasions: dict[str, str] = {}

    def take_for(self, wanted: str, hook: Hook) -> str:
        """One script on several events is told apart by the event, not by a number."""
        when = occasion(hook)
        is_elsewhere = self._first_occasions.setdefault(wanted, when) != when
        return self.take(f"{wanted}-{when}" if is_elsewhere else wanted)

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._tries[wanted] += 1
            name = f"{wanted}-{self._tries[wanted] + 1}"
        self._taken.add(name)
        return name


def _completed(
    project: Project, source: Provider, found: Found, names: Names, codes: HookCodes, folder: str | None
) -> Found:
    hook = found.hook
    if found.is_bridge:
        return found.with_hook(name="hookshift")
    if folder:
        hook = anchored(project, hook, folder)
    hook_code = codes.of(hook)
    speaks = source.dialect(hook_code.text)[0] if hook.speaks == source.name else hook.speaks
    name = names.take(hook.name) if hook.name else names.take_for(suggested_name(hook, hook_code), hook)
    hook = replace(hook, name=name, speaks=speaks)
    hook = replace(hook, origin=Origin(source.name, found.file, hook.fingerprint()))
    notes = tuple(replace(note, hook=hook.name) for note in found.notes)
    return found._replace(hook=hook, notes=notes, local=found.local or found.file in source.local_places)


def _with_ours_marked(project: Project, source: Provider, file: str, ledger: Ledger, found: list[Found]) -> list[Found]:
    """Only the ledger can tell a plain entry of ours from one of the user's."""
    if file in ledger.entries:
        pending = PendingChanges(project, force=True)
        json_entries.reconcile(pending, copy.deepcopy(ledger), file, [])
        text = pending.text(file) or ""
    elif file in ledger.blocks:
        text = toml_entries.without_ours(project.text(file) or "", ledger.blocks[file], file)
    else:
        return found
    theirs = Counter(each.hook.fingerprint() for each in source.read(project, file, text).found)
    marked = []
    for each in found:
        theirs[each.hook.fingerprint()] -= 1
        marked.append(each if theirs[each.hook.fingerprint()] >= 0 else each._replace(generated=True))
    return marked
