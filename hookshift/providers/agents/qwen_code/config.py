from __future__ import annotations

from typing import Any

from ....bridge.text.values import dig
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import ASK
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.jsonc import TRAILING_COMMA
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found
from ...base.trust import by_folder_rules, untrusted, user_json
from ...families.claude_patterns import ANSWER_PATTERNS
from ...families.settings.handlers import COMMON_FIELDS
from ...families.settings.provider import JUDGED_EVENTS, SettingsProvider
from ...families.settings.reader import EventMapReader

SETTINGS = ".qwen/settings.json"
_MILLISECONDS_FROM = 1000


class QwenCode(SettingsProvider):
    name = "qwen-code"
    title = "Qwen Code"
    binary = "qwen"
    detect_paths = (".qwen",)
    places = dict.fromkeys((PROJECT, USER), (SETTINGS,))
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
            Caveat((ev.SESSION_END,), FIRES, "it does not fire in a headless run"),
        ),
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
    answer_patterns = ANSWER_PATTERNS
    fields = {
        **COMMON_FIELDS,
        "name": "name",
        "env": "env",
        "shell": "shell",
        "async": "background",
        "once": "once",
        "url": "url",
        "headers": "headers",
        "allowedEnvVars": "allowed_env",
    }
    refuses = (TRAILING_COMMA,)
    off_switch = (("disableAllHooks",), True)
    mcp_filter = "mcp__.*"
    seed = '{"$version": 4}'  # or Qwen Code adds it, and rewrites the file

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        super().read_settings(reader, data)
        reader.note_namesakes(lambda hook: (hook.name, hook.event, hook.matcher))

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if (fields.get("timeout") or 0) >= _MILLISECONDS_FROM:
            whole, rest = divmod(fields["timeout"], 1000)
            fields["timeout"] = fields["timeout"] / 1000 if rest else int(whole)

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        handler = super().plain_handler(hook)
        if handler.get("timeout", 0) >= _MILLISECONDS_FROM:
            handler["timeout"] *= 1000
        return handler

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        if dig(user_json(self, SETTINGS), "security", "folderTrust", "enabled") is not True:
            return []
        return untrusted(self, project, by_folder_rules(user_json(self, ".qwen/trustedFolders.json")))


PROVIDER = QwenCode()
