from __future__ import annotations

from ....bridge.text.values import json_object, listed, mapping, string, text_of
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.claude_family import AGENT, TOOL_KEYS, watched
from ....bridge.wire.options import LinePair, Option
from ....bridge.wire.rare_matchers import SlashedRegex
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Answer, Decision
from ....canonical.event import Event
from ....canonical.tool import ToolCall

_GATES = (ev.BEFORE_TOOL, ev.BEFORE_PROMPT)
_BLOCKS = (ReadOnly("deny", *_GATES), ReadOnly("continue", ev.AGENT_STOP))
_MCP_ACTION = "MCPToolAction"
_NO_TEXT = {"command": ("", "C-c", "C-d", "C-z")}  # as input to a running command, these wait for it or interrupt it
_TIMEOUT = (Option(kind.TIMEOUT, "timeout", unit=1000),)
_LINES = (LinePair("view_range"),)
_TERMINAL = {"is_input": False, "timeout": None, "reset": False, "kind": "TerminalAction"}
_EDITOR = {
    **dict.fromkeys(("file_text", "old_str", "new_str", "insert_line", "view_range")),
    "kind": "FileEditorAction",
}
_REPLACING = {**_EDITOR, "command": "str_replace"}
_TASK = {
    "description": None,
    "subagent_type": "general-purpose",
    "resume": None,
    "max_turns": None,
    "kind": "TaskAction",
}


def outcome_of(observation: Json) -> tuple[str, bool, int]:
    """A call's result, whether it failed, and its exit code."""
    blocks, code = listed(observation, "content"), observation.get("exit_code")
    if observation.get("kind") == "MCPToolObservation" and len(blocks) > 1:
        blocks = blocks[1:]  # the first says that the tool ran
    has_exited = isinstance(code, int) and code >= 0
    return text_of(blocks), bool(observation.get("is_error")), observation["exit_code"] if has_exited else 0


class OpenHands(Wire):
    agent = "openhands"
    events = {
        **watched("SessionStart SessionEnd"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE),
        "Stop": On(ev.AGENT_STOP, can="continue"),
    }
    tools = (
        Tool("terminal", kind.SHELL, command="command", fixed=_TERMINAL, options=_TIMEOUT),
        Tool(
            "terminal",
            kind.SHELL,
            variant="input",
            when={"is_input": True},
            idle=_NO_TEXT,
            command="command",
            fixed=_TERMINAL,
        ),
        Tool("file_editor", kind.READ, when={"command": "view"}, path="path", fixed=_EDITOR, options=_LINES),
        Tool("file_editor", kind.WRITE, when={"command": "create"}, path="path", content="file_text", fixed=_EDITOR),
        # `insert` and `undo_edit` are edits too.
        Tool("file_editor", kind.EDIT, path="path", old="old_str", new="new_str", fixed=_REPLACING),
        AGENT.but(name="task", aliases=(), fixed=_TASK),
        Tool("task_tracker", kind.OTHER, variant="todo", text="task_list[].title", status="task_list[].status"),
        Tool("invoke_skill", kind.OTHER, variant="skill", skill="name"),
        *other_tools("think finish"),
    )
    name_key = "event_type"
    keys = {"session": "session_id", "cwd": "working_dir"}
    event_keys = {ev.BEFORE_PROMPT: {"prompt": "message"}, ev.BEFORE_TOOL: TOOL_KEYS, ev.AFTER_TOOL: TOOL_KEYS}
    fixed_keys = {ev.AGENT_STOP: {"metadata": {"reason": "agent_finished"}}}
    neutral_keys = (Neutral(ev.EVENTS, tool_name=None, tool_input=None, tool_response=None, message=None, metadata={}),)
    answers = {
        EXIT_2: (TwoWay("deny", *_GATES), TwoWay("continue", ev.AGENT_STOP)),
        Keys({"decision": "deny"}, text="reason"): _BLOCKS,
        Keys({"continue": False}, text="reason"): _BLOCKS,  # it blocks what is under way, even a stop
        Keys(text="additionalContext"): (TwoWay("context", ev.BEFORE_PROMPT),),
    }
    matcher = SlashedRegex()
    mcp_prefix = ""
    mcp_separator = "_"
    mcp_omits_lone_server = True
    cwd_is_root = True
    windows_shell = "cmd"
    project_variables = ("OPENHANDS_PROJECT_DIR",)
    session_variables = ("OPENHANDS_SESSION_ID",)
    event_variables = {"OPENHANDS_EVENT_TYPE": "native", "OPENHANDS_TOOL_NAME": "tool_name"}
    output_wait = UNTIL_TIMEOUT
    shows_messages = False

    def refine(self, event: Event, payload: Json) -> None:
        if event.name == ev.AFTER_TOOL:
            event.result, failed, event.exit_code = outcome_of(mapping(payload, "tool_response"))
            event.name = ev.TOOL_FAILURE if failed else event.name

    def parse_calls(self, event: Event) -> list[ToolCall]:
        name, given = event.tool_name, event.tool_input
        is_listed = self.tool_named(name) is not None
        # A name from a matcher has no input. With capitals it is most likely another agent's tool, such as `Bash`.
        if string(given, "kind") == _MCP_ACTION or (given is None and not is_listed and name.islower()):
            from .state import mcp_call

            return [mcp_call(name, mapping(given, "data"))]
        return super().parse_calls(event) if is_listed else [ToolCall(kind.OTHER, given, name=name)]

    def input_of(self, call: ToolCall, event: Event) -> object:
        return {"data": call.args, "kind": _MCP_ACTION} if call.kind == kind.MCP else super().input_of(call, event)

    def more_payload(self, event: Event) -> Json:
        if event.name not in ev.RESULT_EVENTS:
            return {}
        call, action = event.calls[0], mapping(event.tool_input)
        texts = [f"[Tool '{event.tool_name}' executed.]", event.result] if call.kind == kind.MCP else [event.result]
        response = {
            "content": [{"cache_prompt": False, "type": "text", "text": text} for text in texts],
            "is_error": event.name == ev.TOOL_FAILURE and not event.exit_code,
            "kind": string(action, "kind").replace("Action", "Observation"),
        }
        more: dict[str, Json] = {
            kind.SHELL: {"command": action.get("command"), "exit_code": event.exit_code},
            kind.MCP: {"tool_name": event.tool_name},
            **{each: {"command": action.get("command"), "path": action.get("path")} for each in kind.FILE_KINDS},
        }
        return {"tool_response": {**response, **more.get(call.kind, {})}}

    def subject(self, event: Event) -> str | None:
        return event.tool_name

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        """On an event without a tool, not even `.*` matches."""
        return super().matches(matcher, subject, native) if subject else matcher in ("", "*")

    def decide(self, event: Event, answer: Answer) -> Decision:
        """The JSON counts whatever the exit code, and its reason comes before stderr."""
        data = json_object(answer.stdout) or {}
        if answer.code == 2 or string(data, "decision").lower() == "deny" or not data.get("continue", True):
            feedback = data.get("additionalContext") if event.name == ev.AGENT_STOP else None
            reason = text_of(feedback or data.get("reason") or answer.stderr.strip())
            return self.decide_json(event, {"decision": "deny", "reason": reason})
        return self.decide_json(event, data) if "additionalContext" in data else super().decide(event, answer)


WIRES = {"": OpenHands()}
