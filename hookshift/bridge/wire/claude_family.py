"""The protocol that Claude Code began and many agents follow: snake-case payloads, exit 2, `hookSpecificOutput`."""

from __future__ import annotations

from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.decision import ALLOW, ASK, DENY, Decision
from .answers import EXIT_2, PLAIN_TEXT, Keys, ReadOnly, TwoWay, all_events_but
from .base import On, Wire
from .options import Lines, Option
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...canonical.event import Event
    from .answers import AnswerTable, Spelling
    from .base import Json

OWN = "hookSpecificOutput"
TOOL_KEYS = {"tool_name": "tool_name", "tool_input": "tool_input"}
CALL_KEYS = {**TOOL_KEYS, "call_id": "tool_use_id"}
_STOP_KEYS = {"repeated": "stop_hook_active", "reply": "last_assistant_message"}

# The tools of Claude Code that other agents have copied, key for key.
IN_BACKGROUND = Option(kind.BACKGROUND, "run_in_background")
_SHELL_OPTIONS = (Option(kind.TIMEOUT, "timeout"), IN_BACKGROUND)
BASH = Tool("Bash", kind.SHELL, command="command", description="description", options=_SHELL_OPTIONS)
READ = Tool("Read", kind.READ, path="file_path", options=(Lines("offset", count="limit"),))
WRITE = Tool("Write", kind.WRITE, path="file_path", content="content")
_EDIT_OPTIONS = (Option(kind.EVERY_MATCH, "replace_all"),)
EDIT = Tool("Edit", kind.EDIT, path="file_path", old="old_string", new="new_string", options=_EDIT_OPTIONS)
_GREP_OPTIONS = (Option(kind.FILE_FILTER, "glob"), Option(kind.IGNORE_CASE, "-i"))
GREP = Tool("Grep", kind.SEARCH, pattern="pattern", path="path", options=_GREP_OPTIONS)
GLOB = Tool("Glob", kind.FIND, pattern="pattern", path="path", fixed={"pattern": "*"})
NOTEBOOK_EDIT = Tool("NotebookEdit", kind.EDIT, variant="notebook", path="notebook_path", new="new_source")
WEB_FETCH = Tool("WebFetch", kind.WEB_FETCH, url="url", prompt="prompt")
WEB_SEARCH = Tool("WebSearch", kind.WEB_SEARCH, query="query")
AGENT = Tool("Agent", kind.AGENT, aliases="Task", description="description", prompt="prompt", type="subagent_type")
TODO_LIST = Tool("TodoWrite", kind.OTHER, variant="todo", text="todos[].content", status="todos[].status")
SKILL = Tool("Skill", kind.OTHER, variant="skill", skill="skill")
QUESTION = Tool(
    "AskUserQuestion",
    kind.OTHER,
    variant="question",
    question="questions[].question",
    choices="questions[].options[].label",
)


def renamed(tool: Tool, name: str, aliases: str = "") -> Tool:
    """The same tool under another name. Its old name stays as an alias."""
    return tool.but(name=name, aliases=(tool.name, *tool.aliases, *aliases.split()))


_EVENT_NAMES = {
    "SessionStart": ev.SESSION_START,
    "SessionEnd": ev.SESSION_END,
    "PermissionRequest": ev.PERMISSION,
    "PostToolUse": ev.AFTER_TOOL,
    "PostToolUseFailure": ev.TOOL_FAILURE,
    "StopFailure": ev.ERROR,
    "Interrupt": ev.AGENT_CANCEL,
    "SubagentStart": ev.SUBAGENT_START,
    "SubagentStop": ev.SUBAGENT_STOP,
    "PreCompact": ev.BEFORE_COMPACT,
    "PostCompact": ev.AFTER_COMPACT,
    "Notification": ev.NOTIFICATION,
}


def watched(names: str) -> dict[str, On]:
    """Rows for events that have their usual names, and on which the agent honours no answer."""
    return {name: On(_EVENT_NAMES[name]) for name in names.split()}


# The events on which to block is to refuse. After a tool it speaks to the model, and at a stop it continues the turn.
GATES = all_events_but(*ev.RESULT_EVENTS, *ev.STOP_EVENTS)

BLOCK = Keys({"decision": "block"}, text="reason")
NESTED_BLOCK = Keys({f"{OWN}.decision": "block"}, text=f"{OWN}.reason")
DECISION_DENY = Keys({"decision": "deny"}, text="reason")
APPROVE = Keys({"decision": "approve"})
HALT = Keys({"continue": False}, text="stopReason")
PERMISSION_DENY, PERMISSION_ASK, PERMISSION_ALLOW = (
    Keys({f"{OWN}.permissionDecision": verdict}, text=f"{OWN}.permissionDecisionReason")
    for verdict in (DENY, ASK, ALLOW)
)
NEW_INPUT = Keys(text=f"{OWN}.updatedInput")
ADDED_CONTEXT = Keys(text=f"{OWN}.additionalContext")
SYSTEM_MESSAGE = Keys(text="systemMessage")

_REQUEST = f"{OWN}.decision"
REQUEST_DENY = Keys({f"{_REQUEST}.behavior": DENY}, text=f"{_REQUEST}.message")
REQUEST_ALLOW = Keys({f"{_REQUEST}.behavior": ALLOW})
# The answers to a permission request. Only a denial can interrupt.
_REQUEST_ROWS: AnswerTable = {
    REQUEST_DENY: (TwoWay("deny", ev.PERMISSION),),
    REQUEST_ALLOW: (TwoWay("allow", ev.PERMISSION),),
    Keys(text=f"{_REQUEST}.updatedInput"): (TwoWay("rewrite", ev.PERMISSION),),
    Keys({f"{_REQUEST}.interrupt": True}, text=f"{_REQUEST}.message", beside=REQUEST_DENY.when): (
        TwoWay("stop", ev.PERMISSION),
    ),
}


def blocking(after_a_tool: str = "context") -> tuple[TwoWay, ...]:
    """The read-only rows of a spelling that blocks."""
    return ReadOnly("deny", *GATES), ReadOnly("continue", *ev.STOP_EVENTS), ReadOnly(after_a_tool, *ev.RESULT_EVENTS)


def ignored(*spellings: Spelling) -> AnswerTable:
    """For a relative to which these mean nothing."""
    return dict.fromkeys(spellings, ())


# Before a tool, the family has a newer way to refuse.
WRITTEN_BLOCK = (
    TwoWay("deny", *(name for name in GATES if name not in ev.TOOL_EVENTS)),
    TwoWay("continue", *ev.STOP_EVENTS),
)


class ClaudeFamily(Wire):
    keys = {
        "session": "session_id",
        "transcript": "transcript_path",
        "cwd": "cwd",
        "mode": "permission_mode",
        "model": "model",
        "subagent": "agent_id",
        "subagent_type": "agent_type",
    }
    event_keys = {
        ev.SESSION_START: {"cause": "source"},
        ev.SESSION_END: {"cause": "reason"},
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_TOOL: CALL_KEYS,
        ev.PERMISSION: TOOL_KEYS,
        ev.AFTER_TOOL: {**CALL_KEYS, "duration_ms": "duration_ms"},
        ev.TOOL_FAILURE: {**CALL_KEYS, "result": "error", "duration_ms": "duration_ms"},
        ev.AGENT_STOP: _STOP_KEYS,
        ev.SUBAGENT_STOP: _STOP_KEYS,
        ev.BEFORE_COMPACT: {"cause": "trigger"},
        ev.AFTER_COMPACT: {"cause": "trigger"},
        ev.NOTIFICATION: {"cause": "notification_type", "text": "message"},
        ev.ERROR: {"text": "error"},
    }
    causes = {"startup": "start", "other": "exit"}
    modes = {
        "default": ev.ASKING_MODE,
        "dontAsk": ev.ASKING_MODE,
        "plan": ev.PLAN_MODE,
        "acceptEdits": ev.EDIT_MODE,
        "auto": ev.AUTO_MODE,
        "bypassPermissions": ev.UNRESTRICTED_MODE,
    }
    matched_fields = {
        **dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT), "cause"),
        **dict.fromkeys((ev.SUBAGENT_START, ev.SUBAGENT_STOP), "subagent_type"),
        ev.NOTIFICATION: "cause",
    }
    answers = {
        EXIT_2: blocking(),
        PLAIN_TEXT: (ReadOnly("context", ev.SESSION_START, ev.BEFORE_PROMPT),),
        SYSTEM_MESSAGE: (TwoWay("message"),),
        BLOCK: (*WRITTEN_BLOCK, *blocking()),
        HALT: (TwoWay("stop"), ReadOnly("deny", ev.BEFORE_PROMPT)),
        ADDED_CONTEXT: (TwoWay("context"),),
        PERMISSION_DENY: (TwoWay("deny", ev.BEFORE_TOOL),),
        PERMISSION_ASK: (TwoWay("ask", ev.BEFORE_TOOL),),
        PERMISSION_ALLOW: (TwoWay("allow", ev.BEFORE_TOOL),),
        NEW_INPUT: (TwoWay("rewrite", ev.BEFORE_TOOL), ReadOnly("rewrite", ev.PERMISSION)),
        **_REQUEST_ROWS,
    }
    reads_json_after_failure = True

    def more_payload(self, event: Event) -> Json:
        reports_result = self.events[event.native].names[0] == ev.AFTER_TOOL
        return {self.result_key: self.response(event)} if reports_result else {}

    def response(self, event: Event) -> Any:
        return event.result

    def output(self, event: Event, decision: Decision) -> Json:
        output = super().output(event, decision)
        return {**output, OWN: {"hookEventName": event.native, **output[OWN]}} if OWN in output else output


# The payload keys of a relative that gives a tool call no id.
WITHOUT_CALL_IDS = {**ClaudeFamily.event_keys, ev.BEFORE_TOOL: TOOL_KEYS, ev.AFTER_TOOL: TOOL_KEYS}
