"""One HIF hook definition as a manifest entry."""

from __future__ import annotations

import contextlib
from typing import Any

from ....bridge.text.values import mapping
from ....bridge.wire.base import Wire
from ....bridge.wire.lookup import wire_for
from ....canonical import event as ev
from ....canonical.decision import CONTINUE, DENY, STOP
from . import matchers
from .wire import HIF, NON_BLOCKING, WIRES

OURS = "hookshift"  # the key under `provider_data` for the manifest keys that the format has no place for
STANDS_FOR = "stands_for"
SYSTEMS = {"windows": "windows", "linux": "linux", "darwin": "macos"}
HANDLER_KEYS = {"cwd": "cwd", "env": "env", "timeout": "timeout", "async": "async", "url": "url", "headers": "headers"}
HANDLER_KEYS |= {"command": "run", "allowedEnvVars": "allowed_env"}
HANDLER_EXTRAS = ("prompt", "model", "server", "tool", "input", "status_message")
# The manifest keys that restate a part of the definition more exactly. They count only while that part is unedited.
RESTATED = {
    "event": ("event", "source_event"),
    "matcher": ("matcher", "tools"),
    "command": ("run", "args"),
}


def part(definition: dict[str, Any], name: str) -> Any:
    return definition["handler"].get(name) if name == "command" else definition.get(name)


def can_block(event: str) -> bool:
    can = WIRES[""].events[event].can if event in ev.EVENTS else frozenset()
    return bool(can & {DENY, CONTINUE}) or can == {STOP}


def entry_of(definition: dict[str, Any]) -> dict[str, Any]:
    data = dict(mapping(definition, "provider_data"))
    ours = dict(data.pop(OURS, {}))
    for name, exported in mapping(ours.pop(STANDS_FOR, None)).items():
        for key in RESTATED.get(name, ()) if part(definition, name) != exported else ():
            ours.pop(key, None)
    handler, event, blocking = definition["handler"], definition["event"], definition.get("blocking", False)
    speaks = str(ours.get("speaks") or (HIF if blocking else NON_BLOCKING))
    agent = speaks.partition("/")[0]
    extra = {key: handler[key] for key in HANDLER_EXTRAS if key in handler} | data.pop(agent, {})
    platform = mapping(handler, "platform")
    entry = {
        "name": definition.get("name"),
        "event": event if event in ev.EVENTS else f"{HIF}:{event}",
        "type": handler["type"],
        "speaks": speaks,
        **{key: handler.get(theirs) or None for theirs, key in HANDLER_KEYS.items()},
        "run_on": {system: platform[theirs] for theirs, system in SYSTEMS.items() if theirs in platform},
        "on_timeout": "block" if blocking and handler.get("timeout_action") == "block" else None,
        # In HIF's own dialect, `speaks` says it: there a hook that is not blocking can still deny in JSON.
        "blocking": agent == HIF or blocking or bool(handler.get("async")) or not can_block(event),
        "degradation": definition.get("degradation"),
        "extra": extra | ({"provider_data": data} if data else {}),
    }
    if event in ev.TOOL_EVENTS:
        entry |= matchers.selection(definition.get("matcher"), _wire(speaks))
    return entry | ours


def _wire(speaks: str) -> Wire:
    with contextlib.suppress(KeyError, ImportError):  # the manifest's checks name an unknown dialect
        return wire_for(speaks)
    return WIRES[""]
