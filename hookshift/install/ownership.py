"""Who owns what hookshift writes. A file that root took over could shut its user's agent out of it."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path


def make_folders(folder: Path) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(exist_ok=True)
        _take_owner_of(missing, missing.parent)


def inherit_owner(scratch: Path, replaced: Path) -> None:
    """Gives `scratch` the owner of the file that it is to replace, or else of its folder."""
    _take_owner_of(scratch, replaced if os.path.lexists(replaced) else replaced.parent)


def _take_owner_of(path: Path, model: Path) -> None:
    if sys.platform == "win32":
        return
    wanted, present = model.stat() if model.is_dir() else model.lstat(), path.lstat()
    if os.geteuid() == 0 and (present.st_uid, present.st_gid) != (wanted.st_uid, wanted.st_gid):
        owner = wanted.st_uid
    elif present.st_gid != wanted.st_gid and not model.is_dir():
        owner = -1  # only root can give a file away
    else:
        return
    with suppress(OSError):  # some file systems have no owners, and a user may not be in the group
        os.chown(path, owner, wanted.st_gid, follow_symlinks=False)
