"""How an agent spells one handler in its settings: its keys, and what makes it malformed."""

from __future__ import annotations

from typing import Any

from ....bridge.text.values import mapping
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.jsonc import Path
from ...base.provider import Provider
from .fields import COMMON_FIELDS, Timeout


class HandlerFormat(Provider):
    fields = COMMON_FIELDS
    grouped: bool | None = True  # None where both groups and flat handlers load
    needs_type = True
    unique_by: tuple[str, ...] = ()  # of the named hooks that agree in these fields, it runs only the first
    other_keys: tuple[str, ...] = ()  # what may stand beside the events
    event_aliases: dict[str, str] = {}  # other names under which it loads an event
    refuses_unknown_events = False  # one costs the whole file

    def is_grouped(self, native: str) -> bool | None:
        return self.grouped

    def drops_file_for(self, native: str, at: Path) -> bool:
        """Whether one malformed entry under this event costs the whole file."""
        return False

    def hook_fields(self, native: str, given: dict[str, Any]) -> dict[str, Any]:
        """The fields of `Hook`, with all other keys under `extra`. A malformed handler is a ValueError."""
        fields: dict[str, Any] = {"extra": {key: value for key, value in given.items() if key not in self.fields}}
        for key, codec in self.fields.items():
            if given.get(key) is not None:
                codec.read(key, given[key], fields)
        kind = fields.setdefault("type", "command")
        if kind not in ("command", *self.capabilities.handler_types):
            raise ValueError(f"has the type {kind}, which {self.title} does not run")
        self.refine_fields(native, fields, fields["extra"])
        if kind == "command" and not (fields.get("run", "").strip() or fields.get("run_on")):
            raise ValueError("has no command")
        if kind == "http" and not fields.get("url"):
            raise ValueError("has no url")
        return fields

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        """Moves what the table cannot express from `extra` into `fields`."""

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        """The name and the matcher are written by those who need them."""
        written = {
            key: codec.written(hook) for key, codec in self.fields.items() if codec.name not in ("name", "matcher")
        }
        handler = {key: value for key, value in written.items() if value is not None}
        own = {key: value for key, value in hook.extra.items() if hook.agent == self.name and key != "provider_data"}
        return {**mapping(hook.extra, "provider_data", self.name), **handler, **own}

    def has_setting(self, name: str) -> bool:
        return any(codec.name == name for codec in self.fields.values())

    @property
    def times_in_milliseconds(self) -> bool:
        return any(isinstance(codec, Timeout) and not codec.milliseconds_from for codec in self.fields.values())

    def flaw(self, given: dict[str, Any]) -> str:
        """What keeps the agent from running a handler whose meaning is clear all the same."""
        if self.needs_type and "type" not in given:
            return "this handler has no type"
        return "this timeout is text, not a number" if isinstance(given.get("timeout"), str) else ""

    def why_matcher_is_dead(self, native: str, matcher: str | None) -> str:
        """For a matcher that looks right, and that nothing can match on this event."""
        return ""

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        """Other notes on one handler. The reader puts the handler's place before each message."""
        return []
