"""The first process of the sandbox: a Job on stdin, its Turn on stdout. When it ends, the kernel ends all others."""

from __future__ import annotations

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from ..providers.base.driver import Call
from .model import ScriptedModel
from .sandbox import MODEL_ADDRESS, Job, Turn

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def _raise_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def _play(job: Job) -> Turn:
    model = ScriptedModel(MODEL_ADDRESS, job.script)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    is_waiting = _watch_for_waiting(job)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        try:
            agent = subprocess.Popen(
                job.argv,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=job.cwd,
                env=job.env,
                start_new_session=True,
            )
        except OSError as error:
            return Turn(127, str(error), [], len(job.script))
        code = _wait(agent.pid, time.monotonic() + job.seconds, is_waiting)
        time.sleep(job.linger)
        output.seek(0)
        return Turn(code, output.read(), list(model.requests), len(model.pending))


def _watch_for_waiting(job: Job) -> Callable[[], bool]:
    """The files of earlier turns in the same home do not count."""

    def signs() -> set[tuple[Path, str]]:
        return {(file, text) for files, text in job.waiting_signs.items() for file in Path(job.env["HOME"]).glob(files)}

    earlier = signs()
    return lambda: any(text.encode() in file.read_bytes() for file, text in signs() - earlier)


def _wait(agent: int, deadline: float, is_waiting: Callable[[], bool]) -> int | None:
    """Reaps orphans too, as a first process must: else a dead daemon would seem alive."""
    while time.monotonic() < deadline:
        ended, status = os.waitpid(-1, os.WNOHANG)
        if ended == agent:
            return os.waitstatus_to_exitcode(status)
        if is_waiting():
            return 0
        time.sleep(0 if ended else 0.02)
    return None


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("there is no process namespace")
    given = json.load(sys.stdin)
    _raise_loopback()
    given["script"] = [call and Call(**call) for call in given["script"]]
    print(json.dumps(asdict(_play(Job(**given)))))
