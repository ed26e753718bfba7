from __future__ import annotations

from ....bridge.text.values import dig, mapping, number_after, put, string, text_blocks, text_of
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly, all_events_but
from ....bridge.wire.base import INHERITED, Json, Neutral, On
from ....bridge.wire.claude_family import APPROVE, GATES, OWN, ClaudeFamily
from ....bridge.wire.matchers import NamesElseRegex
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_DEFER = Keys({f"{OWN}.permissionDecision": "defer"})
# It sets these for every hook. They do not give it away, so they stay for the hooks of other agents.
_SAFER_DEFAULTS = {"COREPACK_ENABLE_AUTO_PIN": "0", "NoDefaultCurrentDirectoryInExePath": "1"}
_EXIT_CODE = "Exit code "
_WHILE_WORKING = (*ev.TOOL_EVENTS, *ev.STOP_EVENTS)
_WITH_MODE = (*_WHILE_WORKING, ev.BEFORE_PROMPT)

_USERS_SETTINGS = "${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json"
_MANAGED_SETTINGS = (
    "/etc/claude-code/managed-settings.json|/Library/Application Support/ClaudeCode/managed-settings.json"
)


class _Matcher(NamesElseRegex):
    def write(self, names: list[str], regexes: list[str]) -> str | None:
        return "|".join([*names, *regexes]) or None  # no brackets, as Cursor splits an imported matcher on the bar


class ClaudeCode(ClaudeFamily):
    agent = "claude-code"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context stop"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny ask allow rewrite context stop"),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow rewrite stop"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context replace stop"),
        "PostToolUseFailure": On(ev.TOOL_FAILURE, can="context"),
        "Stop": On(ev.AGENT_STOP, can="continue stop"),
        "StopFailure": On(ev.ERROR),
        "SubagentStart": On(ev.SUBAGENT_START, can="context"),
        "SubagentStop": On(ev.SUBAGENT_STOP, can="continue"),
        "PreCompact": On(ev.BEFORE_COMPACT, can="deny"),
        "PostCompact": On(ev.AFTER_COMPACT),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        family.BASH,
        family.BASH.but(name="PowerShell", needs_windows=True),
        Tool("Monitor", kind.SHELL, variant="monitor", aliases="Bash", command="command", idle={"command": (None,)}),
        family.READ,
        family.WRITE,
        family.EDIT.but(fixed={"replace_all": False}),
        family.NOTEBOOK_EDIT,
        family.GREP,
        family.GLOB,
        family.WEB_FETCH,
        family.WEB_SEARCH,
        family.AGENT,
        family.TODO_LIST,
        family.SKILL,
        family.QUESTION,
    )
    answers = {
        **ClaudeFamily.answers,
        EXIT_2: (
            ReadOnly("pass", ev.PERMISSION),
            ReadOnly("deny", *(name for name in GATES if name != ev.PERMISSION)),
            ReadOnly("continue", *ev.STOP_EVENTS),
            ReadOnly("context", *ev.RESULT_EVENTS),
        ),
        APPROVE: (ReadOnly("allow"),),
        _DEFER: (ReadOnly("deny", ev.BEFORE_TOOL), ReadOnly("stop", ev.BEFORE_TOOL)),
    }
    output_wait = 0.5
    runs_side_by_side = True
    runs_once_by = ("run",)
    matcher = _Matcher("|,", "- ")
    keys = {**ClaudeFamily.keys, "turn": "prompt_id"}
    neutral_keys = (
        Neutral(ev.EVENTS, transcript_path=""),
        Neutral(all_events_but(ev.SESSION_START), prompt_id=""),
        Neutral(_WITH_MODE, permission_mode="default"),
        Neutral(_WHILE_WORKING, model="", effort={"level": ""}, context_window={"context_window_size": 0}),
        Neutral((ev.TOOL_FAILURE,), is_interrupt=False),
        Neutral((ev.PERMISSION,), permission_suggestions=[]),
        Neutral(ev.STOP_EVENTS, background_tasks=[], session_crons=[]),
        Neutral((ev.SUBAGENT_START, ev.SUBAGENT_STOP), agent_id="", agent_type=""),
        Neutral((ev.SUBAGENT_STOP,), agent_transcript_path=""),
        Neutral((ev.BEFORE_COMPACT,), custom_instructions=None),
        Neutral((ev.AFTER_COMPACT,), compact_summary=""),
    )
    unsent_keys = {
        "permission_mode": all_events_but(*_WITH_MODE),
        "model": all_events_but(*_WHILE_WORKING),
        "prompt_id": (ev.SESSION_START,),
    }
    project_variables = ("CLAUDE_PROJECT_DIR",)
    windows_shell = "git"
    session_variables = ("CLAUDE_CODE_SESSION_ID",)
    plugin_variables = ("CLAUDE_PLUGIN_ROOT",)
    plugin_data_variables = ("CLAUDE_PLUGIN_DATA",)
    plugin_data_folder = (
        "${CLAUDE_CODE_PLUGIN_CACHE_DIR:-${CLAUDE_CONFIG_DIR:-~/.claude}/plugins}/data/NAME-MARKETPLACE"
    )
    option_prefix = "CLAUDE_PLUGIN_OPTION_"
    shared_settings = ".claude/settings.json"
    variable_files = (INHERITED, _USERS_SETTINGS, shared_settings, ".claude/settings.local.json", _MANAGED_SETTINGS)
    env_file_variable = "CLAUDE_ENV_FILE"
    env_file_is_script = True
    fixed_variables = {"CLAUDECODE": "1"}
    marker_variables = (
        *("AI_AGENT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PID"),
        *("CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_MESSAGING_SOCKET"),
        *("CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_PERSONS_COREDUMP_FILTER"),
        "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
    )
    hooks_follow_shell = True
    default_timeout = 600.0

    def recognises(self, payload: Json) -> bool:
        return "transcript_path" in payload and "timestamp" not in payload and "cursor_version" not in payload

    def refine(self, event: Event, payload: Json) -> None:
        if event.name == ev.TOOL_FAILURE:
            first_line, _, output = event.result.partition("\n")
            event.exit_code = number_after(_EXIT_CODE, first_line)
            event.result = output if first_line == f"{_EXIT_CODE}{event.exit_code}" else event.result
        elif event.name == ev.AFTER_TOOL:
            event.result = _result_text(payload.get("tool_response"))

    def effects(self, event: Event) -> frozenset[str]:
        shapeless = event.name == ev.AFTER_TOOL and event.payload and _text_slot(_response(event)) is None
        return super().effects(event) - ({"replace"} if shapeless else set())

    def output(self, event: Event, decision: Decision) -> Json:
        output = super().output(event, decision)
        if decision.result is not None:
            # A replacement counts only in the shape of that tool's own response.
            response = _response(event)
            slot = _text_slot(response) or ()
            new = put(response, slot, text_blocks(decision.result) if slot in ((), ("content",)) else decision.result)
            key = "updatedToolOutput" if slot else "updatedMCPToolOutput"
            own = output.setdefault(OWN, {"hookEventName": event.native})
            own[key] = {**new, "stderr": ""} if slot == ("stdout",) else new
        return output

    def response(self, event: Event) -> Any:
        from .results import response

        return response(event)

    def more_payload(self, event: Event) -> Json:
        more = super().more_payload(event)
        if event.name == ev.TOOL_FAILURE and event.exit_code:
            more["error"] = f"{_EXIT_CODE}{event.exit_code}\n{event.result}".removesuffix("\n")
        if event.calls and event.calls[0].kind == kind.MCP:
            more["mcp_server"] = {"name": event.calls[0].server, "source": ""}
        if event.name == ev.SESSION_START and event.cause == "compact":
            more["model"] = event.model
        return more

    def with_plugin_options(self, route: Json, folder: str, project: str) -> Json:
        from .options import with_options

        return with_options(route, folder, self.option_prefix, _USERS_SETTINGS)

    def environment(self, event: Event) -> dict[str, str]:
        return {**super().environment(event), **_SAFER_DEFAULTS}

    def holds(self, condition: str, event: Event) -> bool:
        from .permission_rule import covers

        return event.name in ev.TOOL_EVENTS and covers(condition, event)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 2 and event.name != ev.PERMISSION:
            stated = super().decide(event, Answer(answer.stdout))
            if stated.verdict == DENY:  # its reason wins over stderr
                return stated
        return super().decide(event, answer)

    def decide_json(self, event: Event, data: Json) -> Decision:
        own = mapping(data, OWN)
        if (own and own.get("hookEventName") != event.native) or data.get("systemMessage", "") is None:
            return Decision(failure="gave an answer that Claude Code rejects: a null, or no matching hookEventName")
        decision = super().decide_json(event, data)
        if event.name == ev.BEFORE_TOOL and _DEFER.is_in(data):
            decision.reason = "A hook deferred this call."
        if event.name in ev.STOP_EVENTS and not decision.stop:
            decision.follow_up = decision.follow_up or decision.context
        replacement = own.get("updatedToolOutput", own.get("updatedMCPToolOutput"))
        if isinstance(replacement, (dict, list)):
            decision.result = _result_text(replacement)
        return decision


def _response(event: Event) -> Any:
    return dig(event.payload, "tool_response")


def _text_slot(response: Any) -> tuple[str, ...] | None:
    if isinstance(response, list):
        return ()
    if isinstance(dig(response, "content"), list):
        return ("content",)
    return next((slot for slot in (("stdout",), ("file", "content"), ("result",)) if _has_text(response, slot)), None)


def _has_text(response: Any, slot: tuple[str, ...]) -> bool:
    return isinstance(dig(response, *slot), str)


def _result_text(response: Any) -> str:
    slot = _text_slot(response)
    text = text_of(dig(response, *slot) if slot else response)
    return "\n".join(filter(None, (text, string(response, "stderr"))))


WIRES = {"": ClaudeCode()}
