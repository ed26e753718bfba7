from __future__ import annotations

from ....bridge.text.values import number_after, string
from ....bridge.wire import claude_family as family
from ....bridge.wire.answers import EXIT_2, Exit, TwoWay
from ....bridge.wire.base import INHERITED, UNTIL_TIMEOUT, Json, Neutral, On
from ....bridge.wire.claude_family import HALT, ClaudeFamily, blocking, ignored, renamed
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.rare_matchers import AliasesOrRegex
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Decision, lines
from ....canonical.event import Event

_SHELL_OPTIONS = (
    Option(kind.FOLDER, "directory"),
    Option(kind.BACKGROUND, "is_background"),
    Option(kind.TIMEOUT, "timeout"),
)


class QwenCode(ClaudeFamily):
    agent = "qwen-code"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny ask"),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow", reads="rewrite stop"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context replace"),
        "PostToolUseFailure": On(ev.TOOL_FAILURE, can="context"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "SubagentStart": On(ev.SUBAGENT_START, can="context"),
        "SubagentStop": On(ev.SUBAGENT_STOP, can="continue"),
        "PreCompact": On(ev.BEFORE_COMPACT, can="context"),
        **family.watched("SessionEnd StopFailure PostCompact Notification"),
    }
    tools = (
        renamed(family.BASH, "run_shell_command", aliases="Shell").but(options=_SHELL_OPTIONS),
        Tool("monitor", kind.SHELL, variant="background", aliases="Monitor", command="command"),
        renamed(family.READ, "read_file", aliases="ReadFile").but(options=(Lines("offset", count="limit", start=0),)),
        renamed(family.WRITE, "write_file", aliases="WriteFile"),
        renamed(family.EDIT, "edit"),
        renamed(family.NOTEBOOK_EDIT, "notebook_edit"),
        renamed(family.GREP, "grep_search", aliases="SearchFiles").but(options=(Option(kind.FILE_FILTER, "glob"),)),
        Tool("glob", kind.FIND, aliases="Glob FindFiles", pattern="pattern", path="path"),
        Tool("list_directory", kind.FIND, variant="list", aliases="ListFiles ReadFolder", path="path"),
        renamed(family.WEB_FETCH, "web_fetch"),
        renamed(family.WEB_SEARCH, "web_search"),
        renamed(family.AGENT, "agent"),
        renamed(family.TODO_LIST, "todo_write"),
        renamed(family.SKILL, "skill"),
        renamed(family.QUESTION, "ask_user_question"),
        *other_tools("exec"),
    )
    neutral_keys = (
        Neutral(ev.EVENTS, transcript_path="", permission_mode="default"),
        Neutral((ev.SESSION_START,), model=""),
    )
    answers = {
        **ClaudeFamily.answers,
        **ignored(EXIT_2),
        Exit(2, needs_text=True): blocking(after_a_tool="pass"),
        family.BLOCK: family.WRITTEN_BLOCK + blocking(after_a_tool="pass"),
        family.DECISION_DENY: blocking(after_a_tool="pass"),
        # It ends no run. It keeps a denial from losing to a later allow, and replaces a result.
        HALT: (TwoWay("deny", ev.BEFORE_TOOL), TwoWay("replace", *ev.RESULT_EVENTS), *blocking(after_a_tool="pass")),
    }
    reads_json_after_failure = False
    reads_json_on_stderr = True
    output_wait = UNTIL_TIMEOUT
    runs_side_by_side = True
    runs_once_by = ("run", "name")
    matcher = AliasesOrRegex()
    cwd_is_root = True
    modes = {"auto_edit": ev.EDIT_MODE, "yolo": ev.UNRESTRICTED_MODE, **ClaudeFamily.modes}
    time_key = "timestamp"
    shell = "bash"
    windows_shell = "cmd"
    project_variables = ("QWEN_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR")
    session_variables = ("QWEN_CODE_SESSION_ID",)
    plugin_variables = ("CLAUDE_PLUGIN_ROOT",)
    plugin_placeholders = plugin_variables
    shared_settings = ".qwen/settings.json"
    variable_files = (
        *("${QWEN_HOME:-~/.qwen}/settings.json", shared_settings),
        *("~/.env", "${QWEN_HOME:-~/.qwen}/.env", ".qwen/.env|.env", INHERITED),
    )
    expands_settings = True
    marker_variables = (
        *("QWEN_CODE_AGENT_ID", "QWEN_CODE_CLI", "QWEN_CODE_LAUNCHER_PID", "QWEN_CODE_MANAGED_NPM_PIN"),
        *("QWEN_CODE_MANAGED_NPM_ROOT", "QWEN_CODE_MODEL", "QWEN_CODE_MODEL_IDENTITY", "QWEN_CODE_NO_RELAUNCH"),
        *("QWEN_CODE_PRIVATE_RELAUNCH_ENV_PROVENANCE", "QWEN_CODE_PROJECT_DIR", "QWEN_CODE_PROMPT_ID"),
        "QWEN_CODE_STARTUP_VERSION",
    )

    def refine(self, event: Event, payload: Json) -> None:
        # The prompt event comes again after each round of tools, with no prompt.
        event.extra_firing = event.name == ev.BEFORE_PROMPT and not event.prompt
        event.call_id = string(payload, "tool_call_id") or event.call_id  # the one that its transcript has
        if event.tool_name == "run_shell_command" and event.result.startswith("Command: "):
            event.exit_code = number_after("\nExit Code: ", event.result)
            output, found, _ = event.result.partition("\nOutput: ")[2].rpartition("\nError: ")
            event.result = event.result if not found else "" if output == "(empty)" else output

    def output(self, event: Event, decision: Decision) -> Json:
        if decision.result is not None:  # context beside it would be dropped
            decision = decision.but(result=lines(decision.result, decision.context))
        return super().output(event, decision)

    def more_payload(self, event: Event) -> Json:
        return {"error": _model_text(event)} if event.name == ev.TOOL_FAILURE else super().more_payload(event)

    def response(self, event: Event) -> object:
        return {"llmContent": _model_text(event), "returnDisplay": event.result}


def _model_text(event: Event) -> str:
    call = event.calls[0]
    if call.kind != kind.SHELL:
        return event.result
    command, output = call.args.get("command", ""), event.result or "(empty)"
    return f"Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\nExit Code: {event.exit_code}"


WIRES = {"": QwenCode()}
