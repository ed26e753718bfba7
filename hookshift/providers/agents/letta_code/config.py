from __future__ import annotations

from ....bridge.text.values import dig
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import REWRITE
from ....canonical.note import Note
from ....canonical.tool import SHELL
from ....formats.jsonc import BOM, COMMENT, TRAILING_COMMA
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found, fault
from ...base.published import Published
from ...base.registration import Entry, Request
from ...base.trust import user_json
from ...families.claude_like import ClaudeLike
from ...families.settings.fields import COMMON_FIELDS, MILLISECONDS
from ...families.settings.provider import JUDGED_EVENTS
from .wire import PROCESS_VARIABLE

SETTINGS = ".letta/settings.json"
_INTERACTIVE = (ev.SESSION_START, ev.SESSION_END, ev.BEFORE_PROMPT, ev.AGENT_STOP, ev.NOTIFICATION)


class LettaCode(ClaudeLike):
    name = "letta-code"
    title = "Letta Code"
    binary = "letta"
    published = Published(npm=("@letta-ai/letta-code",))
    detect_paths = (".letta",)
    places = dict.fromkeys((PROJECT, USER), (SETTINGS,))
    local_places = (".letta/settings.local.json",)
    own_events = ("SubagentStop",)  # its settings take it, but nothing fires it
    capabilities = Capabilities(
        "0.34.98",
        caveats=(
            Caveat(_INTERACTIVE, FIRES, "it does not fire in a headless run"),
            Caveat(
                (ev.BEFORE_TOOL,),
                REWRITE,
                "the original call runs if a start-up file such as ~/.bashrc prints anything",
            ),
        ),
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
    off_switch = (("hooks", "disabled"), True)
    refuses = (BOM, COMMENT, TRAILING_COMMA)

    def command(self, request: Request, entry: Entry) -> str:
        return f"export {PROCESS_VARIABLE}=$PPID; {super().command(request, entry)}"

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        if project.scope == USER or dig(user_json(self, SETTINGS), "hooks", "disabled") is not True:
            return []
        message = f"~/{SETTINGS}: hooks.disabled switches Letta Code's hooks off, in every project."
        return [fault("hooks-off", message, "Remove hooks.disabled.")]


PROVIDER = LettaCode()
