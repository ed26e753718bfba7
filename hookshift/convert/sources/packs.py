"""Reads the name and the hooks of a pack, which is a folder of hooks under `.hookshift/packs/`."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ...bridge.handler import PACK_VARIABLE
from ...canonical.errors import HookshiftError
from ...canonical.hook import CANONICAL, Hook, Origin
from ...canonical.note import ACTION, Note
from ...formats.text import series
from ...providers.base.layout import MANIFEST, pack_folder
from ...providers.base.project import Project
from ...providers.catalogue import agents
from ...providers.families.packages.records import cached_name
from ...providers.registry import provider
from ..edit.ledger import Ledger
from ..manifest.model import Manifest, Pack
from . import discover, pack_damage
from .anchoring import anchored
from .linked_project import seen_from_home

NOT_COPIED = (".git", "__pycache__")
# These say why the pack's own agent would not load a file, which the bridge runs all the same.
_MOOT = ("never-loaded", "file-dropped", "hooks-off")


def pack_name(path: Path, installed: Collection[str] = (), repository: str | None = None) -> str:
    """The name in the pack's own manifest, else its folder's. One that is installed under the latter keeps it."""
    own = [each.plugin_name(Project(path), ".") for each in agents()]
    own = [name for name in own if name != path.name or not repository]  # a nameless manifest gives the folder's
    names = [as_name(name) for name in (*own, cached_name(path), repository or path.name) if name]
    return next((name for name in names if name in installed), next(iter(names), "pack"))


def checked_name(name: str) -> str:
    if name != as_name(name):
        raise HookshiftError(f"{name!r} cannot name a pack: use letters, digits, and dots or hyphens between them")
    return name


def as_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip("-.") or "pack"


def read(project: Project, pack: Pack, ledger: Ledger) -> tuple[list[Hook], list[Note]]:
    """A pack that is not on this machine keeps the hooks that it had, so that a sync here drops no guard."""
    folder = pack_folder(pack.name)
    installed = ledger.hooks_of(pack.name)
    if is_absent(project, pack):
        message = f"The pack {pack.name} is not on this machine, so its hooks cannot run."
        remedy = "Get the pack, and run hookshift install PACK. For a submodule, run git submodule update --init."
        if pack.upstream.url:
            remedy = f"Restore {project.shown(folder)}, or fetch it again with hookshift update {pack.name}."
        return installed, [Note("pack-missing", ACTION, message, pack.name, remedy=remedy)]
    hooks, notes = _project_hooks(project, pack, folder) if pack.only_inside else _hooks_in(project, pack, folder)
    if not hooks and pack.name in ledger.packs:
        message = f"The pack {pack.name} holds no hooks any more, so only the guards that it had stay installed."
        notes.append(
            Note("source-vanished", ACTION, message, pack.name, remedy=f"Run hookshift uninstall {pack.name}.")
        )
    named = _full_names(pack, hooks, installed)
    hooks = [replace(hook, name=named[hook.name], on_failure=pack.on_failure or hook.on_failure) for hook in hooks]
    notes = [replace(note, hook=named.get(note.hook or "")) for note in notes if note.code not in _MOOT]
    return pack_damage.with_guards_kept(project, installed, hooks, notes)


def _hooks_in(project: Project, pack: Pack, folder: str) -> tuple[list[Hook], list[Note]]:
    hooks = [] if pack.source else _manifest_hooks(project, folder)
    return (hooks, []) if hooks else _native_hooks(project, pack, folder, Ledger())


def _project_hooks(project: Project, pack: Pack, folder: str) -> tuple[list[Hook], list[Note]]:
    """The hooks of a pack that is a whole project: its manifest's and its packs', or else one agent's."""
    linked = Project(project.path(folder).resolve())
    ledger = Ledger.load(linked)
    manifest = Manifest() if pack.source else Manifest.load(linked)
    hooks = [replace(hook, origin=Origin(CANONICAL, MANIFEST)) for hook in manifest.own_hooks]
    notes: list[Note] = []
    for inner in manifest.packs:
        found, remarks = read(linked, inner, ledger)
        place = str(linked.path(pack_folder(inner.name)))
        hooks += [replace(hook, env={PACK_VARIABLE: place, **hook.env}) for hook in found]
        notes += remarks
    if not hooks:
        hooks, notes = _native_hooks(linked, pack, ".", ledger)
    return [seen_from_home(project, hook, folder) for hook in hooks], notes


def _full_names(pack: Pack, hooks: list[Hook], installed: list[Hook]) -> dict[str, str]:
    """An unchanged hook that got its name from us keeps the one under which it is installed."""
    known = {hook.origin: hook.name for hook in installed if hook.origin and hook.origin.agent != CANONICAL}
    kept = {hook.name: known.pop(hook.origin) for hook in hooks if hook.origin and hook.origin in known}
    names = discover.Names(kept.values())
    return {hook.name: kept.get(hook.name) or names.take(f"{pack.name}/{hook.name}") for hook in hooks}


def is_absent(project: Project, pack: Pack) -> bool:
    """A submodule that is not checked out is an empty folder."""
    folder = project.path(pack_folder(pack.name))
    return not any(path.name not in NOT_COPIED for path in folder.glob("*"))


def own_manifest(project: Project, folder: str) -> tuple[Manifest, str] | None:
    """The pack's manifest and its file, unless the pack is in an agent's format."""
    for file in (f"{folder}/hooks.yaml", f"{folder}/{MANIFEST}"):
        text = project.text(file)
        if text is not None and not any(file in files for files in discover.sources_at(project, folder).values()):
            return Manifest.parse(text, project.shown(file)), file
    return None


def hook_files(path: Path, source: str | None = None) -> list[Path]:
    """The files that would give hooks if this folder were a pack."""
    folder = pack_folder(as_name(path.name))
    project = Project(path.parent, moved={folder: path})
    if not source and (own := own_manifest(project, folder)) and own[0].own_hooks:
        return [project.path(own[1])]
    readings = discover.read_all(project, Ledger(), folder, source).values()
    files = [each.file for reading in readings for each in discover.users_hooks(reading)]
    return list(dict.fromkeys(map(project.path, files)))


def _manifest_hooks(project: Project, folder: str) -> list[Hook]:
    manifest, file = own_manifest(project, folder) or (Manifest(), "")
    return [_rebased(project, hook, folder, file) for hook in manifest.own_hooks]


def _rebased(project: Project, hook: Hook, folder: str, file: str) -> Hook:
    if script := provider(hook.agent).script(hook):
        hook = replace(hook, run=hook.run.replace(script, Path(folder, script).as_posix(), 1))
    hook = replace(hook, plugin_root=Path(folder, hook.plugin_root or ".").as_posix(), origin=Origin(CANONICAL, file))
    return anchored(project, hook, folder)


def _native_hooks(project: Project, pack: Pack, folder: str, ledger: Ledger) -> tuple[list[Hook], list[Note]]:
    readings = discover.read_all(project, ledger, folder, pack.source)
    holding = [agent for agent, reading in readings.items() if discover.users_hooks(reading)]
    if len(holding) > 1:
        raise HookshiftError(f"holds hooks of {series(holding)}; choose with --from", str(project.path(folder)))
    if not holding:
        return [], [note for reading in readings.values() for note in reading.notes]
    found = discover.users_hooks(readings[holding[0]])
    return [each.hook for each in found], readings[holding[0]].notes + [note for each in found for note in each.notes]
