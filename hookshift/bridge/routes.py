"""The compiled routes of one target: `.hookshift/routes/AGENT.json`."""

from __future__ import annotations

import os

from .text.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire.base import Json

VERSION = 1
KEEPS_STOP, KEEPS_TEXTS = "stop", "texts"  # what the bridge hands from one event to a later one
EXIT_CODE_TOO = "--exit-code"  # the entry that passes this relays a denial by exit code


def load_routes(folder: str, agent: str) -> Json:
    with open(os.path.join(folder, "routes", f"{agent}.json"), "rb") as file:
        routes: Json = loads(file.read().decode())
    if routes["version"] > VERSION:
        raise ValueError(f"routes/{agent}.json has format version {routes['version']}; this bridge reads {VERSION}")
    return routes
