from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import present
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTEXT
from ....canonical.hook import Hook
from ....canonical.tool import SHELL
from ...base.project import Project
from ...base.provider import AnswerPattern
from ...base.registration import BROKEN
from ...families.claude_patterns import ANSWER_PATTERNS, REWRITE, own
from ...families.settings.handlers import COMMON_FIELDS
from ...families.settings.provider import SettingsProvider, unconfirmed_gap
from ..copilot_cli.config import HOOK_FOLDERS, VS_CODE_FILE
from ..copilot_cli.wire import PASCAL_OF
from .wire import WIRES

# Of two keys for one system, the later wins.
_SYSTEM_KEYS = {
    "bash": ("linux", "macos"),
    "linux": ("linux",),
    "osx": ("macos",),
    "powershell": ("windows",),
    "windows": ("windows",),
}
_EVENTS = WIRES[""].events
_PASCAL_KEY = re.compile(rf'"({"|".join(_EVENTS)})"\s*:')


class VsCodeCopilot(SettingsProvider):
    name = "vs-code-copilot"
    title = "Copilot in VS Code"
    binary = "code"
    detect_paths = (
        ".github/copilot-instructions.md",
        f".github/hooks/{VS_CODE_FILE}",
        f".copilot/hooks/{VS_CODE_FILE}",
    )
    places = {scope: (f"{folder}/*.json",) for scope, folder in HOOK_FOLDERS.items()}
    also_loads = dict.fromkeys(("claude-code", "copilot-cli"), tuple(HOOK_FOLDERS))
    capabilities = Capabilities(
        None,
        caveats=(
            Caveat(
                (ev.AFTER_TOOL,),
                FIRES,
                "it also fires for a command that failed, as VS Code reports no exit code",
                kinds=(SHELL,),
                unless_on=ev.TOOL_FAILURE,
            ),
            Caveat((ev.AFTER_TOOL,), CONTEXT, "VS Code does not wait for it, so the text can miss the next request"),
        ),
        supplies={**dict.fromkeys(("transcript", "call_id", "result"), EVERY_EVENT), "model": (ev.SESSION_START,)},
        steps=("Trust the workspace, and leave chat.useHooks on.",),
        gaps=(unconfirmed_gap(WIRES[""]),),
    )
    answer_patterns = (
        *ANSWER_PATTERNS,
        REWRITE,
        AnswerPattern("block", (r"\bdecision\b", r"\bblock\b"), own('"decision":"block","reason":"why"')),
    )
    fields = {**COMMON_FIELDS, "timeoutSec": "timeout", "cwd": "cwd", "env": "env"}
    event_aliases = {camel: pascal for camel, pascal in PASCAL_OF.items() if pascal in _EVENTS}
    grouped = None
    needs_type = False
    # Copilot CLI runs this entry too. It takes any exit but 0 for a denial, and knows no `windows` key.
    fallback = f"""echo '{{"systemMessage":"{BROKEN}"}}'"""
    windows_key = "powershell"

    def files(self, project: Project) -> list[str]:
        """A file that has only Copilot CLI's event names was written for the CLI."""
        return [file for file in super().files(project) if _PASCAL_KEY.search(project.text(file) or "")]

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        given = {key: extra.pop(key) for key in _SYSTEM_KEYS if isinstance(extra.get(key), str)}
        run_on = {system: command for key, command in given.items() for system in _SYSTEM_KEYS[key]}
        if "run" not in fields and "linux" in run_on:
            fields["run"] = run_on["linux"]
        differing = {system: run for system, run in run_on.items() if system == "windows" or run != fields.get("run")}
        fields.update(present(run_on=differing or None))

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        own = hook.run_on.get
        return super().plain_handler(hook) | present(linux=own("linux"), osx=own("macos"), windows=own("windows"))

    def target_file(self, project: Project, native: str) -> str:
        return f"{HOOK_FOLDERS[project.scope]}/{VS_CODE_FILE}"

    def tool_filter(self, tools: list[str] | None, mcp: bool) -> str | None:
        return None

    def named_tools(self, matcher: str) -> tuple[list[str], bool] | None:
        return None  # it ignores matchers


PROVIDER = VsCodeCopilot()
