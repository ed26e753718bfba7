from __future__ import annotations

from ....bridge.text.values import dig, json_object, listed, mapping, string, text_of
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.options import LinePair, Option
from ....bridge.wire.rare_matchers import SlashedRegex
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Answer, Decision
from ....canonical.event import Event
from ....canonical.tool import ToolCall

_CALL_KEYS = {"tool_name": "tool_name", "tool_input": "tool_input"}
_GATES = (ev.BEFORE_TOOL, ev.BEFORE_PROMPT)
_BLOCKS = (ReadOnly("deny", *_GATES), ReadOnly("continue", ev.AGENT_STOP))
_MCP_ACTION = "MCPToolAction"
_NO_TEXT = ("", "C-c", "C-d", "C-z")  # as input to a running command, these wait for it or interrupt it
_TERMINAL = {"is_input": False, "timeout": None, "reset": False, "kind": "TerminalAction"}
_TIMEOUT = (Option(kind.TIMEOUT, "timeout", unit=1000),)
_TASK = {"description": None, "subagent_type": "general-purpose", "resume": None, "max_turns": None}


def _editor(command: str) -> Json:
    unused = dict.fromkeys(("file_text", "old_str", "new_str", "insert_line", "view_range"))
    return {"command": command, **unused, "kind": "FileEditorAction"}


def outcome_of(observation: Json) -> tuple[str, bool, int]:
    """A call's result, whether it failed, and its exit code."""
    blocks, code = listed(observation, "content"), observation.get("exit_code")
    if observation.get("kind") == "MCPToolObservation" and len(blocks) > 1:
        blocks = blocks[1:]  # the first says that the tool ran
    has_exited = isinstance(code, int) and code >= 0
    return text_of(blocks), bool(observation.get("is_error")), observation["exit_code"] if has_exited else 0


_RUN = Tool("terminal", kind.SHELL, command="command", fixed=_TERMINAL, options=_TIMEOUT)
_TYPE = Tool("terminal", kind.SHELL, variant="input", command="command", fixed={**_TERMINAL, "is_input": True})
_VIEW = Tool("file_editor", kind.READ, path="path", fixed=_editor("view"), options=(LinePair("view_range"),))
_CREATE = Tool("file_editor", kind.WRITE, path="path", content="file_text", fixed=_editor("create"))
_CHANGE = Tool("file_editor", kind.EDIT, path="path", old="old_str", new="new_str", fixed=_editor("str_replace"))


class OpenHands(Wire):
    agent = "openhands"
    events = {
        "SessionStart": On(ev.SESSION_START),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE),
        "Stop": On(ev.AGENT_STOP, can="continue"),
    }
    tools = (
        *(_RUN, _TYPE, _VIEW, _CREATE, _CHANGE),
        Tool(
            "task",
            kind.AGENT,
            description="description",
            prompt="prompt",
            type="subagent_type",
            fixed={**_TASK, "kind": "TaskAction"},
        ),
        Tool("task_tracker", kind.OTHER, variant="todo", text="task_list[].title", status="task_list[].status"),
        Tool("invoke_skill", kind.OTHER, variant="skill", skill="name"),
        *other_tools("think finish"),
    )
    name_key = "event_type"
    keys = {"session": "session_id", "cwd": "working_dir"}
    event_keys = {ev.BEFORE_PROMPT: {"prompt": "message"}, ev.BEFORE_TOOL: _CALL_KEYS, ev.AFTER_TOOL: _CALL_KEYS}
    fixed_keys = {ev.AGENT_STOP: {"metadata": {"reason": "agent_finished"}}}
    neutral_keys = (
        Neutral(tuple(ev.EVENTS), tool_name=None, tool_input=None, tool_response=None, message=None, metadata={}),
    )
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
        command = dig(given, "command")
        if not is_listed or (name == _RUN.name and dig(given, "is_input") and command in _NO_TEXT):
            return [ToolCall(kind.OTHER, given, name=name)]
        if name == _RUN.name:
            return (_TYPE if dig(given, "is_input") else _RUN).parse_input(given, event.cwd)
        if name != _VIEW.name:
            return super().parse_calls(event)
        if command in ("view", "create"):
            return (_VIEW if command == "view" else _CREATE).parse_input(given, event.cwd)
        # `insert` and `undo_edit` are edits too, and a guard counts on both texts.
        return [call.but(args={"old": "", "new": "", **call.args}) for call in _CHANGE.parse_input(given, event.cwd)]

    def readings(self, call: ToolCall) -> list[tuple[str, str]]:
        """A server that the settings do not show may still stand before the tool's name."""
        if call.server:
            return super().readings(call)
        server, _, name = call.name.partition(self.mcp_separator)
        return [("", call.name), *(super().readings(call.but(server=server, name=name)) if name else ())]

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
