"""Pi's extensions. An answer holds what a handler returns, its change to the input, and its calls into Pi."""

from __future__ import annotations

import os

from ....bridge.text.values import dig, listed, mapping, present, put, string, text_blocks, text_of
from ....bridge.wire.base import On
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.plugin_family import PluginWire, changed_result, result_text
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ASK, DENY, Decision, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_CONTEXT_KEYS = {
    "session": "sessionManager.getSessionId()",
    "transcript": "sessionManager.getSessionFile()",
    "model": "model.id",
    "cwd": "cwd",
}
_CAUSES = {
    ev.SESSION_START: {"startup": "start", "new": "clear", "resume": "resume", "fork": "resume"},
    ev.SESSION_END: {"quit": "other", "new": "clear"},
    **dict.fromkeys((ev.BEFORE_COMPACT, ev.AFTER_COMPACT), {"threshold": "auto", "overflow": "auto"}),  # noqa: RUF024
}
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")


class PiTool(Tool):
    def call(self, given: Any, slots: dict[str, tuple[str | int, ...]], cwd: str) -> kind.ToolCall:
        """Reads a path as Pi's tools will, which is after the handlers have seen it."""
        if "path" in slots and string(given, "path"):
            path = given["path"].translate(_SPACES).removeprefix("@")
            if path.startswith("file://"):
                from urllib.parse import unquote, urlsplit

                path = unquote(urlsplit(path).path)
            given = put(given, ("path",), os.path.expanduser(path) if path[:2] in ("~", "~/") else path)
        return super().call(given, slots, cwd)


class Pi(PluginWire):
    agent = "pi"
    events = {
        "session_start": On(ev.SESSION_START, can="context"),
        "session_shutdown": On(ev.SESSION_END),
        "input": On(ev.BEFORE_PROMPT, can="deny rewrite context"),
        "tool_call": On(ev.BEFORE_TOOL, can="deny ask rewrite context stop"),
        "tool_result": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace stop"),
        "agent_before_settle": On(ev.AGENT_STOP, also=(ev.ERROR,), can="continue"),
        "agent_settled.aborted": On(ev.AGENT_CANCEL),
        "session_before_compact": On(ev.BEFORE_COMPACT, can="deny"),
        "session_compact": On(ev.AFTER_COMPACT),
        "before_agent_start": On(ev.BEFORE_PROMPT, reads="context", entry=False),
        "agent_start": On(ev.BEFORE_PROMPT, entry=False),
        "agent_end": On(ev.AGENT_STOP, reads="continue", entry=False),
        "agent_settled": On(ev.AGENT_STOP, entry=False),
    }
    tools = (
        Tool("bash", kind.SHELL, command="command", options=(Option(kind.TIMEOUT, "timeout", unit=1000),)),
        Tool("powershell", kind.SHELL, needs_windows=True, command="command"),
        PiTool("read", kind.READ, path="path", options=(Lines("offset", count="limit"),)),
        PiTool("write", kind.WRITE, path="path", content="content"),
        PiTool("edit", kind.EDIT, path="path", old="edits[].oldText", new="edits[].newText"),
        PiTool("grep", kind.SEARCH, pattern="pattern", path="path"),
        PiTool("find", kind.FIND, pattern="pattern", path="path"),
        PiTool("ls", kind.FIND, variant="list", path="path"),
    )
    fixed_variables = {"PI_CODING_AGENT": "true", "AI_AGENT": "pi"}
    shows_messages = True
    answers_with_variables = True

    def stated_root(self, payload: Json) -> str:
        return string(payload, "ctx", "cwd")

    def name_of(self, call: kind.ToolCall) -> str:
        return super().name_of(call).replace("-", "_") if call.kind == kind.MCP else super().name_of(call)

    def refine(self, event: Event, payload: Json) -> None:
        told = mapping(payload, "event")
        for field, key in _CONTEXT_KEYS.items():
            setattr(event, field, string(payload, "ctx", key) or getattr(event, field))
        reason = string(told, "reason")
        event.cause = _CAUSES.get(event.name, {}).get(reason, reason)
        event.extra_firing = reason == "reload"  # the session goes on
        event.prompt = string(told, "text") or string(told, "prompt")
        event.tool_name, event.call_id = string(told, "toolName"), string(told, "toolCallId")
        event.tool_input = told.get("input")
        last = mapping(told, "context", "llmMessages", -1) or mapping(told, "messages", -1)
        event.reply, event.text = _text(last.get("content")), string(last, "errorMessage")
        if told.get("outcome") == "error":
            event.name = ev.ERROR
        elif event.name == ev.AFTER_TOOL:
            event.result = _text(told.get("content"))
            event.name = ev.TOOL_FAILURE if told.get("isError") else ev.AFTER_TOOL
            code = dig(told, "structuredContent", "exit_code")
            event.exit_code = code if isinstance(code, int) and told.get("isError") else 0
            event.result = event.result.removesuffix(f"\n\nCommand exited with code {event.exit_code}")

    def effects(self, event: Event) -> frozenset[str]:
        return frozenset() if event.name == ev.ERROR else super().effects(event)

    def output(self, event: Event, decision: Decision) -> Json:
        blocked_prompt = event.name == ev.BEFORE_PROMPT and decision.verdict == DENY
        sends = decision.context and event.name not in ev.RESULT_EVENTS and not blocked_prompt
        return present(
            notify=lines(decision.message, decision.reason if blocked_prompt or decision.stop else ""),
            confirm=(decision.reason or "A hook asks for your approval.") if decision.verdict == ASK else None,
            input=decision.rewrite if event.name == ev.BEFORE_TOOL else None,
            send=_message(decision.context) if sends else None,
            abort=decision.stop or None,
            **{"return": self._returned(event, decision)},
        )

    def _returned(self, event: Event, decision: Decision) -> Json | None:
        told = mapping(event.payload, "event")
        if decision.verdict == DENY or (decision.stop and event.name == ev.BEFORE_TOOL):
            refusals: dict[str, Json] = {ev.BEFORE_PROMPT: {"action": "handled"}, ev.BEFORE_COMPACT: {"cancel": True}}
            return refusals.get(event.name, {"block": True, "reason": decision.reason})
        if event.name == ev.BEFORE_PROMPT and decision.rewrite is not None:
            return present(action="transform", images=told.get("images")) | {"text": decision.rewrite}
        if decision.follow_up:
            entry = {"type": "custom_message", **_message(decision.follow_up)}
            return {"entries": [*listed(told, "entries"), entry], "continue": True}
        if decision.result is not None:
            return {"content": text_blocks(result_text(event, decision))}
        if decision.context and event.name in ev.RESULT_EVENTS:
            content = [*told.get("content", text_blocks(event.result)), *text_blocks(decision.context)]
            return present(content=content, structuredContent=told.get("structuredContent"))
        return None

    def write_event(self, event: Event) -> Json:
        causes = _CAUSES.get(event.name, {})
        reply = {"role": "assistant", "content": text_blocks(event.reply), "stopReason": "stop"}
        call = {"toolName": event.tool_name, "toolCallId": event.call_id, "input": event.tool_input}
        outcome = {"content": text_blocks(event.result), "isError": event.name == ev.TOOL_FAILURE}
        if event.calls and event.calls[0].kind == kind.SHELL:
            outcome["structuredContent"] = {"output": event.result, "exit_code": event.exit_code}
        bodies: dict[str, Json] = {
            "input": {"text": event.prompt, "source": "interactive"},
            "before_agent_start": {"messageType": "user", "prompt": event.prompt, "systemPrompt": ""},
            "tool_call": call,
            "tool_result": {**call, **outcome},
            "agent_end": {"messages": [reply]},
            "agent_before_settle": {"outcome": "completed", "entries": [], "context": {"llmMessages": [reply]}},
            "agent_settled": {"aborted": event.name == ev.AGENT_CANCEL},
        }
        name = event.native.partition(".")[0]
        other = "quit" if event.name == ev.SESSION_END else event.cause
        reason = next((native for native, cause in causes.items() if cause == event.cause), other)
        return {
            "event": {"type": name, **bodies.get(name, present(reason=reason))},
            "ctx": {key: getattr(event, field) for field, key in _CONTEXT_KEYS.items()},
        }

    def fires(self, event: Event) -> bool:
        return event.cause != "compact" and super().fires(event)

    def said(self, event: Event, data: Json) -> Decision:
        value, sent = mapping(data, "return"), text_of(dig(data, "send", "content"))
        decision = Decision(rewrite=data.get("input"))
        thrown = data.get("throw")
        if thrown is not None and event.name == ev.BEFORE_TOOL:
            decision = Decision(DENY, reason=thrown)
        elif value.get("block") or value.get("cancel") or value.get("action") == "handled":
            decision = Decision(DENY, reason=string(value, "reason") or string(data, "notify"))
        elif "confirm" in data:
            decision = decision.but(verdict=ASK, reason=string(data, "confirm"))
        elif value.get("action") == "transform":
            decision.rewrite = string(value, "text")
        elif "content" in value:
            decision = changed_result(event.result, _text(value["content"]))
        elif value.get("continue"):
            decision.follow_up = text_of([dig(entry, "content") for entry in listed(value, "entries")])
        if event.name == ev.AGENT_STOP:
            decision.follow_up = lines(decision.follow_up, sent if data.get("turn") else "")
            sent = ""
        added = (text_of(dig(value, "message", "content")), string(value, "systemPrompt").strip())
        stop = bool(data.get("abort") or (value.get("block") and value.get("terminate")))
        return decision.but(
            verdict=DENY if stop and event.name == ev.BEFORE_TOOL else decision.verdict,
            context=lines(decision.context, sent, *added),
            message=string(data, "notify"),
            stop=stop,
            failure="" if thrown is None or decision.verdict == DENY else f"threw: {thrown}",
        )


def _text(content: Any) -> str:
    return text_of(
        [block for block in content if dig(block, "type") == "text"] if isinstance(content, list) else content
    )


def _message(text: str) -> Json:
    return {"customType": "hookshift", "content": text, "display": False}


WIRES = {"": Pi()}
