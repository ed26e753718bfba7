from __future__ import annotations

from typing import Any

from ...canonical import event as ev
from ...canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ...canonical.decision import ASK, REPLACE
from ...canonical.hook import Hook
from ...formats.jsonc import COMMENT, TRAILING_COMMA, Path
from ...formats.patterns import is_word
from ..claude_family.words import REWRITE, WORDS, own
from ..project import PROJECT, USER
from ..provider import Word
from ..registration import BROKEN, STARTER, Request
from ..settings import COMMON_FIELDS, SettingsProvider

_JUDGED = (*ev.TOOL_EVENTS, ev.BEFORE_PROMPT, *ev.STOP_EVENTS)


class ClaudeCode(SettingsProvider):
    name = "claude-code"
    title = "Claude Code"
    binary = "claude"
    signs = (".claude",)
    places = {PROJECT: (".claude/settings.json",), USER: (".claude/settings.json",)}
    local_places = (".claude/settings.local.json",)
    home_variables = {".claude": ("CLAUDE_CONFIG_DIR", "")}
    own_events = (
        *("Setup", "InstructionsLoaded", "UserPromptExpansion", "PermissionDenied", "PostToolBatch", "Interrupt"),
        *("TaskCreated", "TaskCompleted", "TeammateIdle", "MessageDisplay", "PreModelSwitch", "PostModelSwitch"),
        *("ConfigChange", "CwdChanged", "DirectoryAdded", "FileChanged", "WorktreeCreate", "WorktreeRemove"),
        *("Elicitation", "ElicitationResult"),
    )
    capabilities = Capabilities(
        "2.1.358",
        caveats=(
            Caveat((ev.BEFORE_TOOL,), ASK, "a headless run refuses the call instead"),
            Caveat(
                (ev.AFTER_TOOL,), REPLACE, "after a write, an edit or a search the text is added as context instead"
            ),
            Caveat((ev.ERROR,), FIRES, "it fires only when an API error ends the turn, and was not seen headless"),
        ),
        supplies={
            **dict.fromkeys(("transcript", "mode", "call_id", "result", "reply"), EVERY_EVENT),
            "model": (*ev.TOOL_EVENTS, *ev.STOP_EVENTS),
        },
        start_causes=ev.START_CAUSES,
        patience={"SessionEnd": 60},
        handler_types={
            "http": tuple(name for name in EVERY_EVENT if name != ev.SESSION_START),
            "mcp_tool": EVERY_EVENT,
            "prompt": _JUDGED,
            "agent": tuple(name for name in _JUDGED if name != ev.PERMISSION),
        },
        steps=("An interactive session runs hooks only once you accept the folder's trust dialog.",),
        project_gaps=("Started in a subfolder, Claude Code loads none of the project's hooks.",),
    )
    words = (
        *WORDS,
        REWRITE,
        Word("updatedToolOutput", (r"updated(MCP)?ToolOutput",), own('"updatedToolOutput":{"stdout":"text"}')),
    )
    fields = {
        **COMMON_FIELDS,
        "args": "args",
        "if": "condition",
        "async": "background",
        "shell": "shell",
        "url": "url",
        "headers": "headers",
        "allowedEnvVars": "allowed_env",
    }
    refuses = (COMMENT, TRAILING_COMMA)
    off_switch = (("disableAllHooks",), True)
    mcp_filter = "mcp__.*"
    # Copilot runs this entry too, and takes any exit but 0 for a denial.
    fallback = f"""echo '{{"systemMessage":"{BROKEN}"}}'"""

    def drops_file_for(self, native: str, at: Path) -> bool:
        return native in ("PreToolUse", "PermissionRequest")

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if extra.pop("onFailure", None) == "block":
            fields["on_failure"] = "block"
        if extra.get("asyncRewake") is True:
            fields["background"] = True

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        return super().plain_handler(hook) | ({"onFailure": "block"} if hook.on_failure == "block" else {})

    def starter(self, request: Request) -> str:
        return request.starter if request.project.scope == USER else f'"$CLAUDE_PROJECT_DIR/{STARTER}"'

    def named_tools(self, matcher: str) -> tuple[list[str], bool] | None:
        if is_word(matcher, "- ,|"):
            return [name.strip() for name in matcher.replace(",", "|").split("|") if name.strip()], True
        return super().named_tools(matcher)

    def tool_filter(self, tools: list[str] | None, mcp: bool) -> str | None:
        # Without brackets, since Cursor splits an imported matcher on the bar.
        if tools is None:
            return None
        return "|".join([*tools, *(["mcp__.*"] if mcp else [])]) or None


PROVIDER = ClaudeCode()
