from __future__ import annotations

import os

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import number_after, parsed, string, text_blocks, text_of
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Exit, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.claude_family import OWN, TOOL_KEYS
from ....bridge.wire.command_wording import CommandWording
from ....bridge.wire.matchers import Regex
from ....bridge.wire.options import Option
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event

PROCESS_VARIABLE = "HOOKSHIFT_AGENT_PID"  # the entry sets it, as no id in the payloads stands for one session
_HOOKED = (*kind.BUILT_IN, kind.OTHER)  # no hook fires for an MCP call
_CALL_KEYS = {**TOOL_KEYS, "call_id": "tool_call_id"}
_WORDING = CommandWording(failed="Exit code: {code}\n{output}", silent="(Command completed with no output)")


class LettaCode(Wire):
    agent = "letta-code"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny rewrite", kinds=_HOOKED),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow", kinds=_HOOKED),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context", kinds=_HOOKED),
        "PostToolUseFailure": On(ev.TOOL_FAILURE, can="context", kinds=_HOOKED, entry=False),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        **family.watched("SessionEnd PreCompact Notification"),
    }
    tools = (
        *(family.BASH, family.READ, family.WRITE, family.EDIT),
        # Without a command it watches a socket, or runs a script whose calls hooks see.
        family.BASH.but(name="Monitor", variant="watch", options=(), idle={"command": (None, "")}),
        # The toolsets for other models have these in place of Bash, and of the file tools.
        Tool("exec_command", kind.SHELL, command="cmd", options=(Option(kind.FOLDER, "workdir"),)),
        Tool("write_stdin", kind.SHELL, variant="typed", command="chars", idle={"chars": (None, "")}),
        *patch_tools("ApplyPatch", "input"),
        Tool("ViewImage", kind.READ, variant="image", path="path"),
        family.renamed(family.AGENT, "Agent", aliases="agent Dispatch dispatch"),
        Tool("Handoff", kind.AGENT, variant="handoff", aliases="Task", description="description", prompt="prompt"),
        family.SKILL,
        *other_tools("CodeMode Workflow SetWorkingDirectory"),
    )
    name_key = "event_type"
    result_key = "tool_result"
    keys = {"session": "agent_id", "cwd": "working_directory"}
    unsent_keys = {"agent_id": (ev.AGENT_STOP, ev.NOTIFICATION)}
    event_keys = {
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_TOOL: _CALL_KEYS,
        ev.PERMISSION: TOOL_KEYS,
        ev.AFTER_TOOL: _CALL_KEYS,
        ev.TOOL_FAILURE: {**_CALL_KEYS, "result": "error_message"},
        ev.AGENT_STOP: {"reply": "assistant_message"},
        ev.NOTIFICATION: {"text": "message"},
    }
    neutral_keys = (
        Neutral((ev.BEFORE_PROMPT,), is_command=False),
        Neutral((ev.PERMISSION,), permission={"type": "ask"}),
        Neutral((ev.TOOL_FAILURE,), error_type="tool_error"),
        Neutral((ev.AGENT_STOP,), stop_reason="end_turn"),
        Neutral((ev.NOTIFICATION,), level="info"),
    )
    answers = {
        EXIT_2: (
            TwoWay("deny", *ev.GUARD_EVENTS),
            TwoWay("continue", ev.AGENT_STOP),
            ReadOnly("context", *ev.RESULT_EVENTS),
        ),
        Exit(0): (ReadOnly("allow", ev.PERMISSION),),
        Exit(1): (TwoWay("pass", ev.PERMISSION),),
        PLAIN_TEXT: (TwoWay("context", ev.SESSION_START, ev.BEFORE_PROMPT),),
        Keys(text=f"{OWN}.additionalContext additionalContext"): (TwoWay("context", *ev.RESULT_EVENTS),),
        family.NEW_INPUT: (TwoWay("rewrite", ev.BEFORE_TOOL),),
    }
    other_json_is_text = True
    silence = ""
    shows_messages = False
    merges_rewrites = True
    expands_home = True
    expands_variables = True
    output_wait = UNTIL_TIMEOUT
    matcher = Regex(whole=True, tries_aliases=True)
    shell = "bash"
    windows_shell = "powershell"
    project_variables = ("LETTA_WORKING_DIR", "USER_CWD")
    session_variables = ("LETTA_AGENT_ID", "AGENT_ID")
    event_variables = {"LETTA_HOOK_EVENT": "native"}
    marker_variables = ("LETTA_RUNTIME_SESSION_SOURCE", "LETTA_LOCAL_BACKEND_EXPERIMENTAL", PROCESS_VARIABLE)

    def refine(self, event: Event, payload: Json) -> None:
        if process := os.environ.get(PROCESS_VARIABLE):
            event.session = f"letta-{process}"
        if payload.get("is_new_session") is False:
            event.cause = "resume"
        if string(payload, self.result_key, "status") == "error":
            event.name = ev.TOOL_FAILURE
        if event.tool_name == "Bash":
            output = text_of(parsed(event.result)) if "error_message" in payload else event.result
            event.result, event.exit_code = _WORDING.parse(output, has_failed=event.name == ev.TOOL_FAILURE)
        elif event.tool_name == "exec_command" and "\nOutput:\n" in event.result:
            head, _, event.result = event.result.partition("\nOutput:\n")
            event.exit_code = number_after("Process exited with code ", head)

    def write_event(self, event: Event) -> Json:
        return super().write_event(self._with_agent_id(event))

    def environment(self, event: Event) -> dict[str, str]:
        return super().environment(self._with_agent_id(event))

    def _with_agent_id(self, event: Event) -> Event:
        """In another agent, the session's id stands in for it."""
        return event.but(session=string(event.payload, "agent_id")) if event.agent == self.agent else event

    def more_payload(self, event: Event) -> Json:
        if event.name == ev.SESSION_START:
            return {"is_new_session": event.cause != "resume"}
        if event.name not in ev.RESULT_EVENTS:
            return {}
        is_command = event.calls[0].kind == kind.SHELL
        output = _WORDING.write(event.result, event.exit_code) if is_command else event.result
        if event.native == "PostToolUseFailure":
            return {"error_message": dumps(text_blocks(output)) if is_command else output}
        return {self.result_key: {"status": "success" if event.name == ev.AFTER_TOOL else "error", "output": output}}


WIRES = {"": LettaCode()}
