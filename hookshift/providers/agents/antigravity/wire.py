"""Antigravity. Before a tool it fails closed: any output that is not a decision, even `{}`, denies the call."""

from __future__ import annotations

from ....bridge.text.paths import slashed
from ....bridge.text.values import dig, json_object, listed, mapping, parsed, present, string
from ....bridge.wire.base import GO_ON, On, Wire, crashed
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, PASS, Answer, Decision, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

MCP_TOOL = "call_mcp_tool"
_CALL_KEYS = {"tool_name": "toolCall.name", "tool_input": "toolCall.args"}
# `allow` has stopped skipping approval; `auto_approve` took its place.
_VERDICTS = {
    "deny": DENY,
    "deny_unless_prior_grant": DENY,
    "ask": ASK,
    "force_ask": ASK,
    "allow": PASS,
    "auto_approve": ALLOW,
}


class Antigravity(Wire):
    agent = "antigravity"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny ask rewrite", reads="allow"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE),
        "PreInvocation": On(ev.BEFORE_MODEL, can="context"),
        "PostInvocation": On(ev.AFTER_MODEL, can="context stop"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
    }
    tools = (
        Tool("run_command", kind.SHELL, command="CommandLine"),
        Tool("manage_task", kind.SHELL, variant="input", command="Input", fixed={"Action": "send_input"}),
        Tool("view_file", kind.READ, path="AbsolutePath"),
        Tool("write_to_file", kind.WRITE, path="TargetFile", content="CodeContent"),
        Tool("replace_file_content", kind.EDIT, path="TargetFile", old="TargetContent", new="ReplacementContent"),
        Tool(
            "multi_replace_file_content",
            kind.EDIT,
            unconfirmed=True,
            path="TargetFile",
            old="ReplacementChunks[].TargetContent",
            new="ReplacementChunks[].ReplacementContent",
        ),
        Tool("grep_search", kind.SEARCH, pattern="Query", path="SearchPath"),
        Tool("find_by_name", kind.FIND, pattern="Pattern", path="SearchDirectory"),
        Tool("list_dir", kind.FIND, variant="list", path="DirectoryPath"),
        Tool("read_url_content", kind.WEB_FETCH, url="Url"),
        Tool("search_web", kind.WEB_SEARCH, query="query"),
        Tool("invoke_subagent", kind.AGENT, unconfirmed=True, prompt="Subagents[].Prompt"),
    )
    keys = {"session": "conversationId", "transcript": "transcriptPath", "model": "modelName"}
    event_keys = {ev.BEFORE_TOOL: _CALL_KEYS, ev.AFTER_TOOL: _CALL_KEYS}
    name_key = ""
    result_key = "error"
    session_variables = ("ANTIGRAVITY_CONVERSATION_ID",)
    default_timeout = 30.0
    merges_rewrites = True
    shows_messages = False

    def stated_root(self, payload: Json) -> str:
        return slashed(string(payload, "workspacePaths", 0))

    def refine(self, event: Event, payload: Json) -> None:
        event.cwd = string(event.tool_input, "Cwd") or self.stated_root(payload) or event.cwd
        if event.name == ev.SESSION_START:
            event.cause = "start"
        elif event.name == ev.AFTER_TOOL:
            # It also fires after steps that call no tool.
            event.extra_firing, event.tool_name = not event.tool_name, event.tool_name or "(none)"
            event.name = ev.TOOL_FAILURE if event.result else event.name

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        given = event.tool_input
        if event.tool_name == MCP_TOOL:
            arguments = parsed(dig(given, "Arguments")) or {}
            return [
                kind.ToolCall(kind.MCP, arguments, server=string(given, "ServerName"), name=string(given, "ToolName"))
            ]
        if event.tool_name == "manage_task" and string(given, "Action") not in ("", "send_input"):
            return [kind.ToolCall(kind.OTHER, given, name=event.tool_name)]
        return super().parse_calls(event)

    def rewritten(self, event: Event, changes: dict[int, Any]) -> Any:
        is_mcp = event.tool_name == MCP_TOOL
        return {**event.tool_input, "Arguments": changes[0]} if is_mcp else super().rewritten(event, changes)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        is_silent = event.name == ev.BEFORE_TOOL and not decision.effects()
        return Answer() if is_silent else super().write_answer(event, decision)

    def output(self, event: Event, decision: Decision) -> Json:
        if event.name == ev.BEFORE_TOOL:
            # A rewrite needs a decision beside it, and on older builds `allow` would skip the user's approval.
            word = {DENY: "deny", ASK: "force_ask"}.get(decision.verdict, "ask")
            return present(decision=word, reason=decision.reason, overwrite=decision.rewrite)
        if decision.follow_up:
            return {"decision": "continue", "reason": decision.follow_up}
        steps = [{"userMessage": decision.context}] if decision.context else None
        return present(injectSteps=steps, terminationBehavior="terminate" if decision.stop else None)

    def name_of(self, call: kind.ToolCall) -> str:
        return MCP_TOOL if call.kind == kind.MCP else super().name_of(call)

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        if call.kind == kind.MCP:
            return {"ServerName": call.server, "ToolName": call.name, "Arguments": call.args}
        given = super().input_of(call, event)
        return {**given, "Cwd": event.cwd} if call.kind == kind.SHELL else given

    def more_payload(self, event: Event) -> Json:
        more: Json = {"workspacePaths": [event.root]}
        if event.name in ev.RESULT_EVENTS:
            more["error"] = (event.result or "failed") if event.name == ev.TOOL_FAILURE else ""
        elif event.name == ev.AGENT_STOP:
            more.update(executionNum=event.rounds, terminationReason="model_stop", error="", fullyIdle=True)
        return more

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        from ....bridge.text.patterns import is_word

        return subject == matcher if is_word(matcher) else super().matches(matcher, subject, native)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code:
            return crashed(answer, denies=event.name == ev.BEFORE_TOOL)
        data = mapping(json_object(answer.stdout))
        if event.name != ev.BEFORE_TOOL:
            steps = (_step_text(step) for step in listed(data, "injectSteps"))
            follow_up = (string(data, "reason") or GO_ON) if data.get("decision") == "continue" else ""
            return Decision(
                context=lines(*steps), follow_up=follow_up, stop=data.get("terminationBehavior") == "terminate"
            )
        if not answer.stdout.strip():
            return Decision()
        if string(data, "decision") not in _VERDICTS:
            return Decision(DENY, failure="printed something other than a decision")
        rewrite = {**mapping(event.tool_input), **data["overwrite"]} if mapping(data, "overwrite") else None
        return Decision(_VERDICTS[data["decision"]], reason=string(data, "reason"), rewrite=rewrite)


def _step_text(step: Any) -> str:
    return (
        string(step, "userMessage")
        or string(step, "ephemeralMessage")
        or string(step, "systemMessage", "systemMessage")
    )


WIRES = {"": Antigravity()}
