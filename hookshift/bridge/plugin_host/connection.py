"""Reaches a running plugin host.

A request and its reply are one line of JSON each, over a Unix socket in the private state folder.
"""

from __future__ import annotations

import _socket  # `socket` imports enum and selectors, which cost more than the call itself
import os
import time

from .. import state
from ..limits import MAX_OUTPUT, TooMuchOutput
from ..text.fastjson import dumps, loads
from .scripts import identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Json


def end(base: str, session: str) -> None:
    """Lets the session's plugins clean up, and ends their host, if there is one."""
    deadline = time.monotonic() + 1
    try:
        if link := connect(address_of(base, session), deadline):
            exchange(link, {"end": True}, deadline)
    except OSError:
        pass  # it goes on ending by itself


def address_of(base: str, session: str) -> str:
    # The bridge's identity is in the key, so that a new version never talks to an old host.
    return state.path_of("host", base, session, identity())


def has_unix_sockets() -> bool:
    return os.name != "nt" and hasattr(_socket, "AF_UNIX")


def connect(address: str, deadline: float) -> _socket.socket | None:
    """None when no host is listening."""
    if not has_unix_sockets():
        return _connect_by_port(address, deadline)
    link, here = _socket.socket(_socket.AF_UNIX), os.open(".", os.O_RDONLY)
    try:
        os.chdir(os.path.dirname(address))  # a socket's whole path may have only about 100 bytes
        link.connect(os.path.basename(address))
    except (FileNotFoundError, ConnectionRefusedError):
        link.close()
        return None
    finally:
        os.fchdir(here)
        os.close(here)
    return link


def exchange(link: _socket.socket, request: Json, deadline: float) -> Json | None:
    try:
        line = ask(link, dumps(request), deadline)
    finally:
        link.close()
    return loads(line) if line else None


def ask(link: _socket.socket, line: str, deadline: float) -> str:
    """Sends one line and reads one; empty when the other side hangs up first."""
    received = bytearray()
    link.settimeout(max(deadline - time.monotonic(), 0.001))
    link.sendall((line + "\n").encode(errors="backslashreplace"))
    while not received.endswith(b"\n"):
        link.settimeout(max(deadline - time.monotonic(), 0.001))
        chunk = link.recv(1 << 16)
        if not chunk:
            return ""
        received += chunk
        if len(received) > MAX_OUTPUT:
            raise TooMuchOutput
    return received[:-1].decode(errors="replace")


def _connect_by_port(address: str, deadline: float) -> _socket.socket | None:
    """Any local user can reach a loopback port, so each side first shows a secret from the private file."""
    import socket
    from contextlib import suppress

    try:
        with open(address, encoding="ascii") as file:
            port, key, proof = file.read().split()
        link = socket.create_connection(("127.0.0.1", int(port)), timeout=1)
    except (OSError, ValueError):
        return None
    with suppress(OSError):
        if ask(link, key, min(deadline, time.monotonic() + 2)) == proof:
            return link
    link.close()
    return None
