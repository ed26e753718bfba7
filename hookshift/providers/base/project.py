"""The folder that hooks are read from and installed in: a project, or at user scope the home folder."""

from __future__ import annotations

import glob
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...bridge.link_files import linked_folder
from ...canonical.errors import HookshiftError
from .layout import pack_holding

PROJECT, USER = "project", "user"
MAX_CONFIG = 8 << 20


class PackageRoot(NamedTuple):
    """A folder that is to be an agent's installable package. As a home does, it serves every project."""

    name: str
    placeholder: str  # what stands for the folder in an entry's command


@dataclass(frozen=True)
class Project:
    """Files are named by their slashed path from `root`, which is what the manifest and the ledger store."""

    root: Path
    scope: str = PROJECT
    moved: dict[str, Path] = field(default_factory=dict)  # folders that lie elsewhere than their name says
    texts: dict[str, str] = field(default_factory=dict)  # files that are read as this, whatever they hold
    package: PackageRoot | None = None

    def path(self, name: str) -> Path:
        """It leads through a pack's link also where that is a plain file."""
        pack = pack_holding(name)
        if pack and (folder := linked_folder(str(self.entry(pack)), str(self.root))):
            return Path(folder, name[len(pack) + 1 :])
        return self.entry(name)

    def entry(self, name: str) -> Path:
        """For writing: such a file itself."""
        for top, folder in self.moved.items():
            if name == top or name.startswith(top + "/"):
                return folder / name[len(top) + 1 :]
        return Path.home() / name[2:] if name == "~" or name.startswith("~/") else self.root / name

    def name(self, path: Path) -> str:
        path = Path(os.path.abspath(path))
        for top, folder in self.moved.items():
            if path.is_relative_to(folder):
                return Path(top, path.relative_to(folder)).as_posix()
        if not path.is_relative_to(self.root) and path.is_relative_to(Path.home()):
            return Path("~", path.relative_to(Path.home())).as_posix()
        return Path(os.path.relpath(path, self.root)).as_posix()

    def shown(self, name: str) -> str:
        is_in_home = self.scope == USER and not name.startswith("~/") and not os.path.isabs(name)
        return f"~/{name}" if is_in_home and not self.package else name

    def matching(self, pattern: str, folder: str = ".") -> list[str]:
        if "*" not in pattern:
            names = [Path(folder, pattern).as_posix()]
        else:
            fixed = pattern[: pattern.index("*")].rpartition("/")[0]
            top = Path(folder, fixed)
            start = self.path(top.as_posix())
            if not os.path.isdir(start):
                return []
            found = glob.glob(pattern[len(fixed) :].lstrip("/"), root_dir=start, recursive=True)
            names = sorted((top / each).as_posix() for each in found)
        return [name for name in names if self.path(name).is_file()]

    def text(self, name: str) -> str | None:
        """With its byte-order mark and line ends, so that it can be written back unchanged."""
        if name in self.texts:
            return self.texts[name]
        try:
            with self.path(name).open("rb") as file:
                data = file.read(MAX_CONFIG + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise HookshiftError(f"cannot be read: {error.strerror}", self.shown(name)) from None
        if len(data) > MAX_CONFIG:
            raise HookshiftError(f"is larger than {MAX_CONFIG >> 20} MB", self.shown(name))
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise HookshiftError("is not UTF-8 text; save it as UTF-8", self.shown(name), line) from None


def git_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
