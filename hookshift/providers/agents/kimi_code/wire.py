from __future__ import annotations

import os

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import listed, number_after, string, text_blocks
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.matchers import Regex
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Decision
from ....canonical.event import Event
from .sessions import indexed

_NO_OUTPUT, _EXITED = "Command executed successfully.", "Command failed with exit code: "
_CALL_KEYS = {**family.TOOL_KEYS, "call_id": "tool_call_id"}
_BLOCKS = (TwoWay("deny", ev.BEFORE_TOOL, ev.BEFORE_PROMPT), TwoWay("continue", ev.AGENT_STOP))


class OnlyRegex(Regex):
    def matches(self, matcher: str, names: list[str]) -> bool:
        return matcher != "*" and super().matches(matcher, names)


class KimiCode(Wire):
    agent = "kimi-code"
    events = {
        "SessionStart": On(ev.SESSION_START),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny"),
        "PermissionRequest": On(ev.PERMISSION),
        "PostToolUse": On(ev.AFTER_TOOL),
        "PostToolUseFailure": On(ev.TOOL_FAILURE),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "StopFailure": On(ev.ERROR),
        "Interrupt": On(ev.AGENT_CANCEL),
        "SubagentStart": On(ev.SUBAGENT_START),
        "SubagentStop": On(ev.SUBAGENT_STOP),
        "PreCompact": On(ev.BEFORE_COMPACT),
        "PostCompact": On(ev.AFTER_COMPACT),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        Tool(
            "Bash",
            kind.SHELL,
            command="command",
            description="description",
            options=(
                Option(kind.FOLDER, "cwd"),
                Option(kind.BACKGROUND, "run_in_background"),
                Option(kind.TIMEOUT, "timeout", unit=1000),
            ),
        ),
        Tool("Read", kind.READ, path="path", options=(Lines("line_offset", count="n_lines"),)),
        Tool("ReadMediaFile", kind.READ, variant="media", path="path"),
        Tool("Write", kind.WRITE, path="path", content="content"),
        Tool(
            "Edit",
            kind.EDIT,
            path="path",
            old="old_string",
            new="new_string",
            options=(Option(kind.EVERY_MATCH, "replace_all"),),
        ),
        Tool(
            "Grep",
            kind.SEARCH,
            pattern="pattern",
            path="path",
            options=(Option(kind.FILE_FILTER, "glob"), Option(kind.IGNORE_CASE, "-i")),
        ),
        Tool("Glob", kind.FIND, pattern="pattern", path="path"),
        Tool("FetchURL", kind.WEB_FETCH, url="url"),
        family.WEB_SEARCH,
        family.AGENT,
        Tool("AgentSwarm", kind.AGENT, variant="swarm", prompt="prompt_template", type="subagent_type"),
        Tool("TodoList", kind.OTHER, variant="todo", text="todos[].title", status="todos[].status"),
        family.SKILL,
        family.QUESTION,
        *other_tools("EnterPlanMode ExitPlanMode TaskOutput TaskStop"),
    )
    keys = {"session": "session_id", "cwd": "cwd"}
    event_keys = {
        ev.SESSION_START: {"cause": "source", "model": "model"},
        ev.SESSION_END: {"cause": "reason"},
        **dict.fromkeys((ev.BEFORE_TOOL, ev.PERMISSION), _CALL_KEYS),
        ev.AFTER_TOOL: {**_CALL_KEYS, "result": "tool_output"},
        ev.TOOL_FAILURE: {**_CALL_KEYS, "result": "error.message"},
        ev.AGENT_STOP: {"repeated": "stop_hook_active"},
        ev.ERROR: {"text": "error_message"},
        ev.SUBAGENT_START: {"subagent_type": "agent_name", "prompt": "prompt"},
        ev.SUBAGENT_STOP: {"subagent_type": "agent_name", "reply": "response"},
        ev.BEFORE_COMPACT: {"cause": "trigger"},
        ev.AFTER_COMPACT: {"cause": "trigger"},
        ev.NOTIFICATION: {"cause": "notification_type", "text": "body"},
    }
    neutral_keys = (Neutral(tuple(ev.EVENTS), client_type="kimi_code_cli"),)
    causes = {"startup": "start"}
    answers = {
        EXIT_2: _BLOCKS,
        family.PERMISSION_DENY: (ReadOnly("deny", *ev.GUARD_EVENTS), ReadOnly("continue", ev.AGENT_STOP)),
        Keys(text=f"message {family.OWN}.message", needs_text=True): (TwoWay("context", ev.BEFORE_PROMPT),),
        PLAIN_TEXT: (ReadOnly("context", ev.BEFORE_PROMPT),),
    }
    silence = ""  # on a prompt, even `{}` goes to the model
    matcher = OnlyRegex()
    # A stop has no subject, so its matcher is tested against an empty text.
    matched_fields = {**family.ClaudeFamily.matched_fields, ev.BEFORE_PROMPT: "prompt", ev.AGENT_STOP: "text"}
    cwd_is_root = True
    windows_shell = "cmd"
    default_timeout = 30.0
    output_wait = UNTIL_TIMEOUT
    runs_side_by_side = True
    runs_once_by = ("run",)
    loop_limit = 1
    shows_messages = False

    def stated_root(self, payload: Json) -> str:
        """Where one process serves several sessions, the `cwd` of most payloads is that of the process."""
        folder = indexed(string(payload, "session_id"), "workDir")
        return "" if folder == payload.get("cwd") else folder

    def refine(self, event: Event, payload: Json) -> None:
        event.cwd = self.stated_root(payload) or event.cwd
        if event.name == ev.BEFORE_PROMPT:
            event.prompt = "\n".join(filter(None, (string(part, "text") for part in listed(payload, "prompt"))))
        if event.tool_name == "Bash":
            event.result, event.exit_code = output_and_code(event.result, failed=event.name == ev.TOOL_FAILURE)

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        tool, path = self.tool_named(event.tool_name), string(event.tool_input, "path")
        if tool and (path == "~" or path.startswith("~/")):  # its file tools read that as the home folder
            return tool.parse_input({**event.tool_input, "path": os.path.expanduser(path)}, event.cwd)
        return super().parse_calls(event)

    def more_payload(self, event: Event) -> Json:
        if event.name == ev.BEFORE_PROMPT:
            return {"prompt": text_blocks(event.prompt), "is_steer": False}
        if event.name == ev.TOOL_FAILURE:
            message = f"{event.result}{_EXITED}{event.exit_code}." if event.exit_code else event.result
            return {"error": {"code": "internal", "message": message, "retryable": False}}
        is_silent_command = event.name == ev.AFTER_TOOL and event.tool_name == "Bash" and not event.result
        return {"tool_output": _NO_OUTPUT} if is_silent_command else {}

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(event, data)
        # JSON that says nothing to it, such as Claude Code's additionalContext, is text like any other.
        return decision if decision.effects() else self.decide_text(event, dumps(data))


def output_and_code(text: str, failed: bool) -> tuple[str, int]:
    """A command's result, without the words that Kimi Code adds."""
    code = number_after(_EXITED, text) if failed else 0
    return "" if text == _NO_OUTPUT else text.removesuffix(f"{_EXITED}{code}."), code


WIRES = {"": KimiCode()}
