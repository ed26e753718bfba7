"""Starts a session's plugin host."""

from __future__ import annotations

import _socket
import atexit
import os
import shutil
from contextlib import suppress
from subprocess import Popen, TimeoutExpired
from tempfile import TemporaryFile

from ..locking import locked, pause
from ..portable_process import start
from . import connection
from .scripts import host_script

IDLE_SECONDS = 30 * 60  # after which Cline, too, unloads a plugin


def started(base: str, session: str, address: str, deadline: float) -> _socket.socket:
    node = shutil.which("node")
    if not node:
        raise FileNotFoundError("it is a plugin and needs Node, which is not on PATH; install Node 20 or later")
    # Without a folder, TemporaryFile tries one by writing to it, which fails on a full disk.
    with locked(address + ".lock", deadline), TemporaryFile(dir=os.path.dirname(address)) as log:
        if link := connection.connect(address, deadline):
            return link  # another event won the race
        with suppress(FileNotFoundError):
            os.unlink(address)
        transport = "socket" if connection.has_unix_sockets() else "port"
        argv = [node, host_script(), transport, address, base, str(IDLE_SECONDS)]
        host = start(argv, b"", os.path.dirname(address), dict(os.environ), stderr=log)
        # The bridge leaves through os._exit, so this is for a program that calls it in-process, such as `try`.
        atexit.register(_stop, host, base, session)
        while (link := connection.connect(address, deadline)) is None:
            if host.poll() is not None:
                log.seek(0)
                said = log.read(2000).decode(errors="replace").strip()
                raise OSError(f"the plugin host did not start (it needs Node 20 or later): {said}")
            pause(deadline)
        return link


def _stop(host: Popen[bytes], base: str, session: str) -> None:
    if host.poll() is None:
        connection.end(base, session)
        try:
            host.wait(2)
        except TimeoutExpired:
            host.kill()
