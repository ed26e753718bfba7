"""Processes through `subprocess`: where there is no posix_spawn, and for hooks that run in the background."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from tempfile import TemporaryFile
from typing import IO

from ..canonical.decision import Answer
from .limits import MAX_OUTPUT, TooMuchOutput


def start(
    argv: list[str],
    stdin: bytes,
    cwd: str,
    env: dict[str, str],
    stdout: IO[bytes] | int = subprocess.DEVNULL,
    stderr: IO[bytes] | int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    program = windows_program(argv[0]) if sys.platform == "win32" else argv[0]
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
            _kill_with_children(child)
            child.wait()
            return Answer(code=None)
        return Answer(_text(stdout), _text(stderr), code)


def windows_program(name: str) -> str:
    """What stands in on Windows for the interpreters that hooks name."""
    bare = name.removeprefix("/usr").removeprefix("/bin/")
    if bare == "python3":  # often only a stub that opens the Microsoft Store
        return sys.executable
    if bare in ("sh", "bash") and (git := shutil.which("git")):
        # Git for Windows keeps its shell off PATH, and the bash that is on it starts another system, WSL.
        shell = os.path.join(os.path.dirname(os.path.dirname(git)), "bin", f"{bare}.exe")
        if os.path.isfile(shell):
            return shell
    return shutil.which(bare) or name


def powershell_argv(command: str) -> list[str]:
    # Left to itself, -Command turns every failure into exit 1, and with that a refusal into a crash.
    relay = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"
    program = "pwsh" if sys.platform != "win32" or shutil.which("pwsh") else "powershell"
    return [program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", command + relay]


def _kill_with_children(child: subprocess.Popen[bytes]) -> None:
    try:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    except OSError:
        pass
    child.kill()


def _text(file: IO[bytes]) -> str:
    if file.seek(0, os.SEEK_END) > MAX_OUTPUT:
        raise TooMuchOutput
    file.seek(0)
    return file.read().decode(errors="replace")
