from __future__ import annotations

import posixpath
from typing import Any

from ....bridge.text.values import mapping
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import REWRITE, Answer
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern
from ...base.registration import BROKEN, Entry, JsonItem, Registration, Request
from ...families.claude_patterns import decision
from ...families.settings.provider import SettingsProvider
from ...families.settings.reader import EventMapReader
from .wire import MCP_TOOL


class Antigravity(SettingsProvider):
    name = "antigravity"
    title = "Antigravity"
    binary = "agy"
    detect_paths = (".agents/hooks.json", ".gemini/antigravity-cli", ".gemini/config")
    places = {PROJECT: (".agents/hooks.json",), USER: (".gemini/config/hooks.json",)}
    capabilities = Capabilities(
        None,
        caveats=(
            Caveat((ev.SESSION_START,), FIRES, "only newer builds have it"),
            Caveat(
                (ev.BEFORE_TOOL,),
                REWRITE,
                "the user is asked to approve the rewritten call, unless it is already granted",
            ),
        ),
        supplies=dict.fromkeys(("transcript", "model"), EVERY_EVENT),
        steps=("Trust the folder.",),
    )
    answer_patterns = (
        *map(decision, ("deny", "ask", "force_ask", "auto_approve", "continue")),
        AnswerPattern("non-zero exit", (r"\b[eE]xit\W{0,3}[1-9]",), code=2),
        AnswerPattern("overwrite", ("overwrite",), '{"decision":"allow","overwrite":{"CommandLine":"x"}}'),
        AnswerPattern("injectSteps", ("injectSteps",), '{"injectSteps":[{"userMessage":"text"}]}'),
        AnswerPattern("terminate", ("terminationBehavior", "terminate"), '{"terminationBehavior":"terminate"}'),
    )
    other_keys = ("enabled",)
    needs_type = False
    mcp_filter = MCP_TOOL.name
    starts_in_root = False
    fallback = "exit 0"  # any other exit, and any text, would deny the call

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        if not isinstance(data, dict):
            reader.complain((), "the file does not hold an object")
        found = reader.reading.found
        for name, events in mapping(data).items():
            first = len(found)
            reader.read_events(events, (name,))
            enabled = mapping(events).get("enabled") is not False
            found[first:] = [each.with_hook(name=name, enabled=enabled) for each in found[first:]]

    def working_folder(self, project: Project, file: str) -> str | None:
        return posixpath.dirname(project.shown(file))

    def is_grouped(self, native: str) -> bool | None:
        return native in ("PreToolUse", "PostToolUse")

    def entry_command(self, request: Request, entry: Entry) -> str:
        """On Windows it passes double quotes on literally, so the line has none."""
        if not request.windows:
            return super().entry_command(request, entry)
        start = self._windows_start(request, entry)._replace(may_quote=False)
        if entry.closed:  # cmd cannot print JSON without them, and a failure denies the call too
            start = start._replace(failure=Answer(stderr=BROKEN, code=2))
        # They stand only in the JSON that a closed entry echoes, and printf can spell them in octal.
        posix = self.command(request, entry).replace("echo '{", "printf '{").replace('"', r"\042")
        return start.in_any_shell(posix)

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        item = super().item(request, native, matcher or ("*" if self.is_grouped(native) else None), handler)
        assert isinstance(item, JsonItem)
        return item._replace(at=(request.label, native))


PROVIDER = Antigravity()
