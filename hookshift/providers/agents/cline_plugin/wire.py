"""Cline's SDK plugins. A payload is a hook's argument, and an answer is the value that it returns."""

from __future__ import annotations

from ....bridge.clock import epoch_ms, iso_now
from ....bridge.text.values import dig, listed, mapping, present, string, text_blocks, text_of
from ....bridge.wire.base import On
from ....bridge.wire.plugin_family import PluginWire
from ....canonical import event as ev
from ....canonical.decision import ALLOW, ASK, DENY, PASS, Decision
from ....canonical.event import Event
from ..cline.tools import SdkVocabulary, prompt_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json

_ENDINGS = {"completed": ev.AGENT_STOP, "aborted": ev.AGENT_CANCEL, "failed": ev.ERROR}
_USAGE = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_tokens": "cacheReadTokens",
    "cache_write_tokens": "cacheWriteTokens",
    "cost": "totalCost",
}
_NARROWER = {
    ev.SESSION_START: frozenset(("context", "stop")),
    ev.SUBAGENT_START: frozenset(("context",)),
    **dict.fromkeys((ev.AGENT_CANCEL, ev.ERROR, ev.SUBAGENT_STOP), frozenset[str]()),
}


class ClinePlugin(PluginWire, SdkVocabulary):
    agent = "cline-plugin"
    events = {
        "setup": On(ev.SESSION_START, entry=False),
        "beforeRun": On(ev.BEFORE_PROMPT, also=(ev.SESSION_START, ev.SUBAGENT_START), can="deny context stop"),
        "beforeModel": On(ev.BEFORE_MODEL, can="rewrite stop"),
        "afterModel": On(ev.AFTER_MODEL, can="stop"),
        "beforeTool": On(ev.BEFORE_TOOL, can="deny ask allow rewrite context stop"),
        "afterTool": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace stop"),
        "afterRun": On(*_ENDINGS.values(), also=(ev.SUBAGENT_STOP,), can="continue"),
        "onDispose": On(ev.SESSION_END),
        "onEvent.run-started": On(ev.BEFORE_PROMPT, entry=False),
        "onEvent.tool-started": On(ev.BEFORE_TOOL, entry=False),
        "onEvent.tool-finished": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, entry=False),
        "onEvent.run-finished": On(ev.AGENT_STOP, ev.AGENT_CANCEL, entry=False),
        "onEvent.run-failed": On(ev.ERROR, entry=False),
    }

    def stated_root(self, payload: Json) -> str:
        return string(payload, "setup", "workspaceInfo", "rootPath")

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        (event,) = super().parse_event(native, payload, root)
        if event.name != ev.BEFORE_PROMPT or not payload.get("first"):
            return [event]
        resumed = len(listed(payload, "snapshot", "messages")) > 1
        return [event.but(name=ev.SESSION_START, cause="resume" if resumed else "start"), event]

    def refine(self, event: Event, payload: Json) -> None:
        snapshot = mapping(payload, "snapshot")
        event.cause = "exit" if event.name == ev.SESSION_END else event.cause
        last = mapping(snapshot, "messages", -1)
        event.session = string(payload, "setup", "session", "sessionId") or string(snapshot, "conversationId")
        event.cwd = string(payload, "setup", "cwd") or event.cwd
        event.model = string(payload.get("assistantMessage", last), "modelInfo", "id")
        event.subagent = string(snapshot, "agentId") if snapshot.get("parentAgentId") else ""
        event.usage = {ours: dig(snapshot, "usage", theirs) or 0 for ours, theirs in _USAGE.items()}
        event.extra_firing = event.native == "setup"
        if event.name in ev.TOOL_EVENTS:
            self._refine_tool(event, payload)
        elif event.name == ev.BEFORE_PROMPT:
            event.prompt = prompt_in(_text(last))
            event.name = ev.SUBAGENT_START if event.subagent else event.name
        elif event.name == ev.BEFORE_MODEL:
            from ....bridge.wire.messages import flattened

            event.messages = flattened(listed(payload, "request", "messages"))
        elif event.name == ev.AFTER_MODEL:
            event.reply = _text(mapping(payload, "assistantMessage"))
        elif event.native == "afterRun":
            ending = _ENDINGS.get(string(payload, "result", "status"), ev.AGENT_STOP)
            event.name = ev.SUBAGENT_STOP if event.subagent else ending
            event.reply = string(payload, "result", "outputText")
            event.text = string(payload, "result", "error", "message") or string(snapshot, "lastError")

    def _refine_tool(self, event: Event, payload: Json) -> None:
        event.tool_name = string(payload, "toolCall", "toolName")
        event.call_id = string(payload, "toolCall", "toolCallId")
        # `toolCall.input` stays the original when an earlier plugin has rewritten the call.
        event.tool_input = payload.get("input", dig(payload, "toolCall", "input"))
        if event.name == ev.AFTER_TOOL:
            result = mapping(payload, "result") or mapping(payload, "message", "content", 0)
            event.duration_ms = payload.get("durationMs", 0)
            self.note_output(event, result.get("output"), failed=bool(result.get("isError")))

    def claims_made(self, event: Event) -> dict[str, str]:
        from ..cline.claims import given

        return given(event)

    def effects(self, event: Event) -> frozenset[str]:
        return super().effects(event) & _NARROWER.get(event.name, super().effects(event))

    def output(self, event: Event, decision: Decision) -> Json:
        denied = decision.verdict == DENY
        skip = denied and event.name == ev.BEFORE_TOOL
        answer = present(
            skip=skip or None,
            stop=decision.stop or (denied and not skip) or None,
            reason=decision.reason if denied or decision.stop else None,
            appendContext=decision.context,
            policy={"autoApprove": decision.verdict == ALLOW} if decision.verdict in (ALLOW, ASK) else None,
        )
        if decision.rewrite is not None and event.name == ev.BEFORE_MODEL:
            from ....bridge.wire.messages import rewritten

            answer["messages"] = rewritten(listed(event.payload, "request", "messages"), decision.rewrite)
        elif decision.rewrite is not None:
            answer["input"] = decision.rewrite
        if decision.result is not None:
            answer["result"] = {"output": decision.result, "isError": bool(dig(event.payload, "result", "isError"))}
        if decision.follow_up:
            answer["emit"] = {"name": "queue_message", "payload": {"prompt": decision.follow_up}}
        return answer

    def write_event(self, event: Event) -> Json:
        snapshot = _snapshot(event)
        payload: Json = {"snapshot": snapshot}
        if event.name in ev.TOOL_EVENTS:
            payload.update(self._tool_payload(event))
        elif event.name == ev.BEFORE_MODEL:
            from ....bridge.wire.messages import structured

            snapshot["messages"] = structured(event.messages)
            payload["request"] = {"systemPrompt": "", "messages": snapshot["messages"], "tools": [], "options": {}}
        elif event.name == ev.AFTER_MODEL:
            payload.update(assistantMessage=_message("assistant", text_blocks(event.reply)), finishReason="stop")
        elif event.name in _ENDINGS.values():
            error = {"error": {"name": "Error", "message": event.text}} if event.name == ev.ERROR else {}
            shared = {key: snapshot[key] for key in ("agentId", "runId", "status", "messages", "usage")}
            payload.update(error, result={**shared, "iterations": 1, "outputText": event.reply, **error})
        if event.native.startswith("onEvent."):
            payload.update(type=event.native.partition(".")[2], iteration=1)
        return payload

    def _tool_payload(self, event: Event) -> Json:
        named = {"toolCallId": event.call_id, "toolName": event.tool_name}
        payload = {
            "tool": {"name": event.tool_name, "description": "", "inputSchema": {"type": "object"}},
            "toolCall": {"type": "tool-call", **named, "input": event.tool_input},
            "input": event.tool_input,
        }
        if event.name == ev.BEFORE_TOOL:
            return payload
        result = {"output": self.output_of(event)}
        if event.native != "afterTool":
            return {**payload, "message": _message("tool", [{"type": "tool-result", **named, **result}])}
        now = iso_now()
        return {**payload, "result": result, "startedAt": now, "endedAt": now, "durationMs": event.duration_ms}

    def said(self, event: Event, data: Json) -> Decision:
        policy, stop = mapping(data, "policy"), bool(data.get("stop"))
        refused = event.name == ev.BEFORE_TOOL and (data.get("skip") or policy.get("enabled") is False)
        approval = policy.get("autoApprove")
        verdict = ASK if approval is False else ALLOW if approval is True else PASS
        decision = Decision(
            DENY if refused or stop else verdict,
            reason=string(data, "reason"),
            context=string(data, "appendContext"),
            stop=stop,
        )
        if event.name == ev.BEFORE_MODEL and isinstance(data.get("messages"), list):
            from ....bridge.wire.messages import flattened, structured

            messages = flattened(data["messages"])
            decision.rewrite = None if messages == flattened(structured(event.messages)) else list(messages)
        elif event.name == ev.BEFORE_TOOL:
            decision.rewrite = data.get("input")
        if "output" in mapping(data, "result"):
            text = text_of(data["result"]["output"])
            decision.result = None if text == event.result else text
        if string(data, "emit", "name") == "queue_message":
            decision.follow_up = string(data, "emit", "payload", "prompt")
        return decision


def _text(message: Json) -> str:
    return "\n".join(string(part, "text") for part in listed(message, "content") if dig(part, "type") == "text")


def _message(role: str, content: list[Json]) -> Json:
    now = epoch_ms()
    return {"id": f"msg_{now}", "role": role, "content": content, "createdAt": now}


def _snapshot(event: Event) -> Json:
    said = (
        ("user", event.prompt and f'<user_input mode="act">{event.prompt}</user_input>'),
        ("assistant", event.reply),
    )
    return present(
        agentId=event.subagent or f"agent_{event.session}",
        parentAgentId=event.subagent and f"agent_{event.session}",
        conversationId=event.session,
        runId=f"run_{event.session}",
        status=next((status for status, name in _ENDINGS.items() if name == event.name), "running"),
        iteration=0 if event.name == ev.BEFORE_PROMPT else 1,
        messages=[_message(role, text_blocks(text)) for role, text in said if text],
        pendingToolCalls=[event.call_id] if event.calls else [],
        usage={theirs: dig(event.usage, ours) or 0 for ours, theirs in _USAGE.items()},
    )


WIRES = {"": ClinePlugin()}
