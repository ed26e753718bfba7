"""The bridge's side of the plugin host: one Node process per session, started on demand. See host.mjs."""

from __future__ import annotations

import _socket  # `socket` imports enum and selectors, which cost more than the call itself
import time

from ...canonical.decision import Answer
from ..text.fastjson import dumps
from .connection import address_of, connect, exchange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Json

_UNREAD = {"ending": True}  # the host was on its way out, so no plugin has seen the request


def call(base: str, session: str, request: Json, seconds: float) -> Answer:
    deadline, address = time.monotonic() + seconds, address_of(base, session)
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
        from .start import started

        link = started(base, session, address, deadline)
    try:
        return exchange(link, request, deadline)
    except ConnectionError:  # a host that has read the request closes cleanly, even when it is killed
        return _UNREAD
