from __future__ import annotations

from ....bridge.text.values import dig
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import ASK
from ....canonical.note import Note
from ....formats.jsonc import TRAILING_COMMA
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found
from ...base.published import Published
from ...base.trust import by_folder_rules, untrusted, user_json
from ...families.caveats import not_headless
from ...families.claude_like import ClaudeLike
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import COMMON_FIELDS, HTTP_FIELDS, Field, Timeout, same_name
from ...families.settings.provider import JUDGED_EVENTS
from ...families.settings.switch import Switch

SETTINGS = ".qwen/settings.json"


class QwenCode(ClaudeLike, PackageProvider):
    name = "qwen-code"
    title = "Qwen Code"
    binary = "qwen"
    published = Published(npm=("@qwen-code/qwen-code",))
    detect_paths = (".qwen",)
    places = dict.fromkeys((PROJECT, USER), (SETTINGS,))
    plugins = system.QWEN_CODE
    home_variables = {".qwen": ("QWEN_HOME", "")}
    own_events = (
        *("InstructionsLoaded", "UserPromptExpansion", "PostToolBatch", "MessageDisplay", "PermissionDenied"),
        *("TodoCreated", "TodoCompleted", "SessionDelete"),
    )
    capabilities = Capabilities(
        "0.24.4",
        caveats=(
            Caveat((ev.BEFORE_PROMPT,), FIRES, "it also fires for the text with which a stop hook continues the turn"),
            Caveat((ev.BEFORE_TOOL,), ASK, "a headless run refuses the call instead"),
            Caveat((ev.PERMISSION,), FIRES, "it does not fire in a headless run, which refuses without asking"),
            Caveat((ev.NOTIFICATION,), FIRES, "it also fires at the start, to report the sign-in"),
            not_headless(ev.SESSION_END),
        ),
        plain_results=COMMANDS_AND_MCP,
        supplies={
            **dict.fromkeys(("transcript", "mode", "call_id", "result", "reply"), EVERY_EVENT),
            "model": (ev.SESSION_START,),
        },
        start_causes=ev.START_CAUSES,
        max_wait={"PreToolUse": 60, "PostToolUse": 60},
        handler_types={"http": EVERY_EVENT, "prompt": JUDGED_EVENTS},
        steps=("Restart Qwen Code, or open /hooks, to load new hooks.",),
        project_gaps=("Started in a subfolder, Qwen Code loads none of the project's hooks.",),
    )
    shell_reads_bashrc = True
    fields = {
        **COMMON_FIELDS,
        **HTTP_FIELDS,
        **same_name("name", "env", "shell", "once"),
        "async": Field("background"),
        "timeout": Timeout(milliseconds_from=1000),
    }
    unique_by = ("name", "event", "matcher")
    refuses = (TRAILING_COMMA,)
    off_switch = Switch("disableAllHooks", off=True)
    seed = '{"$version": 4}'  # or Qwen Code adds it, and rewrites the file

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        notes = super().obstacles(project, found)
        if dig(user_json(self, SETTINGS), "security", "folderTrust", "enabled") is True:
            notes += untrusted(self, project, by_folder_rules(user_json(self, ".qwen/trustedFolders.json")))
        return notes


PROVIDER = QwenCode()
