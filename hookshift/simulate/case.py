"""One made-up event to show an agent's hooks. Its command is never run, and its file is never touched."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from ..bridge.wire.base import Wire
from ..canonical import event as ev
from ..canonical import tool as kind
from ..canonical.errors import HookshiftError, near_miss
from ..canonical.event import Event
from ..canonical.tool import ToolCall
from ..formats.text import series

FILE_KINDS = {"read": kind.READ, "write": kind.WRITE, "edit": kind.EDIT}
KINDS = ("shell", *FILE_KINDS, "mcp", "prompt")
_FILE_ARGS = {"read": {}, "write": {"content": "text\n"}, "edit": {"old": "old text", "new": "new text"}}
_CONTENT_ARGS = {"write": "content", "edit": "new"}
_DETAILS: dict[str, dict[str, Any]] = {
    ev.SESSION_START: {"cause": "start"},
    ev.SESSION_END: {"cause": "exit"},
    ev.AFTER_TOOL: {"result": "output"},
    ev.TOOL_FAILURE: {"result": "it failed", "exit_code": 1},
    ev.ERROR: {"text": "it failed"},
    ev.NOTIFICATION: {"text": "a notice"},
    **{name: {"cause": "manual"} for name in (ev.BEFORE_COMPACT, ev.AFTER_COMPACT)},
    **{name: {"reply": "done"} for name in (ev.AGENT_STOP, ev.AFTER_MODEL)},
    **{name: {"subagent": "helper", "reply": "done"} for name in (ev.SUBAGENT_START, ev.SUBAGENT_STOP)},
}


@dataclass(frozen=True)
class Case:
    kind: str = ""  # one of KINDS; empty for an event that needs no subject
    text: str = ""
    event: str | None = None  # canonical or native; by default the one before the tool or the prompt
    content: str | None = None  # what a write writes, or what an edit puts in

    def __post_init__(self) -> None:
        if self.kind == "mcp" and not all(self.text.partition("/")):
            raise HookshiftError(f"write the MCP tool {self.text!r} as SERVER/TOOL")
        if self.content is not None and self.kind not in _CONTENT_ARGS:
            raise HookshiftError("only a write or an edit has content")

    @classmethod
    def chosen(cls, subjects: dict[str, str | None], event: str | None, content: str | None = None) -> Case:
        """`subjects` holds a text or None for each of KINDS."""
        given = {name: text for name, text in subjects.items() if text is not None}
        if len(given) > 1 or not (given or event):
            raise HookshiftError(f"give one of {series([f'--{name}' for name in KINDS], 'or')}, or an --event")
        name, text = given.popitem() if given else ("", "")
        return cls(name, text, event, content)

    def __str__(self) -> str:
        subject = f"{self.kind}: {self.text}" if self.kind else ""
        return ", ".join(filter(None, (self.event, subject)))

    def as_event(self, wire: Wire, root: str, session: str) -> Event:
        name = self._event_name(wire)
        event = Event(name, root=root, cwd=root, session=session, **_DETAILS.get(name, {}))
        if name not in ev.TOOL_EVENTS:
            prompt = self.text or "a prompt"
            return event.but(prompt=prompt, messages=({"role": "user", "content": prompt},))
        return event.but(calls=(self._call(root),), call_id="call_1")

    def _event_name(self, wire: Wire) -> str:
        is_call = self.kind not in ("", "prompt")
        name = self.event or (ev.BEFORE_TOOL if is_call else ev.BEFORE_PROMPT)
        name = wire.events[name].names[0] if name in wire.events else name
        if name not in ev.EVENTS:
            hint = near_miss(name, [*ev.EVENTS, *wire.events])
            raise HookshiftError(f"unknown event {name!r}.{hint} Events: {', '.join(ev.EVENTS)}.")
        if is_call != (name in ev.TOOL_EVENTS):
            needs = f"takes no --{self.kind}" if is_call else "needs one of --shell, --read, --write, --edit and --mcp"
            raise HookshiftError(f"{name} {needs}")
        return name

    def _call(self, root: str) -> ToolCall:
        if self.kind == "mcp":
            server, _, name = self.text.partition("/")
            return ToolCall(kind.MCP, {}, server=server, name=name)
        if self.kind == "shell":
            return ToolCall(kind.SHELL, {"command": self.text})
        path = os.path.normpath(os.path.join(root, os.path.expanduser(self.text)))
        args = {"path": path, **_FILE_ARGS[self.kind]}
        if self.content is not None:
            args[_CONTENT_ARGS[self.kind]] = self.content
        return ToolCall(FILE_KINDS[self.kind], args)
