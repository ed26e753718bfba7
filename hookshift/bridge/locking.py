"""A file lock on the standard library alone, which is all that the copied bridge has."""

from __future__ import annotations

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


def pause(deadline: float) -> None:
    """Waits a moment between two tries, and raises TimeoutError once the deadline has passed."""
    if time.monotonic() > deadline:
        raise TimeoutError
    time.sleep(0.005)


def locked(path: str, deadline: float) -> BinaryIO:
    """For a `with` statement: the lock ends when the file is closed, or when its holder dies."""
    file = open(path, "ab")  # noqa: SIM115 - contextlib takes longer to import than a call may
    try:
        while not try_lock(file.fileno()):
            pause(deadline)
    except BaseException:
        file.close()
        raise
    return file


def try_lock(descriptor: int) -> bool:
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # not every C library says why
            return False
    else:
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
    return True
