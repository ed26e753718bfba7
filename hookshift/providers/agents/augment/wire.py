from __future__ import annotations

from ....bridge.text.paths import slashed
from ....bridge.text.values import json_object, mapping, present, string
from ....bridge.wire.base import On, crashed
from ....bridge.wire.claude_family import OWN, TOOL_KEYS, ClaudeFamily
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_EDITOR = "str-replace-editor"
_MCP = "mcp:"
_CHANGE_TYPES = {kind.WRITE: "create", kind.EDIT: "edit", kind.DELETE: "delete"}


def _edit(number: str) -> Tool:
    return Tool(_EDITOR, kind.EDIT, path="path", old=f"old_str_{number}", new=f"new_str_{number}")


class Augment(ClaudeFamily):
    agent = "augment"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context stop"),
        "SessionEnd": On(ev.SESSION_END),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny stop", reads="rewrite"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context stop"),
        "Stop": On(ev.AGENT_STOP, can="continue stop"),
    }
    tools = (
        Tool("launch-process", kind.SHELL, command="command"),
        Tool("view", kind.READ, unconfirmed=True, path="path"),
        Tool("save-file", kind.WRITE, unconfirmed=True, path="path", content="file_content content"),
        _edit("1"),
        Tool("remove-files", kind.DELETE, unconfirmed=True, path="file_paths[]"),
        Tool("codebase-retrieval", kind.SEARCH, unconfirmed=True, pattern="information_request"),
        Tool("web-fetch", kind.WEB_FETCH, unconfirmed=True, url="url"),
        Tool("web-search", kind.WEB_SEARCH, unconfirmed=True, query="query"),
    )
    keys = {"session": "conversation_id"}
    event_keys = {ev.BEFORE_TOOL: TOOL_KEYS, ev.AFTER_TOOL: TOOL_KEYS}
    result_key = "tool_output"
    matched_fields = {}
    project_variables = ("AUGMENT_PROJECT_DIR",)
    session_variables = ("AUGMENT_CONVERSATION_ID",)
    plain_context = (ev.SESSION_START,)

    def stated_root(self, payload: Json) -> str:
        return slashed(string(payload, "workspace_roots", 0))

    def refine(self, event: Event, payload: Json) -> None:
        event.cwd = self.stated_root(payload) or event.cwd
        event.cause = "start" if event.name == ev.SESSION_START else ""
        event.reply = string(payload, "conversation", "agentTextResponse")
        if string(payload, "tool_error"):
            event.name, event.result = ev.TOOL_FAILURE, payload["tool_error"]
        if payload.get("is_mcp_tool") is True:
            server = string(payload, "mcp_server_name") or event.tool_name.rpartition("_")[2]
            name = event.tool_name.removesuffix(f"_{server}")
            event.calls = (kind.ToolCall(kind.MCP, event.tool_input, server=server, name=name),)

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.calls and event.calls[0].kind == kind.MCP:
            return [kind.ToolCall(kind.MCP, event.tool_input, server=event.calls[0].server, name=event.calls[0].name)]
        numbers = [key[8:] for key in mapping(event.tool_input) if key.startswith("new_str_")]
        if event.tool_name == _EDITOR and numbers:
            return [call for number in numbers for call in _edit(number).parse_input(event.tool_input, event.cwd)]
        return super().parse_calls(event)

    def output(self, event: Event, decision: Decision) -> Json:
        output = super().output(event, decision.but(follow_up=""))
        continuing = {"hookEventName": event.native, "decision": "block", "reason": decision.follow_up}
        return {**output, OWN: continuing} if decision.follow_up else output

    def path_base(self, event: Event) -> str:
        return event.root

    def name_of(self, call: kind.ToolCall) -> str:
        return f"{call.name}_{call.server}" if call.kind == kind.MCP else super().name_of(call)

    def more_payload(self, event: Event) -> Json:
        more: Json = {"workspace_roots": [event.root]}
        if event.name == ev.AGENT_STOP:
            more.update(
                agent_stop_cause="end_turn", conversation={"userPrompt": event.prompt, "agentTextResponse": event.reply}
            )
        if not event.calls:
            return more
        call = event.calls[0]
        more.update(present(is_mcp_tool=call.kind == kind.MCP, mcp_server_name=call.server))
        if event.name == ev.TOOL_FAILURE:
            more["tool_error"] = event.result
        elif event.name == ev.AFTER_TOOL:
            more["tool_output"] = event.result
            if call.kind in _CHANGE_TYPES:
                more["file_changes"] = [_change(call, event.root)]
        return more

    def environment(self, event: Event) -> dict[str, str]:
        return super().environment(event) | present(AUGMENT_HOOK_EVENT=event.native, AUGMENT_TOOL_NAME=event.tool_name)

    def subject(self, event: Event) -> str | None:
        is_mcp = bool(event.calls) and event.calls[0].kind == kind.MCP
        return _MCP + event.tool_name if is_mcp else super().subject(event)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        if matcher.startswith(_MCP) and not subject.startswith(_MCP):
            return False
        return super().matches(matcher.removeprefix(_MCP), subject.removeprefix(_MCP), native)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 2 and event.name != ev.BEFORE_TOOL:
            return crashed(answer)
        if answer.code not in (0, 2) and json_object(answer.stdout) is not None:
            return crashed(answer)
        return super().decide(event, answer)

    def decide_json(self, event: Event, data: Json) -> Decision:
        own = mapping(data, OWN)
        source = (
            own if event.name == ev.AGENT_STOP or "decision" in own else data if event.name in ev.RESULT_EVENTS else {}
        )
        return super().decide_json(event, {**data, "decision": source.get("decision"), "reason": source.get("reason")})

    def halted(self, event: Event, decision: Decision, reason: str) -> Decision:
        halted = super().halted(event, decision, reason)
        return halted.but(verdict=DENY) if event.name == ev.BEFORE_TOOL else halted


def _change(call: kind.ToolCall, root: str) -> Json:
    from ....bridge.text.paths import relative

    texts = present(content=call.args.get("content", call.args.get("new")), oldContent=call.args.get("old"))
    return {"path": relative(call.args.get("path", ""), root), "changeType": _CHANGE_TYPES[call.kind], **texts}


WIRES = {"": Augment()}
