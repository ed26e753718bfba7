"""The dialect of hooks written for hookshift itself: the canonical model as JSON."""

from __future__ import annotations

from ....bridge.text.values import present
from ....bridge.wire.answers import EXIT_2, Keys, TwoWay
from ....bridge.wire.base import Json, On, Wire
from ....bridge.wire.claude_family import blocking
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import (
    ALLOW,
    ASK,
    DENY,
    EFFECTS,
    PASS,
    STRICTNESS,
    Decision,
)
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
_TEXT_KEYS = ("context", "result", "continue")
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
    answers = {
        EXIT_2: blocking(),
        **{Keys({"decision": verdict}, text="reason"): (TwoWay(verdict),) for verdict in (DENY, ASK, ALLOW)},
        Keys({"stop": True}, text="reason"): (TwoWay("stop"),),
        Keys(text="context"): (TwoWay("context"),),
        Keys(text="message"): (TwoWay("message"),),
        Keys(text="input"): (TwoWay("rewrite", *ev.TOOL_EVENTS),),
        Keys(text="prompt"): (TwoWay("rewrite", ev.BEFORE_PROMPT),),
        Keys(text="messages"): (TwoWay("rewrite", ev.BEFORE_MODEL),),
        Keys(text="result"): (TwoWay("replace"),),
        Keys(text="continue", needs_text=True): (TwoWay("continue"),),
    }
    only_json = True
    name_key = "event"
    matched_fields = dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT), "cause")
    is_agent = False
    project_variables = ("HOOKSHIFT_PROJECT_DIR",)
    plugin_variables = ("HOOKSHIFT_PACK_DIR",)

    def more_payload(self, event: Event) -> Json:
        if not event.calls:
            return {}
        call = event.calls[0]
        return {"tool": present(kind=call.kind, name=call.name, server=call.server, input=event.tool_input)}

    def decide_json(self, event: Event, data: Json) -> Decision:
        """A mistyped answer is reported, since it may be a guard's."""
        verdict = data.get("decision") or PASS
        if verdict not in STRICTNESS:
            return Decision(DENY, failure=f"gave the unknown decision {verdict!r}")
        # Any other value would be taken for a text.
        texts = {key: value if isinstance(value, str) else None for key, value in data.items() if key in _TEXT_KEYS}
        decision = super().decide_json(event, {**data, **texts})
        unknown = sorted(set(data) - _ANSWER_KEYS)
        return decision.but(failure=f"gave the unknown key {unknown[0]!r}") if unknown and verdict != DENY else decision


WIRES = {"": Canonical()}
