"""The bridge's side of the plugin host: one Node process per session, started on demand. See node/host.mjs.

A request and its reply are one line of JSON each, over a Unix socket in the private state folder.
"""

from __future__ import annotations

import _socket  # `socket` imports enum and selectors, which cost more than the call itself
import os
import time

from ..canonical.decision import Answer
from ..formats.fastjson import dumps, loads
from . import state
from .process import MAX_OUTPUT, TooMuchOutput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..providers.wire import Json

_UNREAD = {"ending": True}  # the host was on its way out, so no plugin has seen the request


def call(base: str, session: str, request: Json, seconds: float) -> Answer:
    deadline, address = time.monotonic() + seconds, _address(base, session)
    try:
        while (reply := _attempt(base, session, address, request, deadline)) == _UNREAD:
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.01)
    except (_socket.timeout, TimeoutError):
        return Answer(code=None)
    if reply is None:
        return Answer(stderr="the plugin host ended without an answer", code=1)
    if "error" in reply:
        return Answer(stderr=reply["error"], code=1)
    return Answer(dumps(reply["answer"]), reply["printed"])


def _attempt(base: str, session: str, address: str, request: Json, deadline: float) -> Json | None:
    link = connect(address, deadline)
    if link is None:
        from .plugin_start import started

        link = started(base, session, address, deadline)
    try:
        return _exchange(link, request, deadline)
    except ConnectionError:  # a host that has read the request closes cleanly, even when it is killed
        return _UNREAD


def end(base: str, session: str) -> None:
    """Lets the session's plugins clean up, and ends their host, if there is one."""
    deadline = time.monotonic() + 1
    try:
        if link := connect(_address(base, session), deadline):
            _exchange(link, {"end": True}, deadline)
    except OSError:
        pass  # it goes on ending by itself


def _address(base: str, session: str) -> str:
    # The bridge's own path is in the key, so that a new version never talks to an old host.
    return state.path_of("host", base, session, str(__spec__.origin))


def has_unix_sockets() -> bool:
    return os.name != "nt" and hasattr(_socket, "AF_UNIX")


def connect(address: str, deadline: float) -> _socket.socket | None:
    """None when no host is listening."""
    if not has_unix_sockets():
        from .plugin_start import connect_by_port

        return connect_by_port(address, deadline)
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


def _exchange(link: _socket.socket, request: Json, deadline: float) -> Json | None:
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
