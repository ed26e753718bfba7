"""Something that happened in an agent, in no agent's words."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .tool import ToolCall

SESSION_START = "session_start"
SESSION_END = "session_end"
BEFORE_PROMPT = "before_prompt"
BEFORE_TOOL = "before_tool_execute"
AFTER_TOOL = "after_tool_execute"
TOOL_FAILURE = "tool_use_failure"
PERMISSION = "permission_request"
AGENT_STOP = "agent_stop"
AGENT_CANCEL = "agent_cancel"
ERROR = "error_occurred"
SUBAGENT_START = "subagent_start"
SUBAGENT_STOP = "subagent_stop"
BEFORE_MODEL = "before_model"
AFTER_MODEL = "after_model"
BEFORE_COMPACT = "before_compact"
AFTER_COMPACT = "after_compact"
NOTIFICATION = "notification"

# Each event, with how often it fires.
EVENTS = {
    SESSION_START: "once when a session starts, resumes, is cleared or is compacted",
    SESSION_END: "once when a session ends",
    BEFORE_PROMPT: "once per prompt of the user",
    BEFORE_TOOL: "once before each tool call",
    AFTER_TOOL: "once after each tool call that succeeds",
    TOOL_FAILURE: "once after each tool call that fails or exits non-zero",
    PERMISSION: "once per call that needs approval",
    AGENT_STOP: "once when the main agent ends a turn",
    AGENT_CANCEL: "once when a run is cancelled",
    ERROR: "once when a run fails",
    SUBAGENT_START: "once when a subagent starts",
    SUBAGENT_STOP: "once when a subagent ends",
    BEFORE_MODEL: "once before each model request",
    AFTER_MODEL: "once after each model reply",
    BEFORE_COMPACT: "once before each compaction",
    AFTER_COMPACT: "once after each compaction",
    NOTIFICATION: "once per notice to the user",
}
TOOL_EVENTS = (BEFORE_TOOL, AFTER_TOOL, TOOL_FAILURE, PERMISSION)
RESULT_EVENTS = (AFTER_TOOL, TOOL_FAILURE)
STOP_EVENTS = (AGENT_STOP, SUBAGENT_STOP)
GUARD_EVENTS = (BEFORE_TOOL, PERMISSION, BEFORE_PROMPT)
START_CAUSES = ("start", "resume", "clear", "compact")
# How much an agent may do unasked: nothing risky, no change at all, edits, what it takes to be safe, or everything.
ASKING_MODE, PLAN_MODE, EDIT_MODE, AUTO_MODE, UNRESTRICTED_MODE = "asking", "plan", "edit", "auto", "unrestricted"


class Event:
    """A plain class, because importing dataclasses would triple the bridge's start-up time."""

    agent = ""  # in which it happened
    native = ""  # the agent's own name for it
    payload: Any = None  # what the agent sent
    session = ""
    turn = ""  # the id of the prompt that the agent is working on
    root = ""
    cwd = ""  # where the agent works, or the folder that a command names to run in
    transcript = ""
    model = ""
    mode = ""
    cause = ""  # why a session started or ended, what triggered a compaction, the kind of a notice
    prompt = ""
    reply = ""
    text = ""  # of a notice or an error
    subagent = ""
    subagent_type = ""
    repeated = False  # this stop follows a forced continuation
    rounds = 0  # how many of them
    tool_name = ""
    tool_input: Any = None
    call_id = ""
    calls: tuple[ToolCall, ...] = ()
    result = ""
    exit_code = 0
    duration_ms = 0
    messages: tuple[dict[str, str], ...] = ()
    usage: dict[str, Any] | None = None
    in_dialect: dict[str, dict[str, str]] = {}  # by a hook's dialect, the fields that it sees otherwise
    extra_firing = False  # only a hook written for this very agent expects this firing
    first_only = False  # the agent repeats it, so only its first firing in a session counts

    def __init__(self, name: str, **fields: Any) -> None:
        self.name = name
        self.__dict__.update(fields)

    def item_id(self, position: int) -> str:
        """A hook sees each item of a batch as a call of its own."""
        return f"{self.call_id}_{position + 1}" if self.call_id and position else self.call_id

    def but(self, **changes: Any) -> Event:
        return Event(**{**self.__dict__, **changes})
