from __future__ import annotations

import os
from typing import Any

from ....bridge.text.values import listed
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat, Habit
from ....canonical.note import Note
from ....formats.jsonc import BOM, TRAILING_COMMA
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2, AnswerPattern, Found
from ...base.published import Published
from ...base.registration import Entry, Request
from ...base.trust import by_folder_rules, untrusted, user_json
from ...families.claude_patterns import CONTEXT, HALT, MESSAGE, decision, own
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import COMMON_FIELDS, MILLISECONDS, same_name
from ...families.settings.reader import EventMapReader
from ...families.settings.switch import Switch
from .key_limits import KEY_LIMITS
from .simulation import SimulationWire

_REQUEST = r"(?s)hookSpecificOutput.{0,120}llm_request"
_RESPONSE = r"(?s)hookSpecificOutput.{0,120}llm_response"


class GeminiCli(PackageProvider):
    name = "gemini-cli"
    title = "Gemini CLI"
    binary = "gemini"
    published = Published(npm=("@google/gemini-cli",))
    detect_paths = (".gemini/settings.json", ".gemini/commands", ".gemini/oauth_creds.json")
    places = dict.fromkeys((PROJECT, USER), (".gemini/settings.json",))
    plugins = system.GEMINI_CLI
    home_variables = {".gemini": ("GEMINI_CLI_HOME", ".gemini")}
    own_events = ("BeforeToolSelection",)
    simulation_wire = SimulationWire()
    capabilities = Capabilities(
        "0.72.0",
        caveats=(
            Caveat((ev.BEFORE_COMPACT,), FIRES, "it fires before every model request, even when nothing is compacted"),
            Caveat((ev.AFTER_MODEL,), FIRES, "it fires for each streamed chunk"),
            Caveat((ev.BEFORE_MODEL,), FIRES, "its messages hold text only, without tool calls or results"),
            Caveat((ev.NOTIFICATION,), FIRES, "it fires only when an approval prompt is due"),
        ),
        plain_results=COMMANDS_AND_MCP,
        key_limits=KEY_LIMITS,
        habits=(Habit((ev.BEFORE_COMPACT,), "it fires only for a real compaction, not before every model request"),),
        supplies={
            **dict.fromkeys(("transcript", "result", "reply", "messages"), EVERY_EVENT),
            **dict.fromkeys(("model", "usage"), (ev.BEFORE_MODEL, ev.AFTER_MODEL)),
        },
        start_causes=("start", "resume", "clear"),
        steps=("Trust the folder. Under --skip-trust, Gemini CLI skips project hooks without a word.",),
        project_gaps=("Started in a subfolder, Gemini CLI loads none of the project's hooks.",),
    )
    answer_patterns = (
        *(EXIT_2, CONTEXT, HALT, MESSAGE),
        AnswerPattern("exit above 2", (r"[eE]xit\W{0,3}([3-9]|[1-9]\d+)\b",), code=3),
        *map(decision, ("deny", "block", "ask")),
        AnswerPattern(
            "tool_input", (r"(?s)hookSpecificOutput.{0,120}tool_input\W{0,3}:",), own('"tool_input":{"command":"x"}')
        ),
        AnswerPattern("llm_request", (_REQUEST,), own('"llm_request":{"messages":[{}]}')),
        AnswerPattern(
            "llm_request.config",
            (_REQUEST + r".{0,200}\bconfig\W{0,3}:",),
            remark="changes the model's settings",
            own_on="BeforeModel",
        ),
        AnswerPattern(
            "llm_response",
            (_RESPONSE, r"\b(deny|block)\b"),
            remark="replies in the model's place",
            own_on="BeforeModel",
        ),
        AnswerPattern("llm_response", (_RESPONSE,), own('"llm_response":{}')),
        AnswerPattern(
            "tailToolCallRequest",
            ("tailToolCallRequest",),
            remark="replaces the result with that of another tool",
            own_on="AfterTool",
        ),
    )
    shell_reads_bashrc = True
    fields = {**COMMON_FIELDS, **same_name("name", "env"), "timeout": MILLISECONDS}
    refuses = (BOM, TRAILING_COMMA)
    off_switch = Switch("hooksConfig.enabled", off=False)

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        super().read_settings(reader, data)
        off = listed(data, "hooksConfig", "disabled")
        reader.reading.found = [
            each.with_hook(enabled=False) if (each.hook.name or each.hook.run) in off else each
            for each in reader.reading.found
        ]

    def bridge_handler(self, request: Request, entry: Entry) -> dict[str, Any]:
        return {"name": request.label, **super().bridge_handler(request, entry)}

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        notes = super().obstacles(project, found)
        if project.scope == PROJECT and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true":
            notes += untrusted(self, project, by_folder_rules(user_json(self, ".gemini/trustedFolders.json")))
        return notes


PROVIDER = GeminiCli()
