from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, Capabilities
from ....canonical.tool import SHELL
from ....formats.jsonc import BOM, COMMENT, TRAILING_COMMA
from ...base.project import PROJECT, USER
from ...base.published import Published
from ...base.registration import Entry, Request
from ...families.caveats import NOISY_SHELL_VOIDS_REWRITE, not_headless
from ...families.claude_like import ClaudeLike
from ...families.settings.fields import COMMON_FIELDS, MILLISECONDS
from ...families.settings.provider import JUDGED_EVENTS
from ...families.settings.switch import Switch
from .wire import PROCESS_VARIABLE

_INTERACTIVE = (ev.SESSION_START, ev.SESSION_END, ev.BEFORE_PROMPT, ev.AGENT_STOP, ev.NOTIFICATION)


class LettaCode(ClaudeLike):
    name = "letta-code"
    title = "Letta Code"
    binary = "letta"
    published = Published(npm=("@letta-ai/letta-code",))
    detect_paths = (".letta",)
    places = dict.fromkeys((PROJECT, USER), (".letta/settings.json",))
    local_places = (".letta/settings.local.json",)
    own_events = ("SubagentStop",)  # its settings take it, but nothing fires it
    capabilities = Capabilities(
        "0.34.98",
        caveats=(not_headless(*_INTERACTIVE), NOISY_SHELL_VOIDS_REWRITE),
        plain_results=(SHELL,),
        supplies={"call_id": (ev.BEFORE_TOOL, *ev.RESULT_EVENTS), "result": EVERY_EVENT, "reply": (ev.AGENT_STOP,)},
        start_causes=("start", "resume"),
        handler_types={"prompt": JUDGED_EVENTS},
        windows_gaps=("On Windows, the bridge takes all sessions of one Letta Code agent for the same session.",),
        steps=("Restart Letta Code to load new hooks.",),
        project_gaps=(
            "Letta Code loads the hooks of its working folder alone. The project's hooks do not run when it starts in "
            "a subfolder, or once its model has called SetWorkingDirectory. Hooks at user scope still do.",
        ),
        gaps=("Letta Code fires no hook for an MCP call, so no guard sees that.",),
    )
    fields = {**COMMON_FIELDS, "timeout": MILLISECONDS}
    other_keys = ("disabled",)
    off_switch = Switch("hooks.disabled", off=True, project_overrides=False)
    refuses = (BOM, COMMENT, TRAILING_COMMA)

    def command(self, request: Request, entry: Entry) -> str:
        return f"export {PROCESS_VARIABLE}=$PPID; {super().command(request, entry)}"


PROVIDER = LettaCode()
