"""Processes through `subprocess`: where there is no posix_spawn, and for hooks that run in the background."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Thread
from typing import IO

from ..canonical.decision import Answer
from .limits import MAX_OUTPUT, TooMuchOutput
from .process_rules import lingered, program

_TICK = 0.02


def start(
    argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], stderr: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Starts a process that outlives the bridge. Its input is a file, as nobody would be there to feed a pipe."""
    if not stdin:
        return _popen(argv, cwd, env, subprocess.DEVNULL, subprocess.DEVNULL, stderr)
    with TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        return _popen(argv, cwd, env, given, subprocess.DEVNULL, stderr)


def run(argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float, linger: float) -> Answer:
    # Pipes, not files, which a full disk would leave empty. Windows cannot select on a pipe, so each has a thread.
    deadline = time.monotonic() + seconds
    child = _popen(argv, cwd, env, subprocess.PIPE, subprocess.PIPE, subprocess.PIPE)
    stdout, stderr = bytearray(), bytearray()
    readers = [
        Thread(target=_collect, args=(pipe, printed), daemon=True)
        for pipe, printed in ((child.stdout, stdout), (child.stderr, stderr))
    ]
    for thread in (*readers, Thread(target=_feed, args=(child.stdin, stdin), daemon=True)):
        thread.start()
    try:
        code = child.wait(seconds)
    except subprocess.TimeoutExpired:
        _kill_with_children(child)
        child.wait()
        return Answer(code=None)
    exited = time.monotonic()

    def so_far() -> Answer:
        if max(len(stdout), len(stderr)) > MAX_OUTPUT:
            raise TooMuchOutput
        return Answer(stdout.decode(errors="replace"), stderr.decode(errors="replace"), code)

    for reader in readers:
        reader.join(_TICK)
        while reader.is_alive():
            if answer := lingered(so_far(), exited, deadline, linger):
                return answer
            reader.join(_TICK)
    return so_far()


def _popen(
    argv: list[str], cwd: str, env: dict[str, str], stdin: IO[bytes] | int, stdout: int, stderr: IO[bytes] | int
) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        from .windows.programs import command_for

        command = command_for(argv, cwd, env)
    else:
        file = program(argv[0], cwd, env)
        command = [file if os.path.dirname(file) else shutil.which(file) or file, *argv[1:]]
    return subprocess.Popen(
        command, 0, stdin=stdin, stdout=stdout, stderr=stderr, cwd=cwd, env=env, start_new_session=True
    )


def _feed(pipe: IO[bytes], given: bytes) -> None:
    unsent = memoryview(given)
    with suppress(OSError), pipe:  # a hook need not read its input
        while unsent:
            unsent = unsent[pipe.write(unsent[:65536]) :]


def _collect(pipe: IO[bytes], printed: bytearray) -> None:
    with pipe:
        while len(printed) <= MAX_OUTPUT and (chunk := pipe.read(1 << 16)):
            printed += chunk


def _kill_with_children(child: subprocess.Popen[bytes]) -> None:
    try:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    except OSError:
        pass
    child.kill()
