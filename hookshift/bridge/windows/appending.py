"""Windows appends in two steps, by finding the end and then writing there, so two writers can overwrite each other."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from ..locking import pause, try_lock

_PATIENCE = 5
_LOCKED_BYTE = (1 << 31) - 2  # past any content, as nobody else can read a byte that is locked


def await_turn(descriptor: int) -> None:
    """The turn lasts until the file is closed. Rather than hold up the agent for long, it does without one."""
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    deadline = time.monotonic() + _PATIENCE
    with suppress(TimeoutError):
        while not try_lock(descriptor):
            pause(deadline)
    os.lseek(descriptor, 0, os.SEEK_END)
