from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, Capabilities, Caveat
from ....canonical.decision import CONTINUE
from ....canonical.tool import MCP, READ, SHELL
from ....formats.jsonc import BOM
from ...base.project import PROJECT, USER
from ...base.published import Published
from ...base.registration import Entry
from ...families.caveats import NOISY_SHELL_VOIDS_REWRITE, not_headless
from ...families.claude_like import ClaudeLike
from ...families.settings.fields import COMMON_FIELDS, HTTP_FIELDS, Field, same_name
from .wire import WRAPPER


class CodeBuddy(ClaudeLike):
    name = "codebuddy"
    title = "CodeBuddy Code"
    binary = "codebuddy"
    published = Published(npm=("@tencent-ai/codebuddy-code",))
    detect_paths = (".codebuddy",)
    places = dict.fromkeys((PROJECT, USER), (".codebuddy/settings.json",))
    local_places = (".codebuddy/settings.local.json",)
    own_events = (
        *("PermissionRequest", "PermissionDenied", "StopFailure", "Setup", "InstructionsLoaded", "ConfigChange"),
        *("FileChanged", "CwdChanged", "WorktreeCreate", "WorktreeRemove", "Elicitation", "ElicitationResult"),
        *("TaskCreated", "TaskCompleted", "TeammateIdle"),
    )
    capabilities = Capabilities(
        "2.117.0",
        caveats=(
            NOISY_SHELL_VOIDS_REWRITE,
            Caveat((ev.AGENT_STOP,), CONTINUE, "a headless run exits without continuing"),
            not_headless(ev.SESSION_END),
            Caveat((ev.AFTER_TOOL,), "result", "a command that succeeds comes without its output", kinds=(SHELL,)),
            Caveat((ev.TOOL_FAILURE,), "result", "a read that fails comes without its error", kinds=(READ,)),
        ),
        plain_results=(MCP,),
        supplies=dict.fromkeys(("transcript", "mode", "model", "call_id", "result", "reply"), EVERY_EVENT),
        start_causes=ev.START_CAUSES,
        handler_types={"http": EVERY_EVENT, "prompt": (ev.BEFORE_PROMPT, ev.BEFORE_TOOL, ev.AGENT_STOP)},
        steps=("Restart CodeBuddy Code, or review them in /hooks, to load new hooks.",),
        project_gaps=("Started in a subfolder, CodeBuddy Code loads none of the project's hooks.",),
        gaps=(
            "In CodeBuddy Code, an allow from a hook that is registered after hookshift's entry overrides a denial.",
        ),
    )
    fields = {**COMMON_FIELDS, **HTTP_FIELDS, **same_name("shell", "once"), "if": Field("condition")}
    needs_type = False
    refuses = (BOM,)
    starts_in_root = False  # it moves into a worktree, and keeps the project's hooks

    def entry_filter(self, entry: Entry) -> str | None:
        if entry.native == "PreToolUse" and entry.tools is not None:
            entry = entry._replace(tools=list(dict.fromkeys([*entry.tools, WRAPPER])))
        return super().entry_filter(entry)


PROVIDER = CodeBuddy()
