from __future__ import annotations

import os

from ....bridge.text.values import dig, string
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, ReadOnly, TwoWay
from ....bridge.wire.base import Json, On
from ....bridge.wire.claude_family import ClaudeFamily, blocking
from ....bridge.wire.mcp_gateway import McpGateway
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event

_PATH = "file_path path"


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
    event_keys = {**family.WITHOUT_CALL_IDS, ev.AFTER_COMPACT: {"text": "summary"}}
    # What Devin makes of the nested verdicts is unknown: a refusal is kept, and an allow is not.
    answers = {
        EXIT_2: blocking(),
        family.BLOCK: (
            TwoWay("deny", *family.GATES),
            TwoWay("continue", ev.AGENT_STOP),
            ReadOnly("context", *ev.RESULT_EVENTS),
        ),
        family.DECISION_DENY: blocking(),
        family.APPROVE: (TwoWay("allow"),),
        family.HALT: ClaudeFamily.answers[family.HALT],
        family.ADDED_CONTEXT: (TwoWay("context"),),
        family.NEW_INPUT: (TwoWay("rewrite", ev.BEFORE_TOOL),),
        family.SYSTEM_MESSAGE: (ReadOnly("message"),),
        family.PERMISSION_DENY: (ReadOnly("deny", ev.BEFORE_TOOL),),
        family.PERMISSION_ASK: (ReadOnly("ask", ev.BEFORE_TOOL),),
        family.REQUEST_DENY: (ReadOnly("deny", ev.PERMISSION),),
    }
    mcp_gateway = McpGateway("mcp_call_tool", server="server_name", tool="tool_name", arguments="arguments")
    error_key = "tool_response.error"
    matched_fields = {}
    project_variables = ("DEVIN_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    reads_json_after_failure = False
    merges_rewrites = True
    shows_messages = False

    def recognises(self, payload: Json) -> bool:
        if any(key in payload for key in ("transcript_path", "timestamp", "cursor_version")):
            return False
        is_own_tool = bool(self.tool_named(string(payload, "tool_name")))
        return is_own_tool or "DEVIN_PROJECT_DIR" in os.environ or "prompt_id" in payload

    def refine(self, event: Event, payload: Json) -> None:
        if dig(payload, "tool_response", "success") is False:
            event.name = ev.TOOL_FAILURE

    def response(self, event: Event) -> object:
        return {"success": event.name != ev.TOOL_FAILURE, "output": event.result, "error": None}


WIRES = {"": Devin()}
