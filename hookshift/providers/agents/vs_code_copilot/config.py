from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import present
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, Capabilities, Caveat
from ....canonical.decision import CONTEXT
from ...base.project import Project
from ...base.registration import BROKEN
from ...families.caveats import no_exit_code
from ...families.claude_like import ClaudeLike
from ...families.claude_patterns import NESTED_BLOCK
from ...families.settings.fields import COMMON_FIELDS, SECONDS, Alias, CommandFor, same_name
from ..copilot_cli.config import HOOK_FOLDERS, VS_CODE_FILE
from ..copilot_cli.wire import PASCAL_OF
from .wire import WIRES

_EVENTS = WIRES[""].events
_PASCAL_KEY = re.compile(rf'"({"|".join(_EVENTS)})"\s*:')


class VsCodeCopilot(ClaudeLike):
    name = "vs-code-copilot"
    title = "Copilot in VS Code"
    has_guests = True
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
            no_exit_code("VS Code"),
            Caveat((ev.AFTER_TOOL,), CONTEXT, "VS Code does not wait for it, so the text can miss the next request"),
        ),
        supplies={**dict.fromkeys(("transcript", "call_id", "result"), EVERY_EVENT), "model": (ev.SESSION_START,)},
        steps=("Trust the workspace, and leave chat.useHooks on.",),
    )
    answer_patterns = (*ClaudeLike.answer_patterns, NESTED_BLOCK)
    fields = {
        **COMMON_FIELDS,
        **same_name("cwd", "env"),
        "timeoutSec": Alias(SECONDS),
        "linux": CommandFor("linux"),
        "osx": CommandFor("macos"),
        "windows": CommandFor("windows"),
        "bash": Alias(CommandFor("linux", "macos")),
        "powershell": Alias(CommandFor("windows")),
    }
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
        run_on = fields.pop("run_on", {})
        if "run" not in fields and "linux" in run_on:
            fields["run"] = run_on["linux"]
        differing = {system: run for system, run in run_on.items() if system == "windows" or run != fields.get("run")}
        fields.update(present(run_on=differing or None))

    def target_file(self, project: Project, native: str) -> str:
        return f"{HOOK_FOLDERS[project.scope]}/{VS_CODE_FILE}"


PROVIDER = VsCodeCopilot()
