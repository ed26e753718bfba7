"""The dialect of hooks written for hookshift itself: the canonical model as JSON."""

from __future__ import annotations

from ....bridge.text.values import json_object, present, string
from ....bridge.wire.base import On, Wire, crashed
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, EFFECTS, STRICTNESS, Answer, Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_ARGS = {
    kind.SHELL: "command",
    kind.READ: "path",
    kind.WRITE: "path content",
    kind.EDIT: "path old new",
    kind.DELETE: "path",
    kind.SEARCH: "pattern path",
    kind.FIND: "pattern path",
    kind.WEB_SEARCH: "query",
    kind.WEB_FETCH: "url prompt",
    kind.AGENT: "prompt",
}
_CAN = {
    ev.SESSION_START: "context stop",
    ev.BEFORE_PROMPT: "deny context rewrite stop",
    ev.BEFORE_TOOL: "deny ask allow context rewrite stop",
    ev.PERMISSION: "deny allow rewrite stop",
    ev.AFTER_TOOL: "context replace stop",
    ev.TOOL_FAILURE: "context replace stop",
    ev.AGENT_STOP: "continue stop",
    ev.SUBAGENT_START: "context",
    ev.SUBAGENT_STOP: "continue",
    ev.BEFORE_MODEL: "rewrite stop",
    ev.AFTER_MODEL: "stop",
    ev.BEFORE_COMPACT: "deny",
}
REWRITE_KEYS = {ev.BEFORE_PROMPT: ("prompt", str), ev.BEFORE_MODEL: ("messages", list)}
_ANSWER_KEYS = {"decision", "reason", "message", "input", "prompt", "messages", "result", *EFFECTS[3:]}


def _tool(name: str, args: str) -> Tool:
    tool = Tool(name, name)
    tool.keys = {arg: arg for arg in args.split()}
    return tool


class Canonical(Wire):
    agent = "canonical"
    events = {name: On(name, can=_CAN.get(name, "")) for name in ev.EVENTS}
    tools = tuple(_tool(name, args) for name, args in _ARGS.items())
    keys = {field: field for field in ("session", "root", "cwd", "model", "transcript", "subagent", "subagent_type")}
    event_keys = {
        **{
            name: {"cause": "cause"} for name in (ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT)
        },
        **{name: {"result": "result", "exit_code": "exit_code"} for name in ev.RESULT_EVENTS},
        **{name: {"reply": "reply", "repeated": "repeated"} for name in ev.STOP_EVENTS},
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_MODEL: {"messages": "messages"},
        ev.AFTER_MODEL: {"reply": "reply"},
        ev.ERROR: {"text": "text"},
        ev.NOTIFICATION: {"cause": "cause", "text": "text"},
    }
    name_key = "event"
    matched_fields = dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT), "cause")
    project_variables = ("HOOKSHIFT_PROJECT_DIR",)
    plugin_variables = ("HOOKSHIFT_PACK_DIR",)

    def more_payload(self, event: Event) -> Json:
        if not event.calls:
            return {}
        call = event.calls[0]
        return {"tool": present(kind=call.kind, name=call.name, server=call.server, input=event.tool_input)}

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 2:
            return self.blocked(event, answer.stderr.strip())
        if answer.code:
            return crashed(answer)
        if not answer.stdout.strip():
            return Decision()
        data = json_object(answer.stdout)
        return (
            Decision(failure="printed something other than one JSON object") if data is None else self.said(event, data)
        )

    def blocked(self, event: Event, reason: str) -> Decision:
        if event.name in ev.STOP_EVENTS:
            return Decision(follow_up=reason or "A hook asked you to continue.")
        return Decision(context=reason) if event.name in ev.RESULT_EVENTS else Decision(DENY, reason=reason)

    def said(self, event: Event, data: Json) -> Decision:
        verdict = data.get("decision") or STRICTNESS[0]
        if verdict not in STRICTNESS:
            return Decision(DENY, failure=f"gave the unknown decision {verdict!r}")
        key, shape = REWRITE_KEYS.get(event.name, ("input", dict))
        unknown = sorted(set(data) - _ANSWER_KEYS)
        return Decision(
            verdict,
            reason=string(data, "reason"),
            context=string(data, "context"),
            message=string(data, "message"),
            rewrite=data[key] if isinstance(data.get(key), shape) else None,
            result=data["result"] if isinstance(data.get("result"), str) else None,
            stop=data.get("stop") is True,
            follow_up=string(data, "continue"),
            failure=f"gave the unknown key {unknown[0]!r}" if unknown and verdict != DENY else "",
        )


WIRES = {"": Canonical()}
