from __future__ import annotations

from ....bridge.clock import iso_now
from ....bridge.text.values import mapping, string
from ....bridge.wire.base import On, crashed
from ....bridge.wire.claude_family import CALL_KEYS, OWN, ClaudeFamily
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision
from ..copilot_cli.wire import is_from_cli

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_STOP_KEYS = {"repeated": "stop_hook_active"}
_PARENT_EVENTS = {"SubagentStop": "Stop", "SubagentStart": "SessionStart"}


class VsCodeCopilot(ClaudeFamily):
    agent = "vs-code-copilot"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context stop"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny ask allow rewrite context"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context"),
        "PreCompact": On(ev.BEFORE_COMPACT),
        "SubagentStart": On(ev.SUBAGENT_START, can="context"),
        "SubagentStop": On(ev.SUBAGENT_STOP, can="continue stop"),
        "Stop": On(ev.AGENT_STOP, can="continue stop"),
    }
    tools = (
        Tool("run_in_terminal", kind.SHELL, command="command", description="explanation", fixed={"mode": "sync"}),
        *(
            Tool(name, kind.SHELL, variant="task", unconfirmed=True, command="command")
            for name in ("create_and_run_task", "run_task", "run_notebook_cell")
        ),
        Tool("read_file", kind.READ, path="filePath"),
        Tool("create_file", kind.WRITE, path="filePath", content="content"),
        Tool("replace_string_in_file", kind.EDIT, path="filePath", old="oldString", new="newString"),
        Tool(
            "multi_replace_string_in_file",
            kind.EDIT,
            path="replacements[].filePath",
            old="replacements[].oldString",
            new="replacements[].newString",
        ),
        Tool("insert_edit_into_file", kind.EDIT, path="filePath", new="code"),
        Tool("edit_notebook_file", kind.EDIT, variant="notebook", path="filePath", new="newCode"),
        *patch_tools("apply_patch", "input"),
        Tool("grep_search", kind.SEARCH, pattern="query", fixed={"isRegexp": True}),
        Tool("semantic_search", kind.SEARCH, variant="semantic", pattern="query"),
        Tool("file_search", kind.FIND, pattern="query"),
        Tool("list_dir", kind.FIND, variant="list", path="path"),
        Tool("fetch_webpage", kind.WEB_FETCH, url="urls[]", prompt="query"),
        *(
            Tool(name, kind.AGENT, unconfirmed=True, prompt="prompt query")
            for name in ("runSubagent", "search_subagent", "execution_subagent")
        ),
        *other_tools("run_vscode_command create_directory"),
    )
    event_keys = {**ClaudeFamily.event_keys, ev.AFTER_TOOL: CALL_KEYS, **dict.fromkeys(ev.STOP_EVENTS, _STOP_KEYS)}
    causes = {"new": "start"}
    mcp_prefix = "mcp_"
    mcp_separator = "_"
    default_timeout = 30.0
    exit_is_success = True
    plain_context = ()

    def recognises(self, payload: Json) -> bool:
        return "timestamp" in payload and "cursor_version" not in payload and not is_from_cli(payload)

    def own_output(self, event: Event, decision: Decision) -> Json:
        # The source reads a stop hook's answer from here, the documentation from the top level; both get it.
        continuing = {"decision": "block", "reason": decision.follow_up} if decision.follow_up else {}
        return {**super().own_output(event, decision), **continuing}

    def more_payload(self, event: Event) -> Json:
        return {"timestamp": iso_now(), **super().more_payload(event)}

    def subject(self, event: Event) -> str | None:
        return None

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        return True

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 0 or (answer.code == 2 and (answer.stderr.strip() or event.name not in ev.STOP_EVENTS)):
            return super().decide(event, answer)
        return crashed(answer)

    def blocks(self, event: Event, data: Json) -> bool:
        return event.name != ev.BEFORE_TOOL and super().blocks(event, data)

    def decide_json(self, event: Event, data: Json) -> Decision:
        own, names = mapping(data, OWN), (None, event.native, _PARENT_EVENTS.get(event.native))
        if data.get("hookEventName") not in names:
            return Decision()
        own = own if own.get("hookEventName") in names else {}
        seen = {**data, OWN: own}
        if event.name == ev.AGENT_STOP or (event.name == ev.SUBAGENT_STOP and "decision" in own):
            seen.update(decision=own.get("decision"), reason=own.get("reason"))
        if event.name == ev.BEFORE_PROMPT:
            seen[OWN] = {"additionalContext": data.get("additionalContext"), **own}
        if string(data, "stopReason"):
            seen["continue"] = False
        return super().decide_json(event, seen)

    def halted(self, event: Event, decision: Decision, reason: str) -> Decision:
        halted = super().halted(event, decision, reason)
        return halted.but(verdict=DENY) if event.name == ev.BEFORE_TOOL else halted


WIRES = {"": VsCodeCopilot()}
