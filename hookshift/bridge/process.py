"""Runs one hook process. It uses posix_spawn, because importing `subprocess` doubles the bridge's start-up time."""

from __future__ import annotations

import os
import time

from ..canonical.decision import Answer
from .limits import MAX_OUTPUT, TooMuchOutput

_SIGKILL, _SIGPIPE = 9, 13
# After the hook has exited, what its background children still print is awaited for no longer than this.
_GRACE = 0.05


def run(argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float) -> Answer:
    if not hasattr(os, "posix_spawnp"):
        from .portable_process import run

        return run(argv, stdin, cwd, env, seconds)
    pipes = [os.pipe() for _ in range(3)]
    theirs = [pipes[0][0], pipes[1][1], pipes[2][1]]
    feed, stdout, stderr = pipes[0][1], pipes[1][0], pipes[2][0]
    open_ends = {feed, stdout, stderr}
    here = os.getcwd()
    try:
        try:
            os.chdir(cwd)
            actions = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
            pid = os.posix_spawnp(argv[0], argv, env, file_actions=actions, setpgroup=0, setsigdef=[_SIGPIPE])
        finally:
            for end in theirs:
                os.close(end)
            os.chdir(here)
        printed = {stdout: bytearray(), stderr: bytearray()}
        code = _talk(pid, feed, memoryview(stdin), printed, open_ends, time.monotonic() + seconds)
    finally:
        for end in open_ends:
            os.close(end)
    return Answer(printed[stdout].decode(errors="replace"), printed[stderr].decode(errors="replace"), code)


def _talk(
    pid: int, feed: int, unsent: memoryview, printed: dict[int, bytearray], open_ends: set[int], deadline: float
) -> int | None:
    from select import select

    os.set_blocking(feed, False)
    reading, code, pause = list(printed), None, 0.00005
    while (left := deadline - time.monotonic()) > 0 and (reading or code is None):
        writing = [feed] if feed in open_ends else []
        readable, writable, _ = select(reading, writing, [], min(left, 0.02 if reading else pause))
        pause = pause if reading else min(pause * 2, 0.02)
        if writable:
            try:
                unsent = unsent[os.write(feed, unsent[:65536]) :]
            except BrokenPipeError:
                unsent = unsent[:0]
            if not unsent:
                open_ends.remove(feed)
                os.close(feed)
        for end in readable:
            chunk = os.read(end, 1 << 16)
            printed[end] += chunk
            if not chunk:
                reading.remove(end)
            elif len(printed[end]) > MAX_OUTPUT:
                _kill(pid, code)
                raise TooMuchOutput
        if code is None:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                code, deadline = os.waitstatus_to_exitcode(status), time.monotonic() + _GRACE
    _kill(pid, code)
    return code


def _kill(pid: int, code: int | None) -> None:
    if code is None:
        os.killpg(pid, _SIGKILL)
        os.waitpid(pid, 0)
