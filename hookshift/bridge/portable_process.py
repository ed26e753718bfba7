"""Processes through `subprocess`: where there is no posix_spawn, and for hooks that run in the background."""

from __future__ import annotations

import os
import shutil
import subprocess
from tempfile import TemporaryFile
from typing import IO

from ..canonical.decision import Answer
from .process import MAX_OUTPUT, TooMuchOutput


def start(
    argv: list[str],
    stdin: bytes,
    cwd: str,
    env: dict[str, str],
    stdout: IO[bytes] | int = subprocess.DEVNULL,
    stderr: IO[bytes] | int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    program = argv[0] if os.name != "nt" else shutil.which(argv[0].removeprefix("/bin/")) or argv[0]
    with TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        return subprocess.Popen(
            [program, *argv[1:]], stdin=given, stdout=stdout, stderr=stderr, cwd=cwd, env=env, start_new_session=True
        )


def run(argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float) -> Answer:
    # Files, not pipes: a background child that keeps them open holds nothing up.
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        child = start(argv, stdin, cwd, env, stdout, stderr)
        try:
            code = child.wait(seconds)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
            return Answer(code=None)
        return Answer(_text(stdout), _text(stderr), code)


def _text(file: IO[bytes]) -> str:
    if file.seek(0, os.SEEK_END) > MAX_OUTPUT:
        raise TooMuchOutput
    file.seek(0)
    return file.read().decode(errors="replace")
