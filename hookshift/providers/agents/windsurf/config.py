from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2
from ...families.caveats import no_exit_code
from ...families.settings.fields import CommandFor, Field
from ...families.settings.provider import SettingsProvider

# Every version reads the first; whether both run when both exist is not documented.
_PROJECT_FILES = (".windsurf/hooks.json", ".devin/hooks.json")


class Windsurf(SettingsProvider):
    name = "windsurf"
    title = "Windsurf Cascade"
    binary = "windsurf"
    detect_paths = (".windsurf", ".devin/hooks.json", ".codeium/windsurf")
    places = {PROJECT: _PROJECT_FILES, USER: (".codeium/windsurf/hooks.json", ".codeium/hooks.json")}
    own_events = ("post_setup_worktree",)
    capabilities = Capabilities(
        None,
        caveats=(
            no_exit_code("Cascade"),
            Caveat((ev.AGENT_STOP,), FIRES, "Cascade does not wait for it"),
        ),
        supplies={"model": EVERY_EVENT, "reply": (ev.AGENT_STOP,)},
        steps=("Trust the workspace: no hook runs in Restricted Mode.",),
        gaps=(
            "Devin Desktop 3.9.19 removed Cascade, so these hooks guard nothing there. Use the target devin for it.",
        ),
    )
    answer_patterns = (EXIT_2,)
    payload_keys = {"result": "mcp_result", "reply": "response", "transcript": "transcript_path"}
    fields = {"command": Field("run"), "working_directory": Field("cwd"), "powershell": CommandFor("windows")}
    grouped = False
    needs_type = False

    def target_file(self, project: Project, native: str) -> str:
        existing = [file for file in _PROJECT_FILES if project.scope == PROJECT and project.path(file).exists()]
        return existing[0] if existing else super().target_file(project, native)


PROVIDER = Windsurf()
