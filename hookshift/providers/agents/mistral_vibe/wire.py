from __future__ import annotations

from ....bridge.text.values import dig, mapping, string
from ....bridge.wire.answers import Keys, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.rare_matchers import GlobElseRegex
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Decision
from ....canonical.event import Event

OWN = "hook_specific_output"
_CALL_KEYS = {"tool_name": "tool_name", "call_id": "tool_call_id", "tool_input": "tool_input"}


class MistralVibe(Wire):
    agent = "mistral-vibe"
    events = {
        "pre_tool": On(ev.BEFORE_TOOL, can="deny rewrite"),
        "post_tool": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace"),
        "post_agent": On(ev.AGENT_STOP, can="continue"),
    }
    tools = (
        Tool(
            "file_system.bash",
            kind.SHELL,
            aliases="bash",
            command="command",
            options=(Option(kind.TIMEOUT, "timeout", unit=1000),),
        ),
        Tool("process.start", kind.SHELL, variant="background", aliases="process_start", command="command"),
        Tool("process.write", kind.SHELL, variant="input", aliases="process_write", command="text"),
        Tool(
            "file_system.read_file",
            kind.READ,
            aliases="read_file",
            path="file_path path",
            options=(Lines("offset", count="limit", start=0),),
        ),
        Tool("file_system.write_file", kind.WRITE, aliases="write_file", path="file_path path", content="content"),
        Tool(
            "file_system.search_replace",
            kind.EDIT,
            aliases="edit search_replace",
            path="file_path",
            old="old_string",
            new="new_string",
            fixed={"replace_all": False},
            options=(Option(kind.EVERY_MATCH, "replace_all"),),
        ),
        Tool("vibe.todo", kind.OTHER, variant="todo", text="todos[].content", status="todos[].status"),
        Tool("skill.read", kind.OTHER, variant="skill", skill="name"),
    )
    keys = {"session": "session_id", "transcript": "transcript_path", "cwd": "cwd"}
    event_keys = {
        ev.BEFORE_TOOL: _CALL_KEYS,
        ev.AFTER_TOOL: {**_CALL_KEYS, "result": "tool_output_text", "duration_ms": "duration_ms"},
    }
    neutral_keys = (Neutral(ev.EVENTS, transcript_path=""),)
    answers = {
        Keys(text="system_message"): (TwoWay("message"),),
        Keys(text=f"{OWN}.tool_input", needs_text=True): (TwoWay("rewrite"),),
        Keys(text=f"{OWN}.additional_context"): (TwoWay("context"),),
        Keys({"decision": "deny"}, text="reason"): (TwoWay("deny"), TwoWay("replace"), TwoWay("continue")),
    }
    only_json = True
    output_wait = UNTIL_TIMEOUT
    matcher = GlobElseRegex("re:")
    mcp_prefix = "mcp_"
    mcp_separator = "."
    marker_variables = ("VIBE_APP_SERVER_BIN",)
    loop_limit = 3
    shows_messages = False  # `system_message` shows in the terminal interface alone

    def refine(self, event: Event, payload: Json) -> None:
        event.extra_firing = event.name == ev.AGENT_STOP and bool(payload.get("parent_session_id"))
        output = mapping(payload, "tool_output")
        if event.tool_name == "file_system.bash" and isinstance(output.get("returncode"), int):
            event.result, event.exit_code = string(output, "stdout") + string(output, "stderr"), output["returncode"]
        elif event.tool_name == "file_system.read_file" and "content" in output:
            event.result = string(output, "content")
        if payload.get("tool_status", "success") != "success":
            event.name = ev.TOOL_FAILURE

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.tool_name == "process.write" and mapping(event.tool_input).keys() == {"processId", "control"}:
            return [kind.ToolCall(kind.OTHER, event.tool_input, name=event.tool_name)]  # keys such as ctrl_c: no text
        return super().parse_calls(event)

    def name_of(self, call: kind.ToolCall) -> str:
        name = super().name_of(call)
        return name.replace("-", "_") if call.kind == kind.MCP else name

    def more_payload(self, event: Event) -> Json:
        more: Json = {"parent_session_id": None}
        if event.name not in ev.RESULT_EVENTS:
            return more
        call, failed = event.calls[0], event.name == ev.TOOL_FAILURE and not event.exit_code
        outputs = {
            kind.SHELL: {"returncode": event.exit_code, "stdout": event.result, "stderr": ""},
            kind.READ: {"content": event.result, "path": dig(call.args, "path")},
            kind.WRITE: {"path": dig(call.args, "path")},
            kind.EDIT: {"file": dig(call.args, "path")},
        }
        more.update(tool_status="failure" if failed else "success", tool_error=event.result if failed else None)
        return {**more, "tool_output": None if failed else outputs.get(call.kind)}

    def names_with_aliases(self, name: str) -> list[str]:
        return [*super().names_with_aliases(name), name.replace(".", "_"), name.rpartition(".")[2]]

    def decide_json(self, event: Event, data: Json) -> Decision:
        if data.get("decision", "allow") not in ("allow", "deny"):
            return Decision(failure=f"gave the decision {data['decision']!r}, which Vibe does not know")
        return super().decide_json(event, data)


WIRES = {"": MistralVibe()}
