"""Links or copies a pack into `.hookshift/packs/`, and takes it out again."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from ...canonical.errors import HookshiftError
from ...providers.base.layout import PACKS, pack_folder
from ...providers.base.project import Project
from ..edit.ledger import Ledger
from ..edit.pending import Content, PendingChanges, Step, on_disk
from ..manifest.model import COPY, LINK, OUTSIDE_LINK


def refuse_own_project(project: Project, path: Path) -> None:
    if project.path(PACKS).resolve().is_relative_to(path):
        raise HookshiftError("holds the project itself, so it cannot be a pack of it", str(path))


def attach(pending: PendingChanges, ledger: Ledger, name: str, path: Path, copy: bool) -> str:
    """Links the folder, or copies all that is in it, and returns the manifest's `via`."""
    project, folder = pending.project, pack_folder(name)
    place = project.path(folder)
    refuse_own_project(project, path)
    if os.path.lexists(place) and _is_linked(project, folder) == copy:
        raise HookshiftError(
            f"the pack {name} is {'linked' if copy else 'copied'}; first run hookshift uninstall {name}"
        )
    if copy:
        _replace_copy(pending, ledger, folder, _contents(path))
        return COPY
    if place.exists() and place.resolve() != path and not pending.force:
        raise HookshiftError(f"another pack is named {name}: {place.resolve()}. Use --name, or --force to replace it.")
    is_inside = path.is_relative_to(project.root.resolve())
    link = os.path.relpath(path, project.path(PACKS).resolve()) if is_inside else str(path)
    if is_inside and _takes_a_link_file(project.entry(folder)):
        pending.put_text(folder, Path(link).as_posix(), Step.PACK)
    else:
        pending.put(folder, Content(link=link), Step.PACK)
    return LINK if is_inside else OUTSIDE_LINK


def _is_linked(project: Project, folder: str) -> bool:
    return project.entry(folder).is_symlink() or project.entry(folder).is_file()


def _takes_a_link_file(place: Path) -> bool:
    """On Windows, few accounts may make a symbolic link. Git writes the same file in place of one."""
    return not place.is_symlink() and (os.name == "nt" or place.is_file())


def detach(pending: PendingChanges, ledger: Ledger, name: str) -> None:
    folder = pack_folder(name)
    ledger.packs.pop(name, None)
    if _is_linked(pending.project, folder):
        pending.put(folder, None, Step.CLEAN)
    else:
        _replace_copy(pending, ledger, folder, {})


def _replace_copy(pending: PendingChanges, ledger: Ledger, folder: str, contents: dict[str, Content]) -> None:
    wanted = {f"{folder}/{name}": content for name, content in contents.items()}
    _refuse_changed_kinds(wanted, ledger, folder)
    added = [file for file in wanted if file not in ledger.copies]  # first, as a changed script may need them
    for file in dict.fromkeys([*added, *wanted, *(file for file in ledger.copies if file.startswith(folder + "/"))]):
        present, new = pending.get(file), wanted.get(file)
        if present and present.hash not in (*ledger.copies.get(file, ()), new and new.hash):
            pending.refuse_unless_forced(file, new.text if new else "", present.text)
        if not (present and new and _is_same_for_git(present, new)):
            pending.put(file, new, Step.PACK if new else Step.CLEAN)
        ledger.copies.pop(file, None)
        if new:
            ledger.copies[file] = [new.hash]


def _refuse_changed_kinds(wanted: Collection[str], ledger: Ledger, folder: str) -> None:
    """The old version's files go only once the new version's are there."""
    files = {*wanted, *ledger.copies} if wanted else set()
    folders = {str(parent) for file in files for parent in PurePosixPath(file).parents}
    if clashing := sorted(files & folders):
        cause = "is a file in one version of the pack and a folder in the other, so nothing was changed"
        detail = f"Run hookshift uninstall {PurePosixPath(folder).name}, and install the pack again."
        raise HookshiftError(cause, clashing[0], detail=detail)


def _is_same_for_git(present: Content, new: Content) -> bool:
    """Of a file's mode, a clone gets only whether it is executable."""
    has_same_mode = present.is_executable == new.is_executable or os.name == "nt"
    return (present.data, present.link) == (new.data, new.link) and has_same_mode


def _contents(root: Path) -> dict[str, Content]:
    paths = [Path(folder, name) for folder, subfolders, files in os.walk(root) for name in subfolders + files]
    found = {path: on_disk(path) for path in sorted(paths) if path.is_symlink() or path.is_file()}
    return {path.relative_to(root).as_posix(): content for path, content in found.items() if content}


def changed_copies(project: Project, ledger: Ledger) -> Iterator[str]:
    """The files of copied packs that are no longer as they were copied."""
    for file, hashes in ledger.copies.items():
        present = on_disk(project.path(file))
        if not present or present.hash not in hashes:
            yield file
