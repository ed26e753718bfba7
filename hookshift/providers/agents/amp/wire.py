"""Amp's plugins, from documentation. Our plugin adds what Amp's helpers say of a call: `shell` and `files`."""

from __future__ import annotations

from ....bridge.text.paths import absolute
from ....bridge.text.values import listed, present, string, text_of
from ....bridge.wire.base import On
from ....bridge.wire.plugin_family import PluginWire, result_text
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ASK, DENY, Decision
from ....canonical.tool import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_ENDINGS = {"error": ev.ERROR, "cancelled": ev.AGENT_CANCEL}


class Amp(PluginWire):
    agent = "amp"
    events = {
        "session.start": On(ev.SESSION_START),
        "agent.start": On(ev.BEFORE_PROMPT, can="deny context"),
        "tool.call": On(ev.BEFORE_TOOL, can="deny ask rewrite stop"),
        "tool.result": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace"),
        "agent.end": On(ev.AGENT_STOP, also=tuple(_ENDINGS.values()), can="continue"),
    }
    tools = (
        Tool("Bash", kind.SHELL, command="cmd"),
        Tool("shell_command", kind.SHELL),
        Tool("async_shell_command", kind.SHELL),
        Tool("Read", kind.READ, path="path"),
        Tool("create_file", kind.WRITE),
        Tool("edit_file", kind.EDIT),
        Tool("apply_patch", kind.EDIT),
        Tool("finder", kind.SEARCH),
        Tool("read_web_page", kind.WEB_FETCH),
        Tool("web_search", kind.WEB_SEARCH),
        Tool("Task", kind.AGENT),
    )
    event_keys = {
        ev.BEFORE_PROMPT: {"prompt": "message"},
        **{
            name: {"tool_name": "tool", "tool_input": "input", "call_id": "toolUseID"}
            for name in (ev.BEFORE_TOOL, ev.AFTER_TOOL)
        },
    }
    result_key = "output"

    def stated_root(self, payload: Json) -> str:
        return string(payload, "root")

    def refine(self, event: Event, payload: Json) -> None:
        event.session = string(payload, "thread", "id")
        event.cwd = self.stated_root(payload) or event.cwd
        status = string(payload, "status")
        if event.name == ev.SESSION_START:
            event.cause = "start"
        elif event.name == ev.AGENT_STOP:
            event.name = _ENDINGS.get(status, event.name)
        elif event.name == ev.AFTER_TOOL and status in _ENDINGS:
            event.name, event.result = ev.TOOL_FAILURE, event.result or text_of(payload.get("error"))
        if event.name in ev.TOOL_EVENTS:
            event.calls = self._helped_calls(event, payload)

    def _helped_calls(self, event: Event, payload: Json) -> tuple[ToolCall, ...]:
        name, command = event.tool_name, string(payload, "shell", "command")
        if command and command != string(event.tool_input, "cmd"):
            return (ToolCall(kind.SHELL, {"command": command}, name=name),)
        tool = self.tool_named(name)
        if tool and tool.kind not in kind.CHANGE_KINDS:
            return ()
        # Which argument holds the new text is unknown, so a guard on content is shown all of them.
        text = "\n".join(_texts(event.tool_input))
        paths = [absolute(path, event.cwd) for path in listed(payload, "files")]
        shapes = {kind.WRITE: {"content": text}, kind.EDIT: {"old": "", "new": text}}
        kinds = [tool.kind] if tool and name != "apply_patch" else list(shapes)
        return tuple(ToolCall(each, {"path": path, **shapes[each]}, name=name) for path in paths for each in kinds)

    def more_payload(self, event: Event) -> Json:
        """What our plugin learns from Amp's helpers. It is written only to work out which keys a hook can get."""
        if not event.calls or event.calls[0].kind not in kind.CHANGE_KINDS:
            return {}
        args = event.calls[0].args
        return {"files": [args["path"]], "input": {"text": args.get("content") or args.get("new", "")}}

    def effects(self, event: Event) -> frozenset[str]:
        return frozenset() if event.name in _ENDINGS.values() else super().effects(event)

    def output(self, event: Event, decision: Decision) -> Json:
        return present(
            cancel=(event.name == ev.BEFORE_PROMPT and decision.verdict == DENY) or None,
            confirm=(decision.reason or "A hook asks for your approval.") if decision.verdict == ASK else None,
            **{"return": self._returned(event, decision)},
        )

    def _returned(self, event: Event, decision: Decision) -> Json | None:
        if event.name == ev.BEFORE_TOOL:
            if decision.stop or decision.verdict == DENY:
                return {"action": "error" if decision.stop else "reject-and-continue", "message": decision.reason}
            return {"action": "allow"} if decision.rewrite is None else {"action": "modify", "input": decision.rewrite}
        if event.name in ev.RESULT_EVENTS and (decision.context or decision.result is not None):
            status, text = string(event.payload, "status") or "done", result_text(event, decision)
            return {"status": status, "output": text, **({"error": text} if status == "error" else {})}
        if decision.follow_up:
            return {"action": "continue", "userMessage": decision.follow_up}
        return {"message": {"content": decision.context, "display": False}} if decision.context else None


def _texts(value: Any) -> list[str]:
    if isinstance(value, (dict, list)):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each)]
    return [value] if isinstance(value, str) else []


WIRES = {"": Amp()}
