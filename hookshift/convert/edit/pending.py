"""The project as it will be: changes are collected here, and nothing is written."""

from __future__ import annotations

import hashlib
import os
import stat
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...formats.text import difference
from ...providers.base.layout import FOLDER
from ...providers.base.project import PROJECT, Project


class Step(IntEnum):
    """The order of writing. Whatever is written last, each installed guard has all that it needs."""

    INTENT = auto()  # a ledger of both the old and the new, so that the next run can finish this one
    MANIFEST = auto()
    PACK = auto()
    BRIDGE = auto()
    STARTER = auto()
    ASIDE = auto()
    ROUTES = auto()
    REGISTER = auto()
    RETIRE = auto()
    CLEAN = auto()
    LEDGER = auto()


class Content(NamedTuple):
    data: bytes = b""
    mode: int | None = None  # None leaves it to the umask
    link: str | None = None

    @property
    def text(self) -> str:
        return f"link to {self.link}\n" if self.link else self.data.decode(errors="replace")

    @property
    def is_executable(self) -> bool:
        return bool((self.mode or 0) & stat.S_IXUSR)

    @property
    def hash(self) -> str:
        # Git may change line ends, and that is no edit.
        data = os.fsencode(self.link) if self.link else self.data.replace(b"\r\n", b"\n")
        return hashlib.sha256(data).hexdigest()[:16]


def on_disk(path: Path) -> Content | None:
    try:
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode):
            return Content(link=os.readlink(path))
        if not stat.S_ISREG(mode):
            raise HookshiftError("is in the way: a file belongs there", str(path))
        return Content(path.read_bytes(), stat.S_IMODE(mode))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise HookshiftError(f"cannot be read: {error.strerror}", str(path)) from None


class Change(NamedTuple):
    file: str
    old: Content | None
    new: Content | None
    step: Step

    @property
    def action(self) -> str:
        if self.new is None:
            return "remove"
        return "create" if self.old is None else "update"

    def diff(self) -> str:
        return difference(self.old.text if self.old else "", self.new.text if self.new else "", self.file)


class PendingChanges:
    def __init__(self, project: Project, force: bool = False) -> None:
        self.project = project
        self.force = force
        self._old: dict[str, Content | None] = {}
        self._new: dict[str, Change] = {}

    @property
    def consulted(self) -> list[str]:
        return list(self._old)

    def get(self, file: str) -> Content | None:
        if file not in self._old:
            self._old[file] = on_disk(self.project.entry(file))
        return self._new[file].new if file in self._new else self._old[file]

    def put(self, file: str, content: Content | None, step: Step) -> None:
        if content != self.get(file):
            earliest = min(step, self._new[file].step) if file in self._new else step
            self._new[file] = Change(file, self._old[file], content, earliest)

    def text(self, file: str) -> str | None:
        """The text of a user's file, which may be a link to the real one."""
        real = self._followed(file)
        content = self.get(real)
        if real not in self._new:
            self.project.text(file)  # says why, where it is not text
            if file in self.project.texts:
                return self.project.texts[file]
        return content.data.decode() if content else None

    def put_text(self, file: str, text: str | None, step: Step) -> None:
        file = self._followed(file)
        old = self.get(file) or self._old[file]
        try:
            self.put(file, None if text is None else Content(text.encode(), old.mode if old else None), step)
        except UnicodeEncodeError:
            raise HookshiftError("would have to hold text that is not valid Unicode", file) from None

    def refuse_unless_forced(self, file: str, expected: str, found: str) -> None:
        if not self.force:
            cause = "holds changes that hookshift did not make; --force discards them"
            raise HookshiftError(cause, self.project.shown(file), detail=difference(expected, found, file))

    def changes(self) -> list[Change]:
        changes = [change for change in self._new.values() if change.old != change.new]
        one_per_folder = {change.file.rpartition("/")[0]: change.file for change in changes}
        for file in one_per_folder.values():
            self.check_reach(file)
        return sorted(changes, key=lambda change: change.step)

    def check_reach(self, file: str) -> None:
        """A cloned project's ledger or links must not lead us out of it, nor any link into a pack."""
        folder = self.project.entry(file).parent.resolve()
        if self.project.scope == PROJECT and not folder.is_relative_to(self.project.root):
            raise HookshiftError(f"lies outside the project, in {folder}, and hookshift writes only inside it", file)
        if file.startswith(FOLDER + "/"):
            expected = self.project.path(FOLDER).resolve() / Path(file).relative_to(FOLDER).parent
            if folder != expected:
                raise HookshiftError("lies behind a link, and hookshift changes nothing through one", file)

    def _followed(self, file: str) -> str:
        path = self.project.entry(file)
        return self.project.name(Path(os.path.realpath(path))) if path.is_symlink() else file
