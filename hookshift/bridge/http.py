"""An `http` handler: the payload is POSTed, and the body of a 2xx reply is read like stdout."""

from __future__ import annotations

import re
from collections.abc import Mapping
from http.client import HTTPException
from threading import Thread
from typing import Any
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, Request

from ..canonical.decision import Answer
from .limits import MAX_OUTPUT


def post(route: dict[str, Any], body: bytes, seconds: float, env: Mapping[str, str]) -> Answer:
    """A socket's timeout starts again with every byte, so a thread bounds the whole exchange."""
    answers = [Answer(code=None)]
    thread = Thread(target=lambda: answers.append(_exchange(route, body, seconds, env)), daemon=True)
    thread.start()
    thread.join(seconds)
    return answers[-1]


def _exchange(route: dict[str, Any], body: bytes, seconds: float, env: Mapping[str, str]) -> Answer:
    def fill(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        return env.get(name, "") if name in route.get("allowed_env", ()) else ""

    headers = {key: re.sub(r"\$(\w+)|\$\{(\w+)\}", fill, value) for key, value in route.get("headers", {}).items()}
    if not route["url"].lower().startswith(("http://", "https://")):
        return Answer(stderr="its url does not start with http:// or https://", code=1)
    if broken := [key for key, value in headers.items() if re.search(r"[\r\n]", value)]:
        # The library's own message would show the value, which may be a secret.
        return Answer(stderr=f"its header {broken[0]} holds a line break", code=1)
    # No redirect handler: the headers can hold a token that is meant for this URL alone.
    opener = OpenerDirector()
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    try:
        request = Request(route["url"], body, {"Content-Type": "application/json", **headers})
        with opener.open(request, timeout=seconds) as reply:
            if reply.status // 100 != 2:
                return Answer(stderr=f"HTTP {reply.status}", code=1)
            return Answer(reply.read(MAX_OUTPUT).decode(errors="replace"))
    except (OSError, ValueError, HTTPException) as error:
        return Answer(stderr=str(error), code=None if "timed out" in str(error) else 1)
