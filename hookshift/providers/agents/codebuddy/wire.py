from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import dig, json_object, mapping, string, text_blocks
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly, TwoWay, crashed
from ....bridge.wire.base import INHERITED, Json, Neutral, On, Wire
from ....bridge.wire.claude_family import CALL_KEYS, GATES, HALT, PERMISSION_DENY, ClaudeFamily, blocking, ignored
from ....bridge.wire.tools import other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Answer, Decision
from ....canonical.event import Event

# The model calls MCP tools and rarely used ones through this. Hooks hear the wrapped call as well, except before a
# built-in tool, where they hear the wrapper alone.
WRAPPER = "DeferExecuteTool"
_HALT = Keys(HALT.when, text="stopReason reason")
_REASON = Keys(text=f"{family.OWN}.permissionDecisionReason stopReason reason systemMessage")
_EMPTY = "(empty)"


class CodeBuddy(ClaudeFamily):
    agent = "codebuddy"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        # An ask lets the call run under -y, and holds up any other headless run for ever.
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny allow rewrite", reads="ask"),
        # A command or a read that fails comes through the first of these, and an edit through the second.
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context"),
        "PostToolUseFailure": On(ev.TOOL_FAILURE, can="context"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "SubagentStop": On(ev.SUBAGENT_STOP, reads="continue"),
        "PreCompact": On(ev.BEFORE_COMPACT, can="deny"),
        **family.watched("SessionEnd SubagentStart PostCompact Notification"),
    }
    tools = (
        *(family.BASH, family.READ, family.WRITE, family.EDIT, family.NOTEBOOK_EDIT, family.GREP, family.GLOB),
        *(family.WEB_FETCH, family.WEB_SEARCH, family.AGENT, family.SKILL),
        *other_tools(WRAPPER),
    )
    event_keys = {
        **ClaudeFamily.event_keys,
        ev.AFTER_TOOL: CALL_KEYS,
        ev.TOOL_FAILURE: {**CALL_KEYS, "result": "error"},
    }
    neutral_keys = (
        Neutral(ev.EVENTS, transcript_path="", permission_mode="default", model="", client="CLI", version=""),
        Neutral((*ev.TOOL_EVENTS, ev.AGENT_STOP), agent_type="cli", generation_id=""),
        Neutral(ev.STOP_EVENTS, background_tasks=[], session_crons=[]),
    )
    unsent_keys = {"cwd": (ev.SESSION_START,)}
    answers = {
        **ClaudeFamily.answers,
        **ignored(HALT, family.SYSTEM_MESSAGE),
        EXIT_2: (TwoWay("deny", *GATES), *blocking(after_a_tool="pass")),
        family.BLOCK: (TwoWay("continue", *ev.STOP_EVENTS), *blocking(after_a_tool="pass")),
        # It ends no run. At a stop, with a reason, it even means the reverse.
        _HALT: (ReadOnly("deny", *GATES),),
        Keys(HALT.when, text="stopReason reason", needs_text=True): (ReadOnly("continue", *ev.STOP_EVENTS),),
        # Unless it is suppressed, the whole answer to a prompt or a start reaches the model as text.
        Keys(text="systemMessage", beside={"suppressOutput": True}): (TwoWay("message"),),
    }
    silence = ""
    timeout_denies = ev.GUARD_EVENTS
    merges_rewrites = True
    expands_home = True
    output_wait = 0.0
    runs_side_by_side = True
    runs_once_by = ("run",)
    matched_fields = dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT, ev.NOTIFICATION), "cause")
    shell = "bash"
    windows_shell = "git"
    project_variables = ("CODEBUDDY_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    marker_variables = (
        "CODEBUDDY_SERVICE_PROXY_URL",
        "CLIENT_INFO_PRODUCT_VERSION",
        "GALILEO_ENABLE",
        "GALILEO_SDK_READY",
    )
    shared_settings = ".codebuddy/settings.json"
    variable_files = (INHERITED, "~/.codebuddy/settings.json", shared_settings, ".codebuddy/settings.local.json")

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        (event,) = super().parse_event(native, payload, root)
        if event.tool_name != WRAPPER:
            return [event]
        wrapped = event.but(tool_name=string(event.tool_input, "toolName"), tool_input=dig(event.tool_input, "params"))
        wrapped.calls = tuple(self.parse_calls(wrapped))
        is_unheard = event.name == ev.BEFORE_TOOL and wrapped.calls[0].kind != kind.MCP
        return [event.but(extra_firing=True), *([wrapped] if is_unheard else [])]

    def understands(self, target: Wire, event: Event, native: str) -> bool:
        return super().understands(target, event, native) and not _is_unwrapped(event)

    def refine(self, event: Event, payload: Json) -> None:
        event.subagent_type = event.subagent_type if event.subagent else ""  # the main agent's is "cli"
        response = mapping(payload, self.result_key)
        if response.get("is_error"):
            event.name, event.result = ev.TOOL_FAILURE, string(response, "error")
        if "exitCode" in response:  # only a command that failed comes with its output
            event.exit_code = response["exitCode"] or 0
            event.result = command_output(string(response, "error"))

    def response(self, event: Event) -> object:
        call, failed = event.calls[0], event.name == ev.TOOL_FAILURE
        if call.kind == kind.SHELL:
            streams = f"Stdout: {event.result or _EMPTY}\nStderr: {_EMPTY}"
            text = f"Command: {call.args.get('command')}\n{streams}\nExit Code: {event.exit_code}\nSignal: (none)"
            ending = {"exitCode": event.exit_code, "signal": None, "interrupted": False}
            return {**ending, "is_error": True, "error": text} if failed else ending
        if failed:
            return {"is_error": True, "error": event.result}
        return text_blocks(event.result) if call.kind == kind.MCP else event.result

    def more_payload(self, event: Event) -> Json:
        return {**super().more_payload(event), **({"call_id": event.call_id} if event.calls else {})}

    def holds(self, condition: str, event: Event) -> bool:
        from ..claude_code.permission_rule import covers

        return not event.calls or covers(condition, event)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        if _is_unwrapped(event) and decision.rewrite is not None and "toolName" not in decision.rewrite:
            decision = decision.but(rewrite={"toolName": event.tool_name, "params": decision.rewrite})
        answer = super().write_answer(event, decision)
        if answer.code and event.name == ev.BEFORE_TOOL:
            # Exit 2 holds where the shell prints ahead of the JSON, and the JSON holds against an earlier allow.
            answer.stdout = dumps(self.output(event, decision))
        return answer

    def decide(self, event: Event, answer: Answer) -> Decision:
        data = json_object(answer.stdout)
        if answer.code == EXIT_2.code:  # standard error is only the last resort for a reason
            reason = answer.stdout.strip() if data is None else string(_REASON.value_in(data))
            answer = Answer(stderr=reason or answer.stderr, code=answer.code)
        elif answer.code and not PERMISSION_DENY.is_in(data or {}):
            return crashed(answer)
        return super().decide(event, answer)


def command_output(report: str) -> str:
    streams = report.partition("\nStdout: ")[2].rpartition("\nExit Code: ")[0]
    return "".join(text for text in streams.rsplit("\nStderr: ", 1) if text != _EMPTY)


def _is_unwrapped(event: Event) -> bool:
    return string(event.payload, "tool_name") == WRAPPER != event.tool_name


WIRES = {"": CodeBuddy()}
