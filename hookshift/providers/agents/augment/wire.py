from __future__ import annotations

from ....bridge.text.paths import relative
from ....bridge.text.values import mapping, present, string
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, ReadOnly, TwoWay
from ....bridge.wire.base import Json, On
from ....bridge.wire.claude_family import BLOCK, HALT, NESTED_BLOCK, TOOL_KEYS, ClaudeFamily, blocking
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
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
    event_keys = {
        ev.BEFORE_TOOL: TOOL_KEYS,
        ev.AFTER_TOOL: TOOL_KEYS,
        ev.AGENT_STOP: {"prompt": "conversation.userPrompt", "reply": "conversation.agentTextResponse"},
    }
    fixed_keys = {ev.AGENT_STOP: {"agent_stop_cause": "end_turn"}}
    answers = {
        **ClaudeFamily.answers,
        EXIT_2: (ReadOnly("deny", ev.BEFORE_TOOL),),
        PLAIN_TEXT: (ReadOnly("context", ev.SESSION_START),),
        BLOCK: (ReadOnly("context", *ev.RESULT_EVENTS),),
        NESTED_BLOCK: (TwoWay("continue", ev.AGENT_STOP), *blocking()),
        HALT: (TwoWay("stop"), ReadOnly("deny", ev.BEFORE_TOOL)),
    }
    roots_key = "workspace_roots"
    result_key = "tool_output"
    error_key = "tool_error"
    matched_fields = {}
    project_variables = ("AUGMENT_PROJECT_DIR",)
    session_variables = ("AUGMENT_CONVERSATION_ID",)
    event_variables = {"AUGMENT_HOOK_EVENT": "native", "AUGMENT_TOOL_NAME": "tool_name"}
    reads_json_after_failure = False

    def refine(self, event: Event, payload: Json) -> None:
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

    def path_base(self, event: Event) -> str:
        return event.root

    def name_of(self, call: kind.ToolCall) -> str:
        return f"{call.name}_{call.server}" if call.kind == kind.MCP else super().name_of(call)

    def more_payload(self, event: Event) -> Json:
        if not event.calls:
            return {}
        call = event.calls[0]
        more = present(is_mcp_tool=call.kind == kind.MCP, mcp_server_name=call.server)
        if event.name == ev.AFTER_TOOL:
            more["tool_output"] = event.result
        if event.name == ev.AFTER_TOOL and call.kind in _CHANGE_TYPES:
            path = relative(call.args.get("path", ""), event.root)
            texts = present(content=call.args.get("content", call.args.get("new")), oldContent=call.args.get("old"))
            more["file_changes"] = [{"path": path, "changeType": _CHANGE_TYPES[call.kind], **texts}]
        return more

    def subject(self, event: Event) -> str | None:
        is_mcp = bool(event.calls) and event.calls[0].kind == kind.MCP
        return _MCP + event.tool_name if is_mcp else super().subject(event)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        if matcher.startswith(_MCP) and not subject.startswith(_MCP):
            return False
        return super().matches(matcher.removeprefix(_MCP), subject.removeprefix(_MCP), native)


WIRES = {"": Augment()}
