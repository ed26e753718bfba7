"""OpenCode's plugins. A callback changes its `output` in place, throws, or calls the client; the answer lists which."""

from __future__ import annotations

from ....bridge.clock import epoch_ms
from ....bridge.text.values import dig, listed, mapping, present, string, text_blocks, text_of
from ....bridge.wire.base import On
from ....bridge.wire.plugin_family import PluginWire, changed_result, result_text
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, DENY, PASS, Answer, Decision, lines
from .tools import QUESTION, TOOLS_1, WEB_SEARCH
from .wire_2 import IN_A_SUBAGENT, OpenCode2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json, Wire
    from ....canonical.event import Event

_ABORTED = "MessageAbortedError"
_NARROWER = {ev.SESSION_START: {"context"}, ev.SUBAGENT_START: {"context"}, ev.SUBAGENT_STOP: set()}
_SECOND = OpenCode2()
EVENTS_ONLY_IN_2 = ("session.context", "event.session.compaction.ended")


class OpenCode(PluginWire):
    agent = "opencode"
    events = {
        "chat.message": On(ev.BEFORE_PROMPT, also=(ev.SESSION_START, ev.SUBAGENT_START), can="deny rewrite context"),
        "tool.execute.before": On(ev.BEFORE_TOOL, can="deny rewrite context stop"),
        "tool.execute.after": On(ev.AFTER_TOOL, also=(ev.TOOL_FAILURE,), can="context replace stop"),
        "experimental.session.compacting": On(ev.BEFORE_COMPACT),
        "event.permission.asked": On(ev.PERMISSION, can="allow deny"),
        "event.session.created": On(ev.SESSION_START, reads="context", entry=False),
        "event.session.idle": On(ev.AGENT_STOP, also=(ev.SUBAGENT_STOP,), can="continue"),
        "event.session.error": On(ev.ERROR, ev.AGENT_CANCEL),
        "event.file.edited": On(ev.AFTER_TOOL, kinds=kind.CHANGE_KINDS, entry=False),
        "dispose": On(ev.SESSION_END),
    }
    tools = TOOLS_1
    cwd_is_root = True
    fixed_variables = {"OPENCODE": "1", "AGENT": "1"}
    marker_variables: tuple[str, ...] = ("OPENCODE_PID",)
    mcp_prefix = ""
    mcp_separator = "_"
    exit_is_success = True
    answers_with_variables = True

    def stated_root(self, payload: Json) -> str:
        worktree = string(payload, "worktree")
        return worktree if worktree not in ("", "/") else string(payload, "directory")

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        (event,) = super().parse_event(native, payload, root)
        if event.name != ev.BEFORE_PROMPT or dig(payload, "session", "messages") != 1:
            return [event]
        cause = "start" if dig(payload, "session", "created") else "resume"
        return [event.but(name=ev.SESSION_START, cause=cause, extra_firing=False), event]

    def refine(self, event: Event, payload: Json) -> None:
        given, output, session = (mapping(payload, key) for key in ("input", "output", "session"))
        told = mapping(payload, "event", "properties")
        own = string(given, "sessionID") or string(told, "sessionID") or string(session, "id")
        parent = string(session, "parentID") or string(told, "info", "parentID")
        event.session, event.subagent = (parent, own) if parent else (own, "")
        event.subagent_type = string(session, "agent") if parent else ""
        event.cause = "exit" if event.name == ev.SESSION_END else event.cause
        event.cwd = string(payload, "directory") or event.cwd
        event.model, event.reply = string(session, "model", "modelID"), string(session, "reply")
        if event.name in ev.TOOL_EVENTS:
            self._refine_tool(event, {**given, **output, **mapping(payload, "call")}, told)
        elif event.name == ev.BEFORE_PROMPT:
            parts = listed(output, "parts")
            event.prompt = _prompt(parts)
            event.extra_firing = bool(parts) and all(dig(part, "synthetic") for part in parts)
        elif event.name == ev.ERROR:
            event.name = ev.AGENT_CANCEL if string(told, "error", "name") == _ABORTED else ev.ERROR
            event.text, event.extra_firing = string(told, "error", "data", "message"), bool(parent)
        elif event.name == ev.SESSION_START:
            event.cause = "start"
        if parent:
            event.name = IN_A_SUBAGENT.get(event.name, event.name)

    def _refine_tool(self, event: Event, call: Json, told: Json) -> None:
        if "file" in told:
            call = {"tool": "write", "args": {"filePath": told["file"]}}
        event.tool_name = string(call, "tool") or string(told, "permission")
        event.tool_input = call.get("args", told.get("metadata"))
        event.call_id = string(call, "callID") or string(told, "tool", "callID")
        if event.name == ev.AFTER_TOOL:
            event.result = _result(call)
            code = dig(call, "metadata", "exit")
            event.exit_code = code if isinstance(code, int) else 0

    def effects(self, event: Event) -> frozenset[str]:
        return super().effects(event) & _NARROWER.get(event.name, super().effects(event))

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        answer = super().write_answer(event, decision)
        # All that OpenCode shows of a blocked prompt is a generic error.
        answer.stderr = lines(decision.message, decision.reason if event.name == ev.BEFORE_PROMPT else "")
        return answer

    def output(self, event: Event, decision: Decision) -> Json:
        if event.name == ev.PERMISSION:
            request = mapping(event.payload, "event", "properties")
            path = {"id": string(request, "sessionID"), "permissionID": string(request, "id")}
            body = {"response": "once" if decision.verdict == ALLOW else "reject"}
            return {} if decision.verdict == PASS else {"respond": {"path": path, "body": body}}
        refuses = decision.verdict == DENY or (decision.stop and event.name == ev.BEFORE_TOOL)
        answer = present(throw=(decision.reason or "Refused.") if refuses else None, abort=decision.stop or None)
        if event.native == "chat.message":
            changed = decision.rewrite is not None or decision.context
            return {**answer, "parts": _new_parts(event, decision)} if changed else answer
        if event.name in ev.RESULT_EVENTS:
            changed = decision.result is not None or decision.context
            return {**answer, "output": _new_output(event, decision)} if changed else answer
        if text := decision.follow_up or decision.context:
            answer["send"] = {"parts": [_synthetic(text)], "noReply": not decision.follow_up}
        return {**answer, **present(args=decision.rewrite)}

    def write_event(self, event: Event) -> Json:
        session = event.session
        if event.native.startswith("event."):
            properties = {"sessionID": session, **_properties(event)}
            bus_type = event.native.removeprefix("event.")
            return {"event": {"id": f"evt_{epoch_ms()}", "type": bus_type, "properties": properties}}
        if event.name == ev.BEFORE_PROMPT:
            message = {"id": f"msg_{epoch_ms()}", "role": "user", "sessionID": session, "agent": "build"}
            part = {"type": "text", "text": event.prompt, "sessionID": session, "messageID": message["id"]}
            return {"input": {"sessionID": session}, "output": {"message": message, "parts": [part]}}
        if event.name not in ev.TOOL_EVENTS:
            return {"input": {"sessionID": session}, "output": {"context": []}}
        call = {"tool": event.tool_name, "sessionID": session, "callID": event.call_id}
        if event.name == ev.BEFORE_TOOL:
            return {"input": call, "output": {"args": event.tool_input}}
        metadata = {"exit": event.exit_code} if event.calls[0].kind == kind.SHELL else {}
        output = {"title": event.tool_name, "output": event.result, "metadata": metadata}
        is_mcp = event.calls[0].kind == kind.MCP
        return {
            "input": {**call, "args": event.tool_input},
            "output": {"content": text_blocks(event.result)} if is_mcp else output,
        }

    def said(self, event: Event, data: Json) -> Decision:
        thrown, sent = data.get("throw"), text_of(dig(data, "send", "parts"))
        if event.native == "tool.execute.after":
            after = _result(data["output"]) if "output" in data else event.result
            decision = changed_result(event.result, after) if thrown is None else Decision(result=thrown)
        elif thrown is not None:
            blocks = event.name in (ev.BEFORE_TOOL, ev.BEFORE_PROMPT)
            decision = Decision(DENY, reason=thrown) if blocks else Decision(failure=f"threw: {thrown}")
        elif "respond" in data:
            decision = Decision(DENY if dig(data, "respond", "body", "response") == "reject" else ALLOW)
        elif "parts" in data:
            decision = _changed_prompt(event.prompt, data["parts"])
        else:
            decision = Decision(rewrite=data.get("args"))
        if event.name == ev.AGENT_STOP and not dig(data, "send", "noReply"):
            return decision.but(follow_up=sent)
        return decision.but(context=lines(decision.context, sent), stop=bool(data.get("abort")))


class EitherRelease(OpenCode):
    """One generated plugin serves OpenCode 1 and 2, and an entry has the name of its event in 1, if it has one."""

    events = {**OpenCode.events, **{native: OpenCode2.events[native] for native in EVENTS_ONLY_IN_2}}
    tools = (*TOOLS_1, WEB_SEARCH, QUESTION)

    def sender(self, native: str, payload: Json) -> tuple[Wire, str]:
        return (_SECOND, payload["hook"]) if "hook" in payload else (self, native)

    def effects(self, event: Event) -> frozenset[str]:
        """A conversion asks without a payload. It is told what either release can do, and caveats tell them apart."""
        in_2 = effects_on(_SECOND, event.name) if event.payload is None else frozenset()
        return super().effects(event) | in_2

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        if native in EVENTS_ONLY_IN_2:
            return _SECOND.parse_event(native, payload, root)
        return super().parse_event(native, payload, root)

    def output(self, event: Event, decision: Decision) -> Json:
        if event.native in EVENTS_ONLY_IN_2:
            return _SECOND.output(event, decision)
        return super().output(event, decision)

    def write_event(self, event: Event) -> Json:
        if event.native in EVENTS_ONLY_IN_2:
            return _SECOND.write_event(event)
        return super().write_event(event)

    def said(self, event: Event, data: Json) -> Decision:
        if event.native in EVENTS_ONLY_IN_2:
            return _SECOND.said(event, data)
        return super().said(event, data)


def effects_on(release: Wire, name: str) -> frozenset[str]:
    """What a release honours on a canonical event, through the first of its entries that reports it."""
    natives = [native for native, on in release.events.items() if on.entry and name in (*on.names, *on.also)]
    return release.effects(ev.Event(name, native=natives[0])) if natives else frozenset()


def _result(output: Json) -> str:
    """An MCP tool's result has `content` in place of `output`."""
    return text_of([block for block in listed(output, "content") if dig(block, "text")] or output.get("output"))


def _is_typed(part: Json) -> bool:
    return dig(part, "type") == "text" and not part.get("synthetic")


def _prompt(parts: list[Json]) -> str:
    return text_of([part for part in parts if _is_typed(part)])


def _changed_prompt(prompt: str, parts: list[Json]) -> Decision:
    """Parts beside the user's own are context; only a change to that one is a rewrite."""
    own = [part for part in parts if dig(part, "text") == prompt] or [part for part in parts if _is_typed(part)]
    added = [string(part, "text") for part in parts if part not in own]
    return Decision(rewrite=None if _prompt(own[:1]) == prompt else _prompt(own), context=lines(*added))


def _synthetic(text: str) -> Json:
    return {"type": "text", "text": text, "synthetic": True}


def _new_parts(event: Event, decision: Decision) -> list[Json]:
    parts = listed(event.payload, "output", "parts")
    message = mapping(event.payload, "output", "message")
    ids = {"sessionID": message.get("sessionID"), "messageID": message.get("id")}
    # Parts are sorted by id, and one without an id crashes the prompt.
    last_id = max((string(part, "id") for part in parts), default="prt_")
    if decision.rewrite is not None:
        typed = next((part for part in parts if _is_typed(part)), {"id": f"{last_id}g", **ids, "type": "text"})
        parts = [{**typed, "text": decision.rewrite}, *(part for part in parts if not _is_typed(part))]
    elif not parts:
        parts = [{"id": f"{last_id}g", **ids, "type": "text", "text": event.prompt}] if event.prompt else []
    return [*parts, {"id": f"{last_id}h", **ids, **_synthetic(decision.context)}] if decision.context else parts


def _new_output(event: Event, decision: Decision) -> Json:
    content = dig(event.payload, "output", "content")
    if not isinstance(content, list):
        return {"output": result_text(event, decision)}
    replaced = decision.result is not None
    return {
        "content": text_blocks(result_text(event, decision)) if replaced else content + text_blocks(decision.context)
    }


def _properties(event: Event) -> Json:
    if event.name == ev.SESSION_START:
        return {"info": {"id": event.session, "directory": event.cwd}}
    if event.name in (ev.ERROR, ev.AGENT_CANCEL):
        name = _ABORTED if event.name == ev.AGENT_CANCEL else "UnknownError"
        return {"error": {"name": name, "data": {"message": event.text}}}
    if not event.calls:
        return {}
    args = event.calls[0].args
    if event.name != ev.PERMISSION:
        return {"file": dig(args, "path")}
    return {
        "id": f"per_{epoch_ms()}",
        "permission": event.tool_name,
        "patterns": [dig(args, "command") or dig(args, "path") or "*"],
        "metadata": event.tool_input,
        "tool": {"callID": event.call_id},
    }


WIRES = {"": EitherRelease(), "2": _SECOND}
