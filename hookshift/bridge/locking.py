"""A file lock on the standard library alone, which is all that the copied bridge has."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


def pause(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError
    time.sleep(0.005)


@contextmanager
def locked(path: str, deadline: float) -> Iterator[None]:
    """A lock that the system releases when its holder dies."""
    with open(path, "ab") as file:
        while not _try_lock(file.fileno()):
            pause(deadline)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
