from __future__ import annotations

from ....bridge.text.values import json_object, mapping, string, text_blocks
from ....bridge.wire.answers import EXIT_2, Exit, Keys, ReadOnly, TwoWay, all_events_but
from ....bridge.wire.base import INHERITED, UNTIL_TIMEOUT, Json, Neutral, On
from ....bridge.wire.claude_family import (
    BLOCK,
    CALL_KEYS,
    GATES,
    HALT,
    NEW_INPUT,
    OWN,
    PERMISSION_ALLOW,
    WRITTEN_BLOCK,
    ClaudeFamily,
    blocking,
    ignored,
)
from ....bridge.wire.matchers import NamesElseRegex
from ....bridge.wire.tools import Tool, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, DENY, PASS, Answer, Decision
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_TOP_KEYS = {"continue", "stopReason", "suppressOutput", "systemMessage", "decision", "reason", OWN}
_OWN_KEYS = {"hookEventName", "additionalContext", "permissionDecision", "permissionDecisionReason", "updatedInput"}
_PATCHED = "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\n"
_PATCH_MARKS = {kind.WRITE: "A", kind.EDIT: "M", kind.DELETE: "D"}
_MODEL_EVENTS = (ev.BEFORE_MODEL, ev.AFTER_MODEL)
_WITHOUT_MODE = (ev.SESSION_END, ev.BEFORE_COMPACT, ev.AFTER_COMPACT, *_MODEL_EVENTS)


class Codex(ClaudeFamily):
    agent = "codex"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context stop"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context stop"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny rewrite context"),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context replace"),
        "Stop": On(ev.AGENT_STOP, can="continue stop"),
        "Interrupt": On(ev.AGENT_CANCEL),
        "SubagentStart": On(ev.SUBAGENT_START, can="context"),
        "SubagentStop": On(ev.SUBAGENT_STOP, can="continue"),
        "PreCompact": On(ev.BEFORE_COMPACT),
        "PostCompact": On(ev.AFTER_COMPACT),
        "PreModelRequest": On(ev.BEFORE_MODEL),
        "PostModelRequest": On(ev.AFTER_MODEL),
    }
    tools = (
        Tool("Bash", kind.SHELL, command="command"),
        *patch_tools("apply_patch", "command", aliases="Edit Write"),
        Tool("spawn_agent", kind.AGENT, aliases="Agent", prompt="message"),
        Tool("view_image", kind.OTHER),
    )
    keys = {**ClaudeFamily.keys, "turn": "turn_id"}
    event_keys = {**ClaudeFamily.event_keys, ev.AFTER_TOOL: CALL_KEYS}
    neutral_keys = (
        Neutral(ev.EVENTS, transcript_path=None),
        Neutral(all_events_but(ev.SESSION_END), model=""),
        Neutral(all_events_but(*_WITHOUT_MODE), permission_mode="default"),
        Neutral(all_events_but(ev.SESSION_START, ev.SESSION_END), turn_id=""),
        Neutral(_MODEL_EVENTS, kind="sampling", request_id="", attempt_number=1),
        Neutral((ev.AFTER_MODEL,), status="completed", error=None, response_id=""),
        Neutral((ev.SUBAGENT_START, ev.SUBAGENT_STOP), agent_id="", agent_type=""),
        Neutral((ev.SUBAGENT_STOP,), agent_transcript_path=None),
    )
    unsent_keys = {
        "model": (ev.SESSION_END,),
        "permission_mode": _WITHOUT_MODE,
        "turn_id": (ev.SESSION_START, ev.SESSION_END),
    }
    answers = {
        **ClaudeFamily.answers,
        **ignored(EXIT_2),
        NEW_INPUT: (ReadOnly("rewrite", ev.PERMISSION),),
        Exit(2, needs_text=True): blocking(after_a_tool="replace"),
        BLOCK: (*WRITTEN_BLOCK, TwoWay("replace", *ev.RESULT_EVENTS), ReadOnly("deny", *GATES)),
        HALT: (
            TwoWay("stop", *all_events_but(*ev.RESULT_EVENTS)),
            ReadOnly("deny", ev.BEFORE_PROMPT),
            ReadOnly("replace", *ev.RESULT_EVENTS),
        ),
        # A rewrite counts only beside `allow`, which skips no approval here.
        Keys(text=f"{OWN}.updatedInput", beside=PERMISSION_ALLOW.when): (TwoWay("rewrite", ev.BEFORE_TOOL),),
    }
    output_wait = UNTIL_TIMEOUT
    runs_side_by_side = True
    matcher = NamesElseRegex("|", flavour="rust", tries_aliases=True)
    shell = "bash"
    windows_shell = "powershell"
    plugin_variables = ("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")
    plugin_placeholders = plugin_variables
    plugin_data_variables = ("PLUGIN_DATA", "CLAUDE_PLUGIN_DATA")
    plugin_data_folder = "${CODEX_HOME:-~/.codex}/plugins/data/NAME-MARKETPLACE"
    variable_files = (INHERITED, "${CODEX_HOME:-~/.codex}/.env")
    marker_variables = ("CODEX_MANAGED_BY_NPM", "CODEX_MANAGED_PACKAGE_ROOT")
    default_timeout = 600.0
    exit_is_success = True
    reads_json_after_failure = False

    def path_base(self, event: Event) -> str:
        return event.cwd

    def name_of(self, call: kind.ToolCall) -> str:
        if call.kind == kind.MCP:
            return f"mcp__{call.server.replace('-', '_')}__{call.name}"
        return super().name_of(call)

    def refine(self, event: Event, payload: Json) -> None:
        event.extra_firing = event.name == ev.BEFORE_PROMPT and bool(event.subagent)
        used = mapping(payload, "token_usage")
        if used:
            event.usage = {"input_tokens": used.get("input_tokens", 0), "output_tokens": used.get("output_tokens", 0)}

    def more_payload(self, event: Event) -> Json:
        more = super().more_payload(event)
        if event.tool_name == "apply_patch" and event.name != ev.PERMISSION:
            more["tool_target_is_remote"] = False
        if event.name in _MODEL_EVENTS:
            more["thread_id"] = event.session
        if event.name == ev.AFTER_MODEL:
            used = {key: mapping(event.usage).get(key, 0) for key in ("input_tokens", "output_tokens")}
            unknown = dict.fromkeys(("cached_input_tokens", "cache_write_input_tokens", "reasoning_output_tokens"), 0)
            more["token_usage"] = {**used, **unknown, "total_tokens": sum(used.values())}
        return more

    def response(self, event: Event) -> Any:
        call = event.calls[0]
        if call.kind in _PATCH_MARKS and call.readable:
            from ....bridge.text.paths import relative

            return f"{_PATCHED}{_PATCH_MARKS[call.kind]} {relative(call.args['path'], event.cwd)}\n"
        return {"content": text_blocks(event.result)} if call.kind == kind.MCP else event.result

    def decide(self, event: Event, answer: Answer) -> Decision:
        if not answer.code and answer.stdout.startswith("\ufeff"):  # Codex takes all that follows for plain text
            return self.decide_text(event, answer.stdout.strip())
        if not answer.code and answer.stdout.lstrip()[:1] in ("{", "[") and json_object(answer.stdout) is None:
            return Decision(failure="printed broken JSON")
        return super().decide(event, answer)

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(event, data)
        fault = _fault(event, data, decision)
        return Decision(failure=f"gave an answer that Codex rejects: {fault}") if fault else decision


def _fault(event: Event, data: Json, decision: Decision) -> str:
    own = mapping(data, OWN)
    unknown = (set(data) - _TOP_KEYS) | (set(own) - _OWN_KEYS - {"decision"})
    if unknown:
        return f"the key {min(unknown)}"
    if own and "hookEventName" not in own:
        return "no hookEventName"
    if event.name == ev.PERMISSION and (decision.stop or decision.rewrite is not None):
        return "updatedInput or interrupt"
    if event.name != ev.BEFORE_TOOL:
        return ""
    if decision.stop or data.get("suppressOutput") is True:
        return "continue or suppressOutput"
    if (decision.verdict == ALLOW) != (decision.rewrite is not None):
        return "allow and updatedInput count only together"
    if decision.verdict == DENY:
        return "" if decision.reason.strip() else "a denial without a reason"
    return "" if decision.verdict in (PASS, ALLOW) and not string(data, "decision") else "ask or approve"


WIRES = {"": Codex()}
