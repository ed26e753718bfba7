from __future__ import annotations

from dataclasses import replace
from typing import Any

from ....bridge.text.values import dig, listed, present
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTINUE
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.jsonc import Path
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2, PLAIN_TEXT, AnswerPattern, Reading, fault
from ...base.published import Published
from ...base.registration import Registration, Request, TomlItem
from ...families.claude_patterns import verdict
from ...families.settings.fields import SECONDS, Field
from ...families.settings.provider import SettingsProvider
from ...families.settings.reader import EventMapReader

CONFIG = ".kimi-code/config.toml"
_LONGEST_TIMEOUT = 600
_CAVEATS = (
    Caveat((ev.SESSION_END, ev.PERMISSION), FIRES, "it does not fire in a headless run"),
    Caveat(ev.RESULT_EVENTS, FIRES, "Kimi Code does not wait for it: the next call, or the run's end, may come first"),
    Caveat(ev.RESULT_EVENTS, "result", "Kimi Code cuts a result at 2,000 characters"),
    Caveat((ev.TOOL_FAILURE,), FIRES, "it also fires for a call that a hook has refused"),
    Caveat((ev.AGENT_STOP,), FIRES, "it also fires when a subagent ends"),
    Caveat((ev.AGENT_STOP,), CONTINUE, "Kimi Code goes on once a turn, and then ends it without asking again"),
    Caveat((ev.NOTIFICATION,), FIRES, "it fires only for a background task, not when Kimi Code waits for you"),
)


class KimiCode(SettingsProvider):
    name = "kimi-code"
    title = "Kimi Code"
    binary = "kimi"
    published = Published(npm=("@moonshot-ai/kimi-code",))
    detect_paths = (".kimi-code",)
    # A project's file is read so that its hooks can be converted, and so that status can say that none of them runs.
    places = dict.fromkeys((PROJECT, USER), (CONFIG,))
    has_project_scope = False
    home_variables = {".kimi-code": ("KIMI_CODE_HOME", "")}
    own_events = ("PermissionResult", "UserPromptQueued", "TurnStarted", "SessionHeartbeat", "TaskStarted")
    capabilities = Capabilities(
        "2.1.0",
        caveats=_CAVEATS,
        plain_results=COMMANDS_AND_MCP,
        constant_keys=("client_type",),
        supplies={"call_id": EVERY_EVENT, "result": EVERY_EVENT, "model": (ev.SESSION_START,)},
        start_causes=("start", "resume"),
        max_wait={"": _LONGEST_TIMEOUT},
        steps=("Restart Kimi Code to load new hooks.",),
        gaps=("Kimi Code says nothing when a hook fails. With --fail-closed, a guard that fails refuses the call.",),
    )
    answer_patterns = (EXIT_2, PLAIN_TEXT, verdict("deny"), AnswerPattern("message", ("message",), '{"message":"a"}'))
    fields = {"matcher": Field("matcher"), "command": Field("run"), "timeout": SECONDS}
    needs_type = False

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        reading = super().read(project, file, text)
        is_the_users = project.scope == USER or project.path(file) == project.path(f"~/{CONFIG}")
        if file == CONFIG and reading.found and not is_the_users:
            message = f"{file}: Kimi Code has user scope only, so it runs none of these hooks."
            reading.notes.append(fault("file-dropped", message, f"Move them to ~/{CONFIG}.", file))
        return reading

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        reader.read_list(dig(data, "hooks"), ("hooks",), "event")
        for number, given in enumerate(listed(data, "hooks"), 1):
            if isinstance(given, dict) and (cause := self._why_refused(given, reader.known)):
                reader.refuse_file(f"{reader.shown}, hook {number}", cause, "Correct it")

    def _why_refused(self, given: dict[str, Any], events: list[str]) -> str:
        if unknown := [key for key in given if key not in ("event", *self.fields)]:
            return f"the key {unknown[0]} in a hook"
        if isinstance(given.get("event"), str) and given["event"] not in events:
            return f"the unknown event {given['event']}"
        if given.get("timeout", 1) not in range(1, _LONGEST_TIMEOUT + 1):
            return f"a timeout that is not a whole number from 1 to {_LONGEST_TIMEOUT}"
        return ""

    def drops_file_for(self, native: str, at: Path) -> bool:
        return True

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        if given.get("matcher") == "*":
            return [fault("dead-matcher", "In Kimi Code, * matches nothing.", "Remove the matcher.", "matcher")]
        return []

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        """One key or timeout that Kimi Code does not accept would cost the user every hook."""
        return super().plain_handler(replace(hook, extra={}, timeout=min(hook.timeout or 0, _LONGEST_TIMEOUT)))

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        return TomlItem(CONFIG, ("hooks",), {"event": native, **present(matcher=matcher), **handler})


PROVIDER = KimiCode()
