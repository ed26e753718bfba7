"""How an agent spells one handler in its settings: its keys, and what makes it malformed."""

from __future__ import annotations

import math
import re
from typing import Any

from ....canonical.note import Note
from ....formats.jsonc import Path
from ...base.provider import Provider

COMMON_FIELDS = {"type": "type", "matcher": "matcher", "command": "run", "timeout": "timeout"}
_SHAPES: dict[str, type | tuple[type, ...]] = {
    "args": list,
    "allowed_env": list,
    "env": dict,
    "headers": dict,
    "background": bool,
    "once": bool,
    "enabled": bool,
    "loop_limit": int,
}


class HandlerFormat(Provider):
    fields = COMMON_FIELDS  # native handler key -> Hook field; of two keys for one field, the first wins
    timeout_unit = 1  # per second
    grouped: bool | None = True  # None where both groups and flat handlers load
    needs_type = True
    other_keys: tuple[str, ...] = ()  # what may stand beside the events
    event_aliases: dict[str, str] = {}  # other names under which it loads an event

    def is_grouped(self, native: str) -> bool | None:
        return self.grouped

    def drops_file_for(self, native: str, at: Path) -> bool:
        """Whether one malformed entry under this event costs the whole file."""
        return False

    def hook_fields(self, native: str, given: dict[str, Any]) -> dict[str, Any]:
        fields = checked_fields(given, self.fields)
        kind = fields.setdefault("type", "command")
        if kind not in ("command", *self.capabilities.handler_types):
            raise ValueError(f"has the type {kind}, which {self.title} does not run")
        if "timeout" in fields:
            seconds = fields["timeout"] / self.timeout_unit
            fields["timeout"] = (int(seconds) if seconds == int(seconds) else seconds) or None
        self.refine_fields(native, fields, fields["extra"])
        if kind == "command" and not (fields.get("run", "").strip() or fields.get("run_on")):
            raise ValueError("has no command")
        if kind == "http" and not fields.get("url"):
            raise ValueError("has no url")
        return fields

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        """Moves what the table cannot express from `extra` into `fields`."""

    def flaw(self, given: dict[str, Any]) -> str:
        """What keeps the agent from running a handler whose meaning is clear all the same."""
        if self.needs_type and "type" not in given:
            return "this handler has no type"
        return "this timeout is text, not a number" if isinstance(given.get("timeout"), str) else ""

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        """Other notes on one handler. The reader puts the handler's place before each message."""
        return []


def checked_fields(given: dict[str, Any], table: dict[str, str]) -> dict[str, Any]:
    """Hook fields by the table of native keys. Other keys are kept under `extra`; a wrong shape is a ValueError."""
    fields: dict[str, Any] = {"extra": {key: value for key, value in given.items() if key not in table}}
    for key, name in table.items():
        value = given.get(key)
        if value is None or name in fields:
            continue
        if name == "timeout":
            value = float(value) if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)?", value) else value
            if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
                raise ValueError(f"has a {key} that is not a number of at least 0")
        elif not isinstance(value, _SHAPES.get(name, str)):
            raise ValueError(f"has a {key} of the wrong type")
        elif isinstance(value, dict):
            value = {each: str(item) for each, item in value.items()}
        elif isinstance(value, list):
            value = [str(item) for item in value]
        fields[name] = value
    return fields
