"""OpenCode 2's plugins. A hook changes its one `event` in place, throws, or calls the context.

The payload names the `hook` beside its `event`. The answer's `change` holds the event's new values, and `approval`
what is to become of the call's permission check. Its `throw`, `send` and `abort` are those of OpenCode 1.
"""

from __future__ import annotations

from ....bridge.text.values import dig, listed, mapping, present, string, text_blocks, text_of
from ....bridge.wire.base import On
from ....bridge.wire.plugin_family import PluginWire, result_text
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, PASS, REWRITE, Answer, Decision, lines
from .tools import TOOLS_2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_REQUESTS = ("permission.evaluate", "event.permission.asked")
IN_A_SUBAGENT = {ev.BEFORE_PROMPT: ev.SUBAGENT_START, ev.AGENT_STOP: ev.SUBAGENT_STOP}


class OpenCode2(PluginWire):
    agent = "opencode"
    events = {
        "session.prompt": On(ev.BEFORE_PROMPT, also=(ev.SESSION_START, ev.SUBAGENT_START), can="deny rewrite context"),
        "tool.execute.before": On(ev.BEFORE_TOOL, can="deny ask allow rewrite context stop"),
        "tool.execute.after": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace stop"),
        # It comes for every call, with what the user's rules say. The generated plugin passes on only an `ask`.
        "permission.evaluate": On(ev.BEFORE_TOOL, ev.PERMISSION, can="allow deny", reads="ask"),
        "shell.create.before": On(ev.BEFORE_TOOL, kinds=(kind.SHELL,), reads="deny rewrite", entry=False),
        "session.context": On(ev.BEFORE_MODEL, can="rewrite stop"),
        "session.compaction": On(ev.BEFORE_COMPACT),
        "event.session.compaction.ended": On(ev.AFTER_COMPACT),
        "session.experimental.idle": On(ev.AGENT_STOP, also=(ev.SUBAGENT_STOP,), can="continue"),
        "event.session.created": On(ev.SESSION_START, reads="context", entry=False),
        "event.permission.asked": On(ev.PERMISSION, reads="allow deny", entry=False),
        "event.session.execution.succeeded": On(ev.AGENT_STOP, reads="continue", entry=False),
        "event.session.execution.failed": On(ev.ERROR),
        "event.session.execution.interrupted": On(ev.AGENT_CANCEL),
        "dispose": On(ev.SESSION_END),
    }
    tools = TOOLS_2
    cwd_is_root = True
    mcp_prefix = ""
    mcp_separator = "_"
    answers_with_variables = True

    def stated_root(self, payload: Json) -> str:
        return string(payload, "location", "project", "directory") or string(payload, "location", "directory")

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        (event,) = super().parse_event(native, payload, root)
        cause = string(payload, "start")
        if event.name == ev.BEFORE_PROMPT and cause:
            return [event.but(name=ev.SESSION_START, cause=cause), event]
        return [event]

    def refine(self, event: Event, payload: Json) -> None:
        given, session = mapping(payload, "event"), mapping(payload, "session")
        own = string(session, "id") or string(given, "sessionID") or string(given, "data", "sessionID")
        parent = string(session, "parentID")
        event.session, event.subagent = (parent, own) if parent else (own, "")
        event.subagent_type = string(session, "agent") if parent else ""
        event.cwd = string(payload, "location", "directory") or event.cwd
        event.model, event.reply = string(session, "model", "id"), string(payload, "reply")
        event.prompt = string(given, "prompt", "text")
        if event.native in _REQUESTS:
            _refine_request(event, mapping(given, "data") or given, mapping(payload, "call"))
        elif event.native == "shell.create.before":
            event.tool_name, event.tool_input = "shell", {"command": given.get("command")}
        elif event.name in ev.TOOL_EVENTS:
            _refine_call(event, given)
        elif event.name == ev.BEFORE_MODEL:
            from ....bridge.wire.messages import flattened

            event.messages = flattened(listed(given, "messages"))
        elif event.name == ev.AFTER_COMPACT:
            event.cause = string(given, "data", "reason")
        elif event.name in (ev.ERROR, ev.AGENT_CANCEL):
            event.text, event.extra_firing = string(given, "data", "error", "message"), bool(parent)
        elif event.name in (ev.SESSION_START, ev.SESSION_END):
            event.cause = "start" if event.name == ev.SESSION_START else "exit"
        if parent:
            event.name = IN_A_SUBAGENT.get(event.name, event.name)

    def effects(self, event: Event) -> frozenset[str]:
        if event.name in (ev.SESSION_START, ev.SUBAGENT_START):
            return super().effects(event) & {"context"}
        # The code's own `fetch` is no tool call, so its address cannot be changed.
        is_fetch = dig(event.payload, "inCode") and event.tool_name == "webfetch"
        return super().effects(event) - {REWRITE} if is_fetch else super().effects(event)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        answer = super().write_answer(event, decision)
        answer.stderr = decision.message
        return answer

    def output(self, event: Event, decision: Decision) -> Json:
        if event.native == "permission.evaluate":
            change = present(effect=decision.verdict, message=decision.reason)
            return {} if decision.verdict == PASS else {"change": change}
        refuses = decision.verdict == DENY or (decision.stop and event.name in (ev.BEFORE_TOOL, ev.BEFORE_MODEL))
        answer = present(throw=(decision.reason or "Refused.") if refuses else None, abort=decision.stop or None)
        if decision.verdict in (ASK, ALLOW):
            answer["approval"] = present(effect=decision.verdict, message=decision.reason)
        # The result of a call from code goes to that code, and may never reach the model.
        if event.name in ev.RESULT_EVENTS and not dig(event.payload, "inCode"):
            changed = decision.result is not None or decision.context
            return {**answer, "change": _new_result(event, decision)} if changed else answer
        if text := decision.follow_up or decision.context:
            answer["send"] = {"parts": text_blocks(text), "noReply": not decision.follow_up}
        if decision.result is not None:
            answer["change"] = _new_result(event, Decision(result=decision.result))
        elif decision.rewrite is not None:
            answer["change"] = _rewritten(event, decision.rewrite)
        return answer

    def write_event(self, event: Event) -> Json:
        from .hosting_2 import event_for

        call = {"tool": event.tool_name, "input": event.tool_input} if event.native in _REQUESTS else None
        session = {"id": event.subagent, "parentID": event.session} if event.subagent else None
        return present(hook=event.native, event=event_for(event), call=call, session=session)

    def said(self, event: Event, data: Json) -> Decision:
        from .hosting_2 import decision_in

        return decision_in(event, data)


def _refine_request(event: Event, request: Json, call: Json) -> None:
    """A permission request names its call but not the arguments, so the generated plugin adds the call."""
    event.name = ev.BEFORE_TOOL if request.get("effect") == ALLOW else ev.PERMISSION
    event.tool_name = string(call, "tool") or string(request, "action")
    event.tool_input = call.get("input", dig(request, "metadata", "input"))
    event.call_id = string(request, "source", "id")


def _refine_call(event: Event, given: Json) -> None:
    event.tool_name, event.tool_input, event.call_id = string(given, "tool"), given.get("input"), string(given, "id")
    if given.get("status") == "error":
        error = mapping(given, "error")
        event.name, event.result = ev.TOOL_FAILURE, lines(string(error, "message"), string(error, "error", "message"))
        event.extra_firing = string(error, "error", "_tag").startswith("Permission.")  # the call never ran
    elif event.name == ev.AFTER_TOOL:
        code = dig(given, "result", "metadata", "exit")
        event.exit_code = code if isinstance(code, int) else 0
        notice = f"Exited with code {event.exit_code}"
        texts = [string(block, "text") for block in _blocks(given)]
        event.result = text_of([text for text in texts if text and text != notice])


def _rewritten(event: Event, new: Any) -> Json:
    if event.name == ev.BEFORE_MODEL:
        from ....bridge.wire.messages import rewritten

        messages = rewritten(listed(event.payload, "event", "messages"), new)
        return {"messages": [{"role": each["role"], "content": each["content"]} for each in messages]}
    return {"prompt": {"text": new}} if event.native == "session.prompt" else {"input": new}


def _blocks(given: Json) -> list[Json]:
    content = dig(given, "result", "content")
    return text_blocks(content) if isinstance(content, str) else listed(content)


def _new_result(event: Event, decision: Decision) -> Json:
    given, text = mapping(event.payload, "event"), result_text(event, decision)
    if given.get("status") == "error":
        return {"error": {"message": text}}
    if decision.result is None and _blocks(given):
        return {"result": {"content": _blocks(given) + text_blocks(decision.context)}}
    # Code is given the `output`, and the model the `content`.
    output = {"output": text} if dig(event.payload, "inCode") else {}
    return {"result": {"content": text_blocks(text), **output}}
