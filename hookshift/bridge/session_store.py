"""What the bridge keeps for one session of one project: named files, in a folder that only their owner can enter."""

from __future__ import annotations

import os
import time

from . import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

_IDLE_SECONDS = 7 * 86_400  # many agents never report the end of a session
_SECONDS_FOR_A_BUSY_FILE = 1


class SessionStore:
    """`base` is the folder that holds `.hookshift`. A name is a plain file name. Only writing raises OSError."""

    def __init__(self, base: str, session: str) -> None:
        self._key = (base, session)

    def path(self, name: str) -> str:
        """For a file that is about to be written, or to be named to a hook."""
        folder = self._folder()
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
            _remove_idle_sessions(os.path.dirname(folder))
        return os.path.join(folder, name)

    def read(self, name: str) -> str:
        """Empty when nothing is kept under this name."""
        try:
            return _text_of(os.path.join(self._folder(), name))
        except OSError:
            return ""

    def write(self, name: str, text: str) -> None:
        """A reader finds the old text or the new, never a part."""
        path = self.path(name)
        with open(f"{path}.{os.getpid()}", "wb") as file:
            file.write(text.encode(errors="backslashreplace"))
        _when_free(lambda: os.replace(file.name, path))

    def append(self, name: str, text: str) -> None:
        with open(self.path(name), "ab", buffering=0) as file:
            if os.name == "nt":
                from .windows.appending import await_turn

                await_turn(file.fileno())
            file.write(text.encode(errors="backslashreplace"))

    def take(self, name: str) -> str:
        """Reads and forgets. Of several callers at once, one gets the text."""
        text = ""
        try:
            path = os.path.join(self._folder(), name)
            taken = f"{path}.{os.getpid()}"
            _when_free(lambda: os.replace(path, taken))
            text = _text_of(taken)
            os.unlink(taken)
        except OSError:
            pass
        return text

    def remove(self) -> None:
        _remove_folder(self._folder())

    def _folder(self) -> str:
        parent, name = os.path.split(state.path_of("session", *self._key))
        return os.path.join(parent, "sessions", name)


def _text_of(path: str) -> str:
    with _when_free(lambda: open(path, "rb")) as file:
        return file.read().decode(errors="replace")


def _when_free(step: Callable[[], Result]) -> Result:
    """Windows refuses to move or replace a file that is open, and to open one that is being replaced."""
    deadline = time.monotonic() + _SECONDS_FOR_A_BUSY_FILE
    while True:
        try:
            return step()
        except PermissionError:
            if os.name != "nt" or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def _remove_idle_sessions(parent: str) -> None:
    for name in os.listdir(parent):
        folder = os.path.join(parent, name)
        try:
            times = [os.stat(folder).st_mtime, *(entry.stat().st_mtime for entry in os.scandir(folder))]
        except OSError:
            continue  # another call is removing it
        if time.time() - max(times) > _IDLE_SECONDS:
            _remove_folder(folder)


def _remove_folder(folder: str) -> None:
    if os.path.isdir(folder):
        from shutil import rmtree

        rmtree(folder, ignore_errors=True)
