from __future__ import annotations

from ....bridge.text.values import listed, string, text_blocks
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, Neutral, On, Wire
from ....bridge.wire.command_wording import CommandWording
from ....bridge.wire.matchers import Regex
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event
from .sessions import indexed

WORDING = CommandWording(
    failed="{output}Command failed with exit code: {code}.", silent="Command executed successfully."
)
_SHELL_OPTIONS = (Option(kind.FOLDER, "cwd"), family.IN_BACKGROUND, Option(kind.TIMEOUT, "timeout", unit=1000))
_CALL_KEYS = {**family.TOOL_KEYS, "call_id": "tool_call_id"}


class KimiCode(Wire):
    agent = "kimi-code"
    events = {
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        **family.watched("SessionStart SessionEnd PermissionRequest PostToolUse PostToolUseFailure StopFailure"),
        **family.watched("Interrupt SubagentStart SubagentStop PreCompact PostCompact Notification"),
    }
    tools = (
        family.BASH.but(options=_SHELL_OPTIONS),
        family.READ.but(path="path", options=(Lines("line_offset", count="n_lines"),)),
        Tool("ReadMediaFile", kind.READ, variant="media", path="path"),
        *(family.WRITE.but(path="path"), family.EDIT.but(path="path"), family.GREP, family.GLOB.but(fixed={})),
        Tool("FetchURL", kind.WEB_FETCH, url="url"),
        *(family.WEB_SEARCH, family.AGENT, family.SKILL, family.QUESTION),
        Tool("AgentSwarm", kind.AGENT, variant="swarm", prompt="prompt_template", type="subagent_type"),
        Tool("TodoList", kind.OTHER, variant="todo", text="todos[].title", status="todos[].status"),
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
    neutral_keys = (Neutral(ev.EVENTS, client_type="kimi_code_cli"),)
    causes = {"startup": "start"}
    answers = {
        EXIT_2: (TwoWay("deny", ev.BEFORE_TOOL, ev.BEFORE_PROMPT), TwoWay("continue", ev.AGENT_STOP)),
        family.PERMISSION_DENY: (ReadOnly("deny", *ev.GUARD_EVENTS), ReadOnly("continue", ev.AGENT_STOP)),
        Keys(text=f"message {family.OWN}.message", needs_text=True): (TwoWay("context", ev.BEFORE_PROMPT),),
        PLAIN_TEXT: (ReadOnly("context", ev.BEFORE_PROMPT),),
    }
    other_json_is_text = True
    silence = ""  # on a prompt, even `{}` goes to the model
    matcher = Regex(star_is_all=False)
    expands_home = True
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
            event.result, event.exit_code = WORDING.parse(event.result, has_failed=event.name == ev.TOOL_FAILURE)

    def more_payload(self, event: Event) -> Json:
        if event.name == ev.BEFORE_PROMPT:
            return {"prompt": text_blocks(event.prompt), "is_steer": False}
        text = WORDING.write(event.result, event.exit_code) if event.tool_name == "Bash" else event.result
        if event.name == ev.TOOL_FAILURE:
            return {"error": {"code": "internal", "message": text, "retryable": False}}
        return {"tool_output": text} if event.name == ev.AFTER_TOOL else {}


WIRES = {"": KimiCode()}
