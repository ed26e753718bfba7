from __future__ import annotations

import os

from ....bridge.text.values import dig, json_object, string
from ....bridge.wire.base import On, crashed
from ....bridge.wire.claude_family import TOOL_KEYS, ClaudeFamily
from ....bridge.wire.tools import Tool, UnreadableCall, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, DENY, PASS, Answer, Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_PATH = "file_path path"
_ANY_MCP_TOOL = "mcp_call_tool"


class Devin(ClaudeFamily):
    agent = "devin"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="context", reads="deny"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny allow rewrite", reads="ask"),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, reads="context"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "PostCompaction": On(ev.AFTER_COMPACT),
    }
    tools = (
        Tool("exec", kind.SHELL, command="command"),
        Tool("write_to_process", kind.SHELL, variant="input", unconfirmed=True, command="text_input command"),
        Tool("read", kind.READ, unconfirmed=True, path=_PATH),
        Tool("notebook_read", kind.READ, variant="notebook", unconfirmed=True, path=f"notebook_path {_PATH}"),
        Tool("write", kind.WRITE, unconfirmed=True, path=_PATH, content="content"),
        Tool("edit", kind.EDIT, unconfirmed=True, path=_PATH, old="old_string", new="new_string"),
        Tool(
            "notebook_edit",
            kind.EDIT,
            variant="notebook",
            unconfirmed=True,
            path=f"notebook_path {_PATH}",
            new="new_source",
        ),
        *patch_tools("apply_patch", "input"),
        Tool("grep", kind.SEARCH, unconfirmed=True, pattern="pattern"),
        Tool("glob", kind.FIND, unconfirmed=True, pattern="pattern", fixed={"pattern": "*"}),
        Tool("webfetch", kind.WEB_FETCH, unconfirmed=True, url="url"),
        Tool("run_subagent", kind.AGENT, unconfirmed=True, prompt="task prompt"),
        *other_tools("get_output kill_shell"),
    )
    keys = {"session": "session_id"}
    event_keys = {
        **ClaudeFamily.event_keys,
        ev.BEFORE_TOOL: TOOL_KEYS,
        ev.AFTER_TOOL: TOOL_KEYS,
        ev.AFTER_COMPACT: {"text": "summary"},
    }
    matched_fields = {}
    project_variables = ("DEVIN_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    plain_context = ()
    merges_rewrites = True
    shows_messages = False

    def recognises(self, payload: Json) -> bool:
        if any(key in payload for key in ("transcript_path", "timestamp", "cursor_version")):
            return False
        return (
            "DEVIN_PROJECT_DIR" in os.environ
            or "prompt_id" in payload
            or bool(self.tool_named(string(payload, "tool_name")))
        )

    def refine(self, event: Event, payload: Json) -> None:
        if dig(payload, "tool_response", "success") is False:
            event.name = ev.TOOL_FAILURE
            event.result = string(payload, "tool_response", "error") or event.result

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.tool_name != _ANY_MCP_TOOL:
            return super().parse_calls(event)
        server, name = (string(event.tool_input, key) for key in ("server_name", "tool_name"))
        if not (server and name):
            return [UnreadableCall(kind.MCP, {})]
        return [kind.ToolCall(kind.MCP, dig(event.tool_input, "arguments") or {}, server=server, name=name)]

    def rewritten(self, event: Event, changes: dict[int, Any]) -> Any:
        return None if event.tool_name == _ANY_MCP_TOOL else super().rewritten(event, changes)

    def output(self, event: Event, decision: Decision) -> Json:
        # `permissionDecision` is not documented here.
        stated = {DENY: {"decision": "block", "reason": decision.reason}, ALLOW: {"decision": "approve"}}
        return {**super().output(event, decision.but(verdict=PASS, message="")), **stated.get(decision.verdict, {})}

    def response(self, event: Event) -> Any:
        failed = event.name == ev.TOOL_FAILURE
        return {"success": not failed, "output": event.result, "error": event.result if failed else None}

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code not in (0, 2) and json_object(answer.stdout) is not None:
            return crashed(answer)
        return super().decide(event, answer)

    def blocks(self, event: Event, data: Json) -> bool:
        return data.get("decision") in ("block", "deny")

    def decide_json(self, event: Event, data: Json) -> Decision:
        # What Devin makes of the nested verdicts is unknown: a refusal is kept, and an allow is not.
        decision = super().decide_json(event, data)
        if decision.verdict in (PASS, ALLOW):
            decision.verdict = ALLOW if data.get("decision") == "approve" else PASS
        return decision


WIRES = {"": Devin()}
