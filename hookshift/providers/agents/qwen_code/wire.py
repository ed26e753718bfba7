from __future__ import annotations

from ....bridge.clock import iso_now
from ....bridge.text.values import json_object, number_after
from ....bridge.wire.base import On, crashed
from ....bridge.wire.claude_family import ClaudeFamily
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event


class QwenCode(ClaudeFamily):
    agent = "qwen-code"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny ask"),
        "PermissionRequest": On(ev.PERMISSION, can="deny allow", reads="rewrite stop"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context replace"),
        "PostToolUseFailure": On(ev.TOOL_FAILURE, can="context"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "StopFailure": On(ev.ERROR),
        "SubagentStart": On(ev.SUBAGENT_START, can="context"),
        "SubagentStop": On(ev.SUBAGENT_STOP, can="continue"),
        "PreCompact": On(ev.BEFORE_COMPACT, can="context"),
        "PostCompact": On(ev.AFTER_COMPACT),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        Tool("run_shell_command", kind.SHELL, aliases=("Bash", "Shell"), command="command", description="description"),
        Tool("monitor", kind.SHELL, variant="background", aliases=("Monitor",), command="command"),
        Tool("read_file", kind.READ, aliases=("Read", "ReadFile"), path="file_path"),
        Tool("write_file", kind.WRITE, aliases=("Write", "WriteFile"), path="file_path", content="content"),
        Tool("edit", kind.EDIT, aliases=("Edit",), path="file_path", old="old_string", new="new_string"),
        Tool(
            "notebook_edit",
            kind.EDIT,
            variant="notebook",
            aliases=("NotebookEdit",),
            path="notebook_path",
            new="new_source",
        ),
        Tool("grep_search", kind.SEARCH, aliases=("Grep", "SearchFiles"), pattern="pattern", path="path"),
        Tool("glob", kind.FIND, aliases=("Glob", "FindFiles"), pattern="pattern", path="path"),
        Tool("list_directory", kind.FIND, variant="list", aliases=("ListFiles", "ReadFolder"), path="path"),
        Tool("web_fetch", kind.WEB_FETCH, aliases=("WebFetch",), url="url", prompt="prompt"),
        Tool("web_search", kind.WEB_SEARCH, aliases=("WebSearch",), query="query"),
        Tool(
            "agent",
            kind.AGENT,
            aliases=("Agent", "Task"),
            description="description",
            prompt="prompt",
            type="subagent_type",
        ),
        Tool("todo_write", kind.OTHER, aliases=("TodoWrite",)),
        Tool("skill", kind.OTHER, aliases=("Skill",)),
        *other_tools("exec"),
    )
    shell = "bash"
    project_variables = ("QWEN_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR")
    session_variables = ("QWEN_CODE_SESSION_ID",)
    plugin_variables = ("CLAUDE_PLUGIN_ROOT",)

    def refine(self, event: Event, payload: Json) -> None:
        # The prompt event comes again after each round of tools, with no prompt.
        event.extra_firing = event.name == ev.BEFORE_PROMPT and not event.prompt
        if event.tool_name == "run_shell_command" and event.result.startswith("Command: "):
            event.exit_code = number_after("\nExit Code: ", event.result)
            output, found, _ = event.result.partition("\nOutput: ")[2].rpartition("\nError: ")
            event.result = event.result if not found else "" if output == "(empty)" else output

    def output(self, event: Event, decision: Decision) -> Json:
        output = super().output(event, decision)
        # `continue: false` ends no run here. It keeps a denial from losing to a later allow, and replaces a result.
        if event.name == ev.BEFORE_TOOL and decision.verdict == DENY:
            output.update({"continue": False, "stopReason": decision.reason})
        elif decision.result is not None:
            output.update({"continue": False, "stopReason": lines(decision.result, decision.context) or "(no output)"})
        return output

    def more_payload(self, event: Event) -> Json:
        more = {"timestamp": iso_now(), **super().more_payload(event)}
        return {**more, "error": _model_text(event)} if event.name == ev.TOOL_FAILURE else more

    def response(self, event: Event) -> Any:
        return {"llmContent": _model_text(event), "returnDisplay": event.result}

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        wanted = [name.strip() for name in matcher.split("|")]
        return any(name in wanted for name in self.names_with_aliases(subject)) or super().matches(
            matcher, subject, native
        )

    def decide(self, event: Event, answer: Answer) -> Decision:
        text = answer.stderr.strip() if answer.code == 2 else answer.stdout.strip() or answer.stderr.strip()
        data = json_object(text)
        if data is not None:
            return self.decide_json(event, data)
        if answer.code == 2:
            return self.blocked(event, text) if text else crashed(answer)
        return self.undecided(event, answer)

    def blocks(self, event: Event, data: Json) -> bool:
        return data.get("decision") in ("deny", "block")

    def blocked(self, event: Event, reason: str) -> Decision:
        return Decision() if event.name in ev.RESULT_EVENTS else super().blocked(event, reason)

    def halted(self, event: Event, decision: Decision, reason: str) -> Decision:
        if event.name in ev.RESULT_EVENTS:
            return decision.but(result=reason)
        stated = self.blocked(event, decision.reason or reason)
        return decision.but(verdict=stated.verdict, reason=stated.reason, follow_up=stated.follow_up)


def _model_text(event: Event) -> str:
    call = event.calls[0]
    if call.kind != kind.SHELL:
        return event.result
    command, output = call.args.get("command", ""), event.result or "(empty)"
    return f"Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\nExit Code: {event.exit_code}"


WIRES = {"": QwenCode()}
