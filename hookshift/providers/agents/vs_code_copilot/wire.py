from __future__ import annotations

from ....bridge.text.values import dig, mapping
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Exit, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import Json, Neutral, On
from ....bridge.wire.claude_family import BLOCK, CALL_KEYS, GATES, HALT, NESTED_BLOCK, OWN, ClaudeFamily, ignored
from ....bridge.wire.options import Lines
from ....bridge.wire.rare_matchers import Ignored
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Decision
from ....canonical.event import Event
from ..copilot_cli.wire import is_from_cli

_STOP_KEYS = {"repeated": "stop_hook_active"}
_HALT_DENIES = ReadOnly("deny", ev.BEFORE_PROMPT, ev.BEFORE_TOOL)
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
        Tool("send_to_terminal", kind.SHELL, variant="input", command="command"),
        *(
            Tool(name, kind.SHELL, variant="task", unconfirmed=True, command="command")
            for name in ("create_and_run_task", "run_task", "run_notebook_cell")
        ),
        Tool("read_file", kind.READ, path="filePath", options=(Lines("startLine", last="endLine"),)),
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
    neutral_keys = (
        Neutral(ev.EVENTS, transcript_path=""),
        Neutral((ev.SESSION_START,), model=""),
    )
    answers = {
        **ClaudeFamily.answers,
        **ignored(PLAIN_TEXT),
        EXIT_2: (ReadOnly("deny", *GATES), ReadOnly("context", ev.AFTER_TOOL)),
        Exit(2, needs_text=True): (ReadOnly("continue", *ev.STOP_EVENTS),),
        # The source reads a stop hook's answer from the nested part, the documentation from the top; both get it.
        NESTED_BLOCK: (TwoWay("continue", *ev.STOP_EVENTS),),
        BLOCK: (
            TwoWay("deny", ev.BEFORE_PROMPT),
            TwoWay("continue", *ev.STOP_EVENTS),
            ReadOnly("context", ev.AFTER_TOOL),
        ),
        Keys(text="additionalContext"): (ReadOnly("context", ev.BEFORE_PROMPT),),
        HALT: (TwoWay("stop"), _HALT_DENIES),
        Keys(text="stopReason", needs_text=True): (ReadOnly("stop"), _HALT_DENIES),
    }
    matcher = Ignored()
    time_key = "timestamp"
    causes = {"new": "start"}
    mcp_prefix = "mcp_"
    mcp_separator = "_"
    default_timeout = 30.0
    windows_shell = "powershell"
    exit_is_success = True
    reads_json_after_failure = False

    def recognises(self, payload: Json) -> bool:
        return "timestamp" in payload and "cursor_version" not in payload and not is_from_cli(payload)

    def decide_json(self, event: Event, data: Json) -> Decision:
        """VS Code drops an answer, or its nested part, that names another event."""
        names = (None, event.native, _PARENT_EVENTS.get(event.native))
        if data.get("hookEventName") not in names:
            return Decision()
        own = mapping(data, OWN) if dig(data, OWN, "hookEventName") in names else {}
        seen = {**data, OWN: own}
        if event.name == ev.AGENT_STOP or (event.name == ev.SUBAGENT_STOP and "decision" in own):
            seen.pop("decision", None)  # by its source, only the nested one counts
        return super().decide_json(event, seen)


WIRES = {"": VsCodeCopilot()}
