from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import dig, mapping, present
from ....bridge.wire.lookup import wire_for
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat, KeyLimit
from ....canonical.hook import Hook
from ....canonical.tool import FILE_KINDS, MCP, SHELL
from ....formats.jsonc import BOM, COMMENT, TRAILING_COMMA, Document
from ...base.project import PROJECT, USER
from ...base.provider import EXIT_2, native_of
from ...base.published import Published
from ...base.registration import JsonItem, Registration, Request
from ...families.claude_patterns import HALT, decision, top_key
from ...families.settings.fields import COMMON_FIELDS, Alias, Field
from ...families.settings.provider import SettingsProvider
from ...families.settings.reader import EventMapReader
from .crashes import note_crashes
from .wire import WIRES

HOOKS = ".openhands/hooks.json"
_UNNAMED_SERVER = "an MCP call may come without its server's name, unless ~/.openhands/mcp.json lists that server"
_FILE_TEXTS = "tool_response.prev_exist tool_response.old_content tool_response.new_content"
_USUAL_CAUSES = {ev.SESSION_START: "start", ev.SESSION_END: "exit"}


def _other_spellings(native: str) -> tuple[str, str]:
    return re.sub(r"\B(?=[A-Z])", "_", native).lower(), native[0].lower() + native[1:]


def _events_at(data: Any) -> tuple[str, ...]:
    """The `hooks` wrapper is optional, and hides whatever stands beside it."""
    return () if mapping(data) and "hooks" not in data else ("hooks",)


def _fits_usual_cause(hook: Hook) -> bool:
    if hook.event in ev.TOOL_EVENTS:
        return False
    source = wire_for(hook.speaks)
    event = ev.Event(hook.event, native=native_of(source, hook), cause=_USUAL_CAUSES.get(hook.event, ""))
    subject = source.subject(event)
    return subject is None or source.matches(hook.matcher or "", subject, event.native)


class OpenHands(SettingsProvider):
    name = "openhands"
    title = "OpenHands"
    binary = "openhands"
    published = Published(pypi="openhands")
    detect_paths = (".openhands",)
    places = dict.fromkeys((PROJECT, USER), (HOOKS,))
    capabilities = Capabilities(
        "1.16.0",
        caveats=(Caveat((ev.BEFORE_TOOL, *ev.RESULT_EVENTS), FIRES, _UNNAMED_SERVER, kinds=(MCP,)),),
        plain_results=COMMANDS_AND_MCP,
        supplies={"result": EVERY_EVENT},
        key_limits=(
            KeyLimit("tool_response.metadata tool_response.full_output_save_dir", ev.RESULT_EVENTS, (SHELL,)),
            KeyLimit(_FILE_TEXTS, ev.RESULT_EVENTS, FILE_KINDS),
        ),
        general_variables=("OR_APP_NAME", "OR_SITE_URL"),
        gaps=(
            "OpenHands runs none of these hooks in a subagent, so no guard sees the commands and edits of a task.",
            f"Where a project has a {HOOKS}, OpenHands runs none of the hooks in ~/{HOOKS}.",
        ),
        project_gaps=("Started in a subfolder, OpenHands loads none of the project's hooks.",),
        windows_gaps=(
            "By its source, OpenHands on Windows sends a payload in the system's code page, so a guard misses any "
            "name outside ASCII unless OpenHands is started with PYTHONUTF8=1.",
        ),
        project_hides_user=True,
    )
    answer_patterns = (EXIT_2, HALT, decision("deny"), top_key("additionalContext"))
    fields = {**COMMON_FIELDS, "async": Field("background"), "async_": Alias(Field("background"))}
    event_aliases = {other: native for native in WIRES[""].events for other in _other_spellings(native)}
    refuses = (BOM, COMMENT, TRAILING_COMMA)
    mcp_filter = None

    def json_reader(self, document: Document, file: str) -> EventMapReader:
        reader = super().json_reader(document, file)
        if document.blank:
            reader.refuse_file(document.file, "nothing in it, and crashes", "Delete it")
        return reader

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        at = _events_at(data)
        events = {} if data == {} else dig(data, *at)
        if not isinstance(events, dict):
            reader.refuse_file(reader.place(at), "no object of events", "Write {} in its place")
            return
        reader.read_events(events, at)
        note_crashes(reader, events, at)
        for key in filter(reader.knows, data if at else ()):
            message = f"{reader.place((key,))}: beside a hooks key, OpenHands does not load {key}."
            reader.note("never-loaded", message, "Move it under hooks.")

    def flaw(self, given: dict[str, Any]) -> str:
        return ""  # it needs no type, and takes a timeout as text

    def why_matcher_is_dead(self, native: str, matcher: str | None) -> str:
        if self.event_aliases.get(native, native) in ("PreToolUse", "PostToolUse") or matcher in (None, "", "*"):
            return ""
        return f"on {native}, OpenHands runs only a hook that has no matcher, or *"

    def register(self, request: Request) -> list[Registration]:
        # Another agent's matcher for a cause, such as `startup`, would switch the hook off.
        plain = [each._replace(matcher=None) if _fits_usual_cause(each.hook) else each for each in request.plain]
        return super().register(request._replace(plain=plain))

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        """It follows the file, as a new wrapper would hide the user's hooks and a second spelling is a crash."""
        data = Document(request.project.text(HOOKS) or "{}", request.project.shown(HOOKS)).root.value
        at = _events_at(data)
        key = next((key for key in _other_spellings(native) if key in mapping(data, *at)), native)
        return JsonItem(HOOKS, (*at, key), present(matcher=matcher, hooks=[handler]))


PROVIDER = OpenHands()
