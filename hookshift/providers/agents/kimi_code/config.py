from __future__ import annotations

from dataclasses import replace
from typing import Any

from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTINUE
from ....canonical.hook import Hook
from ....formats.jsonc import Path
from ...base.project import PROJECT, USER
from ...base.provider import EXIT_2, PLAIN_TEXT
from ...base.published import Published
from ...families.caveats import not_headless
from ...families.claude_patterns import top_key, verdict
from ...families.settings.fields import SECONDS, Field
from ...families.settings.provider import SettingsProvider

_LONGEST_TIMEOUT = 600
_CAVEATS = (
    not_headless(ev.SESSION_END, ev.PERMISSION),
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
    places = dict.fromkeys((PROJECT, USER), (".kimi-code/config.toml",))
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
    answer_patterns = (EXIT_2, PLAIN_TEXT, verdict("deny"), top_key("message"))
    fields = {"matcher": Field("matcher"), "command": Field("run"), "timeout": SECONDS}
    event_key = "event"
    refuses_unknown_events = True

    def flaw(self, given: dict[str, Any]) -> str:
        if unknown := [key for key in given if key not in self.fields]:
            return f"this hook has the key {unknown[0]}"
        is_allowed = given.get("timeout", 1) in range(1, _LONGEST_TIMEOUT + 1)
        return "" if is_allowed else f"this timeout is not a whole number from 1 to {_LONGEST_TIMEOUT}"

    def drops_file_for(self, native: str, at: Path) -> bool:
        return True

    def why_matcher_is_dead(self, native: str, matcher: str | None) -> str:
        return "in Kimi Code, * matches nothing" if matcher == "*" else ""

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        """One key or timeout that Kimi Code does not accept would cost the user every hook."""
        return super().plain_handler(replace(hook, extra={}, timeout=min(hook.timeout or 0, _LONGEST_TIMEOUT)))


PROVIDER = KimiCode()
