"""The protocol that Claude Code began and many agents follow: snake-case payloads, exit 2, `hookSpecificOutput`."""

from __future__ import annotations

from ...canonical import event as ev
from ...canonical.decision import ALLOW, ASK, DENY, PASS, Answer, Decision, lines
from ..text.values import json_object, mapping, present, string, text_of
from .base import GO_ON, Wire, crashed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...canonical.event import Event
    from .base import Json

OWN = "hookSpecificOutput"
TOOL_KEYS = {"tool_name": "tool_name", "tool_input": "tool_input"}
CALL_KEYS = {**TOOL_KEYS, "call_id": "tool_use_id"}
_STOP_KEYS = {"repeated": "stop_hook_active", "reply": "last_assistant_message"}


def without(data: Json, *keys: str) -> Json:
    """An answer less the keys that an agent ignores, at the top and in its nested part."""
    kept = {key: value for key, value in data.items() if key not in keys}
    return {**kept, OWN: {key: value for key, value in mapping(data, OWN).items() if key not in keys}}


class ClaudeFamily(Wire):
    keys = {
        "session": "session_id",
        "transcript": "transcript_path",
        "cwd": "cwd",
        "mode": "permission_mode",
        "model": "model",
        "subagent": "agent_id",
        "subagent_type": "agent_type",
    }
    event_keys = {
        ev.SESSION_START: {"cause": "source"},
        ev.SESSION_END: {"cause": "reason"},
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_TOOL: CALL_KEYS,
        ev.PERMISSION: TOOL_KEYS,
        ev.AFTER_TOOL: {**CALL_KEYS, "duration_ms": "duration_ms"},
        ev.TOOL_FAILURE: {**CALL_KEYS, "result": "error", "duration_ms": "duration_ms"},
        ev.AGENT_STOP: _STOP_KEYS,
        ev.SUBAGENT_STOP: _STOP_KEYS,
        ev.BEFORE_COMPACT: {"cause": "trigger"},
        ev.AFTER_COMPACT: {"cause": "trigger"},
        ev.NOTIFICATION: {"cause": "notification_type", "text": "message"},
        ev.ERROR: {"text": "error"},
    }
    causes = {"startup": "start", "other": "exit"}
    matched_fields = {
        **dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT), "cause"),
        **dict.fromkeys((ev.SUBAGENT_START, ev.SUBAGENT_STOP), "subagent_type"),
        ev.NOTIFICATION: "cause",
    }
    plain_context: tuple[str, ...] = (ev.SESSION_START, ev.BEFORE_PROMPT)  # where plain stdout is context
    block_replaces_result = False
    rewrite_key = "updatedInput"

    def more_payload(self, event: Event) -> Json:
        reports_result = self.events[event.native].names[0] == ev.AFTER_TOOL
        return {self.result_key: self.response(event)} if reports_result else {}

    def response(self, event: Event) -> Any:
        return event.result

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 2:
            return self.blocked(event, answer.stderr.strip())
        data = json_object(answer.stdout)
        return self.undecided(event, answer) if data is None else self.decide_json(event, data)

    def undecided(self, event: Event, answer: Answer) -> Decision:
        if answer.code:
            return crashed(answer)
        return Decision(context=answer.stdout.strip() if event.name in self.plain_context else "")

    def blocked(self, event: Event, reason: str) -> Decision:
        """What exit 2, or a `decision` that blocks, means on this event."""
        if event.name in ev.STOP_EVENTS:
            return Decision(follow_up=reason or GO_ON)
        if event.name in ev.RESULT_EVENTS:
            return Decision(result=reason) if self.block_replaces_result else Decision(context=reason)
        return Decision(DENY, reason=reason)

    def blocks(self, event: Event, data: Json) -> bool:
        return data.get("decision") == "block"

    def decide_json(self, event: Event, data: Json) -> Decision:
        own = mapping(data, OWN)
        decision = self.blocked(event, string(data, "reason")) if self.blocks(event, data) else Decision()
        if event.name == ev.PERMISSION:
            verdict, reason = string(own, "decision", "behavior"), string(own, "decision", "message")
            own = {**own, **mapping(own, "decision")}
            decision.stop = own.get("interrupt") is True
        else:
            verdict, reason = string(own, "permissionDecision"), string(own, "permissionDecisionReason")
        if event.name in ev.TOOL_EVENTS and verdict in (ALLOW, ASK, DENY) and decision.verdict != DENY:
            decision = decision.but(verdict=verdict, reason=reason)
        if event.name in ev.TOOL_EVENTS and isinstance(own.get(self.rewrite_key), dict):
            decision.rewrite = {**(mapping(event.tool_input) if self.merges_rewrites else {}), **own[self.rewrite_key]}
        decision.context = lines(decision.context, text_of(own.get("additionalContext")))
        decision.message = string(data, "systemMessage")
        if data.get("continue") is False:
            decision = self.halted(event, decision, string(data, "stopReason"))
        return decision

    def halted(self, event: Event, decision: Decision, reason: str) -> Decision:
        """What `continue: false` adds."""
        verdict = DENY if event.name == ev.BEFORE_PROMPT else decision.verdict
        return decision.but(verdict=verdict, stop=True, follow_up="", reason=decision.reason or reason)

    def output(self, event: Event, decision: Decision) -> Json:
        if event.name == ev.PERMISSION and decision.stop:
            decision = decision.but(verdict=DENY)  # only a denial can interrupt
        top: Json = present(systemMessage=decision.message)
        own = self.own_output(event, decision)
        if decision.follow_up or (decision.verdict == DENY and event.name not in ev.TOOL_EVENTS):
            top.update(decision="block", reason=decision.follow_up or decision.reason)
        if decision.result is not None and self.block_replaces_result:
            top.update(decision="block", reason=(decision.result.strip() and decision.result) or "(no output)")
        if decision.stop:
            top.update({"continue": False, "stopReason": decision.reason})
        return {**top, OWN: {"hookEventName": event.native, **own}} if own else top

    def own_output(self, event: Event, decision: Decision) -> Json:
        own = present(additionalContext=decision.context)
        rewrite = present(**{self.rewrite_key: decision.rewrite})
        if event.name == ev.PERMISSION and decision.verdict != PASS:
            details = {"message": decision.reason} if decision.verdict == DENY else rewrite
            own["decision"] = {"behavior": decision.verdict, **details, **present(interrupt=decision.stop or None)}
        elif event.name == ev.BEFORE_TOOL:
            if decision.verdict != PASS:
                own.update(present(permissionDecision=decision.verdict, permissionDecisionReason=decision.reason))
            own.update(rewrite)
        return own
