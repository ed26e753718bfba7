"""What a plugin for OpenCode 2 is shown in the plugin host, and what its doings there mean."""

from __future__ import annotations

from ....bridge.clock import epoch_ms
from ....bridge.text import shell
from ....bridge.text.paths import relative
from ....bridge.text.values import dig, mapping, string, text_blocks, text_of
from ....bridge.wire.messages import flattened, structured
from ....bridge.wire.plugin_family import changed_result
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, PASS, Decision, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_AGENT = "build"
_SHELL_TIMEOUT = 120_000
_RESOURCES = {
    kind.SEARCH: "pattern",
    kind.FIND: "pattern",
    kind.WEB_FETCH: "url",
    kind.WEB_SEARCH: "query",
    kind.AGENT: "type",
}


def event_for(event: Event) -> Json:
    session, message = {"sessionID": event.session}, {"messageID": f"msg_{epoch_ms()}"}
    if event.native.startswith("event."):
        head = {"id": f"evt_{epoch_ms()}", "created": epoch_ms(), "type": event.native.removeprefix("event.")}
        return {**head, "location": {"directory": event.root}, "data": {**session, **_news(event)}}
    if event.native == "session.prompt":
        return {**session, **message, "prompt": {"text": event.prompt, "files": []}, "delivery": "steer"}
    if event.native == "session.experimental.idle":
        return {**session, "background": []}
    if event.native in ("session.context", "session.compaction"):
        messages = [{"role": each["role"], "content": each["content"]} for each in structured(event.messages)]
        return {**session, "agent": _AGENT, "system": [], "messages": messages, "options": {}, "tools": {}}
    if event.native == "permission.evaluate":
        return {**session, "agent": _AGENT, **_request(event), "effect": _standing_effect(event)}
    if event.native == "shell.create.before":
        call = event.calls[0]
        place = {"cwd": call.options.get(kind.FOLDER, event.cwd), "shell": "/bin/sh", "env": {}}
        return {"command": dig(call.args, "command"), "timeout": _SHELL_TIMEOUT, **place}
    if event.name not in ev.TOOL_EVENTS:
        return session
    called = {"tool": event.tool_name, **session, "agent": _AGENT, **message, "id": event.call_id}
    return {**called, "input": event.tool_input, **(_ending(event) if event.name in ev.RESULT_EVENTS else {})}


def _standing_effect(event: Event) -> str:
    """The other agent's rules are not known, until it asks for an approval."""
    return ASK if event.name == ev.PERMISSION else ALLOW


def _news(event: Event) -> Json:
    if event.name == ev.PERMISSION:
        return {"id": f"per_{epoch_ms()}", **_request(event)}
    if event.name == ev.ERROR:
        return {"error": {"type": "unknown", "message": event.text}}
    if event.name == ev.SESSION_START:
        return {"location": {"directory": event.cwd}}
    return {"reason": "user"} if event.name == ev.AGENT_CANCEL else {}


def _request(event: Event) -> Json:
    call, source = event.calls[0], {"type": "tool", "messageID": f"msg_{epoch_ms()}", "id": event.call_id}
    request = {"action": "edit" if call.kind in kind.CHANGE_KINDS else event.tool_name, "source": source}
    if call.kind == kind.SHELL:
        return {**request, "resources": _commands_in(string(call.args, "command"))}
    if call.kind in kind.FILE_KINDS:
        return {**request, "resources": [relative(string(call.args, "path"), event.root)]}
    if call.kind in _RESOURCES:
        return {**request, "resources": [string(call.args, _RESOURCES[call.kind]) or "*"]}
    return {**request, "resources": ["*"], "metadata": {"input": event.tool_input}}


def _commands_in(line: str) -> list[str]:
    """OpenCode judges each command of a line by itself, without the keywords before it."""
    script = shell.parse(line)
    if not script.is_sure:
        return [line, *shell.rough_parts(line)]
    started = [each for each in script.commands if each.words]
    return [each.text[max(0, each.text.find(_first_word(each))) :] for each in started] or [line]


def _first_word(command: shell.Command) -> str:
    return (command.assignments or command.words)[0].written


def _ending(event: Event) -> Json:
    if event.name == ev.TOOL_FAILURE and not event.exit_code:
        return {"status": "error", "error": {"_tag": "Tool.Error", "message": event.result}}
    result: Json = {"output": event.result, "content": text_blocks(event.result)}
    if event.calls[0].kind == kind.SHELL:
        metadata = {"status": "completed", "truncated": False, "exit": event.exit_code}
        result |= {"output": {**metadata, "output": event.result}, "metadata": metadata}
    return {"status": "completed", "result": result}


def decision_in(event: Event, data: Json) -> Decision:
    thrown, sent = data.get("throw"), text_of(dig(data, "send", "parts"))
    if event.native == "tool.execute.after":
        decision = _of_result(event, mapping(data, "change")) if thrown is None else Decision(result=thrown)
    elif thrown is None:
        decision = _of_change(event, mapping(data, "change"), mapping(data, "approval"))
    elif event.name == ev.BEFORE_MODEL:
        return Decision(stop=True, reason=thrown)
    elif event.name in ev.GUARD_EVENTS and not event.native.startswith("event."):
        decision = Decision(DENY, reason=thrown)
    else:
        decision = Decision(failure=f"threw: {thrown}")
    if event.name == ev.AGENT_STOP and not dig(data, "send", "noReply"):
        return decision.but(follow_up=sent)
    return decision.but(context=lines(decision.context, sent), stop=bool(data.get("abort")))


def _of_result(event: Event, change: Json) -> Decision:
    after = dig(change, "error", "message") if "error" in change else dig(change, "result", "content")
    if after is None and event.calls and event.calls[0].kind == kind.MCP:
        after = dig(change, "result", "output")
    return Decision() if after is None else changed_result(event.result, text_of(after))


def _of_change(event: Event, change: Json, approval: Json) -> Decision:
    if "tool" in change:
        return Decision(DENY, reason="hookshift: a plugin chose another tool for this call, so it was refused.")
    if event.native == "session.prompt":
        text = dig(change, "prompt", "text")
        added = changed_result(event.prompt, text) if isinstance(text, str) else Decision()
        return Decision(rewrite=added.result, context=added.context)
    if event.name == ev.BEFORE_MODEL:
        return Decision(rewrite=list(flattened(change["messages"])) if "messages" in change else None)
    if event.native == "shell.create.before":
        new = {"command": change.get("command"), "workdir": change.get("cwd")}
        new = {key: value for key, value in new.items() if value is not None}
        return Decision(rewrite={**event.tool_input, **new} if new else None)
    verdict = change if event.native == "permission.evaluate" else approval
    effect = verdict["effect"] if verdict.get("effect") in (ALLOW, ASK, DENY) else PASS
    return Decision(effect, reason=string(verdict, "message"), rewrite=change.get("input"))
