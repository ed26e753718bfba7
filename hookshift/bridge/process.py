"""Runs one hook process. It uses posix_spawn, because importing `subprocess` doubles the bridge's start-up time."""

from __future__ import annotations

import os
import time
from _thread import allocate_lock

from ..canonical.decision import Answer
from .limits import MAX_OUTPUT, TooMuchOutput

_TICK = 0.02
_MARK = "<hookshift: the hook starts here>"
_SIGKILL, _SIGPIPE = 9, 13
# Hooks that run side by side share the bridge's working folder, and must not inherit each other's pipes.
_starting = allocate_lock()


def run(argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float, linger: float) -> Answer:
    """`linger` is how long the output is awaited after the hook has exited, while its children hold that open."""
    if argv[:2] == ["bash", "-c"] and len(argv) == 3 and (env.get("BASH_ENV") or "SSH_CLIENT" in env):
        # bash then reads a start-up file. What that prints is no part of the answer.
        marked = f"printf '{_MARK}'; printf '{_MARK}' >&2; {argv[2]}"
        answer = _run([*argv[:2], marked], stdin, cwd, env, seconds, linger)
        return Answer(answer.stdout.split(_MARK, 1)[-1], answer.stderr.split(_MARK, 1)[-1], answer.code)
    return _run(argv, stdin, cwd, env, seconds, linger)


def _run(argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float, linger: float) -> Answer:
    if not hasattr(os, "posix_spawnp"):
        from .portable_process import run

        return run(argv, stdin, cwd, env, seconds, linger)
    with _starting:
        child = _Child(argv, cwd, env)
    try:
        return child.answer(memoryview(stdin), time.monotonic() + seconds, linger)
    finally:
        child.close()


def working_folder() -> str:
    """If it has been deleted, the closest folder above it that still exists."""
    try:
        return os.getcwd()
    except OSError:
        path = os.environ.get("PWD", "")
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path or os.sep


class _Child:
    def __init__(self, argv: list[str], cwd: str, env: dict[str, str]) -> None:
        (its_stdin, self.feed), (stdout, its_stdout), (stderr, its_stderr) = os.pipe(), os.pipe(), os.pipe()
        theirs = (its_stdin, its_stdout, its_stderr)
        self.printed = {stdout: bytearray(), stderr: bytearray()}
        self.reading, self.writing = [stdout, stderr], [self.feed]
        self.pid = 0
        self.code: int | None = None
        here = working_folder()
        try:
            os.chdir(cwd)
            actions = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
            file = argv[0]
            if env.get("PATH") != os.environ.get("PATH"):
                from .process_rules import program

                file = program(file, cwd, env)
            self.pid = os.posix_spawnp(file, argv, env, file_actions=actions, setpgroup=0, setsigdef=[_SIGPIPE])
        except (OSError, ValueError):
            self.close()
            raise
        finally:
            for end in theirs:
                os.close(end)
            os.chdir(here)

    def answer(self, unsent: memoryview, deadline: float, linger: float) -> Answer:
        from select import select

        os.set_blocking(self.feed, False)
        exited, next_look, pause = 0.0, 0.0, 0.00005
        while self.reading or self.code is None:
            readable, writable, _ = select(self.reading, self.writing, [], _TICK if self.reading else pause)
            pause = pause if self.reading else min(pause * 2, _TICK)
            if writable:
                unsent = self._send(unsent)
            for end in readable:
                self._read(end)
            if self.code is None:
                ended, status = os.waitpid(self.pid, os.WNOHANG)
                if ended:
                    self.code = os.waitstatus_to_exitcode(status)
                    exited = time.monotonic()
                    next_look = exited + _TICK
                elif time.monotonic() > deadline:
                    break
            elif self.reading and time.monotonic() > next_look:
                from .process_rules import lingered

                if answer := lingered(self._so_far(), exited, deadline, linger):
                    return answer
                next_look = time.monotonic() + _TICK
        return self._so_far()

    def close(self) -> None:
        if self.pid and self.code is None:
            os.killpg(self.pid, _SIGKILL)
            os.waitpid(self.pid, 0)
        for end in (*self.printed, *self.writing):
            os.close(end)

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            unsent = unsent[os.write(self.feed, unsent[:65536]) :]
        except BrokenPipeError:
            unsent = unsent[:0]
        if not unsent:
            os.close(self.writing.pop())
        return unsent

    def _read(self, end: int) -> None:
        chunk = os.read(end, 1 << 16)
        self.printed[end] += chunk
        if not chunk:
            self.reading.remove(end)
        elif len(self.printed[end]) > MAX_OUTPUT:
            raise TooMuchOutput

    def _so_far(self) -> Answer:
        stdout, stderr = (text.decode(errors="replace") for text in self.printed.values())
        return Answer(stdout, stderr, self.code)
