"""Windsurf's Cascade: the event is the tool, and the exit code is the whole answer."""

from __future__ import annotations

from ....bridge.text.values import mapping, string
from ....bridge.wire.answers import EXIT_2, TwoWay
from ....bridge.wire.base import Json, On, Wire
from ....bridge.wire.options import Option
from ....bridge.wire.rare_matchers import Ignored
from ....bridge.wire.tools import Tool, exact_mcp_call
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_ACTIONS = {
    "run_command": (kind.SHELL,),
    "read_code": (kind.READ,),
    "write_code": kind.CHANGE_KINDS,
    "mcp_tool_use": (kind.MCP,),
}


class Windsurf(Wire):
    agent = "windsurf"
    events = {
        **{f"pre_{action}": On(ev.BEFORE_TOOL, can="deny", kinds=kinds) for action, kinds in _ACTIONS.items()},
        **{f"post_{action}": On(ev.AFTER_TOOL, kinds=kinds) for action, kinds in _ACTIONS.items()},
        "pre_user_prompt": On(ev.BEFORE_PROMPT, can="deny"),
        "post_cascade_response": On(ev.AGENT_STOP),
        "post_cascade_response_with_transcript": On(ev.AGENT_STOP, entry=False),
    }
    tools = (
        Tool("run_command", kind.SHELL, command="command_line", options=(Option(kind.FOLDER, "cwd"),)),
        Tool("read_code", kind.READ, path="file_path"),
        Tool("write_code", kind.EDIT, path="file_path", old="edits[].old_string", new="edits[].new_string"),
        Tool("write_code", kind.WRITE, path="file_path", content="edits[].new_string"),
    )
    keys = {"session": "trajectory_id", "model": "model_name"}
    event_keys = {
        ev.BEFORE_PROMPT: {"prompt": "tool_info.user_prompt"},
        ev.AGENT_STOP: {"reply": "tool_info.response", "transcript": "tool_info.transcript_path"},
    }
    answers = {EXIT_2: (TwoWay("deny"),)}
    silence = ""
    matcher = Ignored()
    time_key = "timestamp"
    name_key = "agent_action_name"
    result_key = "tool_info.mcp_result"
    shell = "bash"
    windows_shell = "powershell"
    default_timeout = 600.0  # none is documented
    exit_is_success = True
    shows_messages = False

    def refine(self, event: Event, payload: Json) -> None:
        if event.name not in ev.TOOL_EVENTS:
            return
        info = mapping(payload, "tool_info")
        event.tool_name, event.tool_input = event.native.partition("_")[2], info
        event.cwd = string(info, "cwd") or event.cwd
        if event.tool_name == "mcp_tool_use":
            server, name = string(info, "mcp_server_name"), string(info, "mcp_tool_name")
            event.tool_input = info.get("mcp_tool_arguments")
            event.calls = (exact_mcp_call(server, name, event.tool_input),)

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        calls = super().parse_calls(event)
        is_new_file = len(calls) == 1 and calls[0].kind == kind.EDIT and calls[0].args.get("old") == ""
        return self.tools[-1].parse_input(event.tool_input, event.cwd) if is_new_file else calls

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        given = super().input_of(call, event)
        if call.kind in kind.CHANGE_KINDS:
            given["edits"] = [{"old_string": "", "new_string": "", **mapping(given, "edits", 0)}]
        return given

    def more_payload(self, event: Event) -> Json:
        more: Json = {"execution_id": ""}
        if not event.calls:
            return more
        call, info = event.calls[0], event.tool_input
        if call.kind == kind.MCP:
            result = {"mcp_result": event.result} if event.name in ev.RESULT_EVENTS else {}
            info = {
                "mcp_server_name": call.server,
                "mcp_tool_name": call.name,
                "mcp_tool_arguments": call.args,
                **result,
            }
        return {**more, "tool_info": {**info, "cwd": event.cwd} if call.kind == kind.SHELL else info}


WIRES = {"": Windsurf()}
