from __future__ import annotations

from ....bridge.text.paths import relative
from ....bridge.text.values import dig, mapping, present
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, ReadOnly, TwoWay
from ....bridge.wire.base import Json, On
from ....bridge.wire.claude_family import BLOCK, HALT, NESTED_BLOCK, TOOL_KEYS, ClaudeFamily, blocking
from ....bridge.wire.tools import Tool, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event

_EDITOR = "str-replace-editor"
_MCP = "mcp:"
_CHANGE_TYPES = {kind.WRITE: "create", kind.EDIT: "edit", kind.DELETE: "delete"}


def _edit(number: str) -> Tool:
    return Tool(_EDITOR, kind.EDIT, path="path", old=f"old_str_{number}", new=f"new_str_{number}")


def _is_mcp(event: Event) -> bool:
    return any(call.kind == kind.MCP for call in event.calls)


class Augment(ClaudeFamily):
    agent = "augment"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context stop"),
        "SessionEnd": On(ev.SESSION_END),
        "PromptSubmit": On(ev.BEFORE_PROMPT),  # it is not awaited
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny rewrite stop"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context stop"),
        "Stop": On(ev.AGENT_STOP, can="continue stop"),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        Tool("launch-process", kind.SHELL, command="command"),
        Tool("write-process", kind.SHELL, variant="input", command="input_text"),
        Tool("setup-script", kind.SHELL, variant="task", command="script_content"),
        Tool("view", kind.READ, path="path"),
        Tool("save-file", kind.WRITE, path="path", content="file_content"),
        _edit("1"),
        Tool("remove-files", kind.DELETE, path="file_paths[]"),
        *patch_tools("apply_patch", "input"),
        Tool("grep-search", kind.SEARCH, pattern="query", path="directory_absolute_path"),
        Tool("codebase-retrieval", kind.SEARCH, variant="semantic", pattern="information_request"),
        Tool("web-fetch", kind.WEB_FETCH, url="url"),
        Tool("web-search", kind.WEB_SEARCH, unconfirmed=True, query="query"),
        # Its source holds a second set of tools.
        Tool("bash", kind.SHELL, command="command"),
        Tool("read", kind.READ, path="path"),
        Tool("write", kind.WRITE, path="path", content="content"),
        Tool("edit", kind.EDIT, path="path", old="edits[].oldText", new="edits[].newText"),
        Tool("grep", kind.SEARCH, pattern="pattern", path="path"),
    )
    keys = {"session": "conversation_id"}
    event_keys = {
        ev.BEFORE_PROMPT: {"prompt": "user_prompt"},
        ev.NOTIFICATION: {"cause": "notification_type", "text": "notification_message"},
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
    shell = "bash"
    may_read_bashrc = True
    project_variables = ("AUGMENT_PROJECT_DIR",)
    session_variables = ("AUGMENT_CONVERSATION_ID",)
    event_variables = {"AUGMENT_HOOK_EVENT": "native", "AUGMENT_TOOL_NAME": "tool_name"}
    reads_json_after_failure = False

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if dig(event.payload, "is_mcp_tool") is True or _is_mcp(event):
            name, _, server = event.tool_name.rpartition("_")
            return [kind.ToolCall(kind.MCP, event.tool_input, server=server, name=name)]
        numbers = [key.removeprefix("new_str_") for key in mapping(event.tool_input) if key.startswith("new_str_")]
        if event.tool_name == _EDITOR and numbers:
            return [call for number in numbers for call in _edit(number).parse_input(event.tool_input, event.cwd)]
        return super().parse_calls(event)

    def readings(self, call: kind.ToolCall) -> list[tuple[str, str]]:
        """The server comes last, and nothing says where its name begins."""
        parts = self.name_of(call).split("_")
        return [("_".join(parts[at:]), "_".join(parts[:at])) for at in reversed(range(1, len(parts)))]

    def path_base(self, event: Event) -> str:
        return event.root

    def name_of(self, call: kind.ToolCall) -> str:
        return f"{call.name}_{call.server}" if call.kind == kind.MCP else super().name_of(call)

    def more_payload(self, event: Event) -> Json:
        if not event.calls:
            return {}
        call = event.calls[0]
        more: Json = {"is_mcp_tool": call.kind == kind.MCP}
        if call.kind == kind.MCP:  # Augment sends this on request; without it a guard on a server would pass all
            names = {"mcpExecutedToolName": call.name, "mcpExecutedToolServerName": call.server}
            more["mcp_metadata"] = {"mcpDecision": "yes", **names}
        if event.name == ev.AFTER_TOOL:
            more["tool_output"] = event.result
        if event.name == ev.AFTER_TOOL and call.kind in _CHANGE_TYPES:
            path = relative(call.args.get("path", ""), event.root)
            texts = present(content=call.args.get("content", call.args.get("new")), oldContent=call.args.get("old"))
            more["file_changes"] = [{"path": path, "changeType": _CHANGE_TYPES[call.kind], **texts}]
        return more

    def subject(self, event: Event) -> str | None:
        return _MCP + event.tool_name if _is_mcp(event) else super().subject(event)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        if matcher not in ("", ".*") and matcher.startswith(_MCP) != subject.startswith(_MCP):
            return False
        return super().matches(matcher.removeprefix(_MCP), subject.removeprefix(_MCP), native)


WIRES = {"": Augment()}
