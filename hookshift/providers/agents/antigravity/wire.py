"""Antigravity. Before a tool it fails closed: any output that is not a decision, even `{}`, denies the call."""

from __future__ import annotations

from ....bridge.text.values import json_object, listed, mapping, present, string
from ....bridge.wire.answers import Keys, ReadOnly, TwoWay
from ....bridge.wire.base import Json, On, Wire
from ....bridge.wire.matchers import NamesElseRegex
from ....bridge.wire.mcp_gateway import McpGateway
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision, lines
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


MCP_TOOL = McpGateway("call_mcp_tool", server="ServerName", tool="ToolName", arguments="Arguments")
_VERDICT_WORDS = ("deny", "deny_unless_prior_grant", "ask", "force_ask", "allow", "auto_approve")
_CALL_KEYS = {"tool_name": "toolCall.name", "tool_input": "toolCall.args"}


def _decision(word: str) -> Keys:
    return Keys({"decision": word}, text="reason")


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
        Tool("run_command", kind.SHELL, command="CommandLine", options=(Option(kind.FOLDER, "Cwd"),)),
        Tool("manage_task", kind.SHELL, variant="input", command="Input", fixed={"Action": "send_input"}),
        Tool("view_file", kind.READ, path="AbsolutePath", options=(Lines("StartLine", last="EndLine"),)),
        Tool("write_to_file", kind.WRITE, path="TargetFile", content="CodeContent"),
        Tool(
            "replace_file_content",
            kind.EDIT,
            path="TargetFile",
            old="TargetContent",
            new="ReplacementContent",
            options=(Option(kind.EVERY_MATCH, "AllowMultiple"),),
        ),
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
    answers = {
        # A rewrite needs a decision beside it, and on older builds `allow` would skip the user's approval.
        Keys(text="overwrite", beside={"decision": "ask"}, needs_text=True): (TwoWay("rewrite"),),
        _decision("deny"): (TwoWay("deny"),),
        _decision("deny_unless_prior_grant"): (ReadOnly("deny"),),
        _decision("force_ask"): (TwoWay("ask"),),
        _decision("ask"): (ReadOnly("ask"),),
        _decision("allow"): (ReadOnly("pass"),),  # it has stopped skipping approval; `auto_approve` took its place
        _decision("auto_approve"): (ReadOnly("allow"),),
        _decision("continue"): (TwoWay("continue", ev.AGENT_STOP),),
        Keys({"terminationBehavior": "terminate"}): (TwoWay("stop"),),
    }
    failure_denies = (ev.BEFORE_TOOL,)
    matcher = NamesElseRegex()
    mcp_gateway = MCP_TOOL
    roots_key = "workspacePaths"
    name_key = ""
    result_key = "error"
    session_variables = ("ANTIGRAVITY_CONVERSATION_ID",)
    default_timeout = 30.0
    windows_shell = "cmd"
    merges_rewrites = True
    shows_messages = False

    def refine(self, event: Event, payload: Json) -> None:
        event.cwd = string(event.tool_input, "Cwd") or event.cwd
        if event.name == ev.AFTER_TOOL:
            # It also fires after steps that call no tool.
            event.extra_firing, event.tool_name = not event.tool_name, event.tool_name or "(none)"
            event.name = ev.TOOL_FAILURE if event.result else event.name

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        given = event.tool_input
        if event.tool_name == "manage_task" and string(given, "Action") not in ("", "send_input"):
            return [kind.ToolCall(kind.OTHER, given, name=event.tool_name)]
        return super().parse_calls(event)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        is_silent = event.name == ev.BEFORE_TOOL and not decision.effects()
        return Answer() if is_silent else super().write_answer(event, decision)

    def name_of(self, call: kind.ToolCall) -> str:
        return MCP_TOOL.name if call.kind == kind.MCP else super().name_of(call)

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        if call.kind == kind.MCP:
            return MCP_TOOL.write_input(call)
        given = super().input_of(call, event)
        return {**given, "Cwd": event.cwd} if call.kind == kind.SHELL else given

    def more_payload(self, event: Event) -> Json:
        more: Json = {}
        if event.name in ev.RESULT_EVENTS:
            more["error"] = (event.result or "failed") if event.name == ev.TOOL_FAILURE else ""
        elif event.name == ev.AGENT_STOP:
            more.update(executionNum=event.rounds, terminationReason="model_stop", error="", fullyIdle=True)
        return more

    def output(self, event: Event, decision: Decision) -> Json:
        steps = [{"userMessage": decision.context}] if decision.context else None
        return {**present(injectSteps=steps), **super().output(event, decision)}

    def decide(self, event: Event, answer: Answer) -> Decision:
        data = mapping(json_object(answer.stdout))
        is_read = event.name == ev.BEFORE_TOOL and not answer.code and answer.stdout.strip()
        if is_read and data.get("decision") not in _VERDICT_WORDS:
            return Decision(DENY, failure="printed something other than a decision")
        return super().decide(event, answer)

    def decide_json(self, event: Event, data: Json) -> Decision:
        context = lines(*map(_step_text, listed(data, "injectSteps")))
        return super().decide_json(event, data).but(context=context)


def _step_text(step: Any) -> str:
    return (
        string(step, "userMessage")
        or string(step, "ephemeralMessage")
        or string(step, "systemMessage", "systemMessage")
    )


WIRES = {"": Antigravity()}
