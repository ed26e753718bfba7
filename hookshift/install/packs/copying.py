"""Chooses the files of a pack that go into a copy of it, and gathers them in a scratch folder."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ... import git
from ...canonical.errors import HookshiftError
from ...convert.sources.packs import NOT_COPIED
from ...providers.families.packages.records import users_own_files

MOST_BYTES, MOST_FILES = 50 << 20, 5_000
IGNORED = "its repository ignores"
SUBMODULE = "is a submodule"
LARGE_FILE = "is kept in Git LFS"
_POINTER = b"version https://git-lfs.github.com/spec/"


def ignored_in(folder: Path) -> list[Path]:
    """A repository that ignores the whole folder is not the pack's own."""
    is_ignored = git.answer(folder, "check-ignore", "--no-index", "--", str(folder)) is not None
    if is_ignored and not (folder / ".git").exists():
        return []
    listed = git.answer(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return [folder / name for name in (listed or "").split("\0")[:-1] if folder / name != folder]


def gather(root: Path, left_out: dict[Path, str], copy: Path) -> dict[Path, str]:
    """Returns all that the copy lacks, each with why."""
    files = list(_files(root, {*left_out, *users_own_files(root)}))
    if len(files) > MOST_FILES or sum(path.lstat().st_size for path in files) > MOST_BYTES:
        cause = f"is too large to copy: a pack has at most {MOST_BYTES >> 20} MB and {MOST_FILES:,} files"
        raise HookshiftError(cause, str(root), detail="Name just the hooks' folder. After a URL, --path does that.")
    lacking = dict(left_out)
    copy.mkdir(parents=True)
    for path in files:
        place = copy / path.relative_to(root)
        place.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink():
            place.symlink_to(_link_within(root, path))
        elif _is_pointer(path):
            lacking[path] = LARGE_FILE
        else:
            shutil.copy(path, place)
    return lacking


def _files(root: Path, skipped: set[Path]) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        paths = [Path(folder, name) for name in sorted(subfolders + names) if name not in NOT_COPIED]
        paths = [path for path in paths if path not in skipped]
        subfolders[:] = [path.name for path in paths if path.is_dir() and not path.is_symlink()]
        yield from (path for path in paths if path.is_symlink() or path.is_file())


def _link_within(root: Path, link: Path) -> str:
    """What lies outside a pack may be private, and a copy is made to be committed."""
    real = Path(os.path.realpath(link))
    if not real.is_relative_to(root) or set(real.relative_to(root).parts) & set(NOT_COPIED):
        cause = f"is a link that leaves the pack, to {os.readlink(link)}. Put the file itself there."
        raise HookshiftError(cause, str(link))
    return os.path.relpath(real, link.parent)


def _is_pointer(path: Path) -> bool:
    return path.stat().st_size < 1024 and path.read_bytes().startswith(_POINTER)
