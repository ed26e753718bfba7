from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ....canonical import event as ev
from ....canonical.capability import Capabilities
from ....canonical.errors import HookshiftError, near_miss
from ....canonical.hook import Hook
from ....canonical.note import ACTION, APPROXIMATED, TRANSLATED, Note
from ....formats.text import series
from ...base.glance import glance
from ...base.project import Project
from ...base.provider import EXIT_2, AnswerPattern, Found, Reading, fault
from ...catalogue import agents
from ...families.claude_patterns import HALT, decision, verdict
from .. import documents
from ..canonical.config import key_pattern
from . import matchers, scripts
from .reading import OURS, entry_of
from .wire import HIF, NON_BLOCKING

_USUAL = [f"{stem}{suffix}" for stem in ("hook", "hooks", "*.hif") for suffix in documents.SUFFIXES]
_SPEC = re.compile(r"""\bspec["']?\s*:\s*["']?hooks/\d""")
_TYPES = ("command", "http", "prompt", "agent", "mcp_tool", "plugin")
_OTHER_PAYLOADS = ("toolArgs", "toolName", "preToolUse", "tool_info")


class Hif(documents.DocumentFormat):
    name = HIF
    title = "HIF"
    capabilities = Capabilities("0.1")
    answer_patterns = (
        EXIT_2,
        *map(decision, ("deny", "ask", "block")),
        verdict("deny"),
        key_pattern("context", '"text"'),
        AnswerPattern("system_message", ("system_message",), '{"system_message":"text"}'),
        AnswerPattern("updated_input", ("updated_input",), '{"updated_input":{"command":"x"}}'),
        HALT,
    )

    def files(self, project: Project) -> list[str]:
        return self.files_in(project, ".")

    def files_in(self, project: Project, folder: str) -> list[str]:
        return [file for name in _USUAL for file in project.matching(name, folder) if self.claims(project, file)]

    def claims(self, project: Project, file: str) -> bool:
        return bool(_SPEC.search(glance(project, file)))

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        from .schema import first_fault

        shown = project.shown(file)
        text = (project.text(file) if text is None else text) or ""
        data, line_of = documents.load(text, shown)
        if found := first_fault(data):
            raise HookshiftError(f"not valid HIF: {found[1]}", shown, line_of(found[0]))
        if not re.fullmatch(r"hooks/0\.\d+", data["spec"]):
            raise HookshiftError(f"is {data['spec']!r}, and hookshift reads hooks/0.1", shown, line_of(("spec",)))
        reading = Reading()
        for index, definition in enumerate(data["hooks"]):
            at = ("hooks", index)
            reading.add(self._read_hook(project, file, definition, at, line_of(at)))
        return reading

    def _read_hook(
        self, project: Project, file: str, definition: dict[str, Any], at: tuple[str, int], line: int | None
    ) -> Reading:
        shown, kind = project.shown(file), definition["handler"]["type"]
        is_guard = definition.get("blocking", False)
        if kind not in _TYPES:
            message = f"{shown}:{line}: hookshift does not run a handler of the type {kind}, so it was left out."
            remedy = near_miss(kind, list(_TYPES)).strip() or "Rewrite it as a command."
            return Reading(notes=[Note("bad-entry", ACTION, message, file, remedy=remedy, guard_lost=is_guard)])
        try:
            entry = entry_of(definition)
        except ValueError as error:
            raise HookshiftError(str(error), shown, line) from None
        hook = documents.hook_of(entry, shown, line)
        if OURS not in definition.get("provider_data", {}):  # what hookshift printed starts from the project's root
            hook = scripts.anchored(project, hook, posixpath.dirname(file) or ".")
        return Reading([Found(hook, file, at, line, tuple(_remarks(hook, definition)))])

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        if hook.event not in ev.TOOL_EVENTS or hook.type != "command":
            return []
        names = {tool.name for each in agents() for tool in each.wire.tools if tool.kind in matchers.VOCABULARY}
        tested = [name for name in sorted(names - set(matchers.VOCABULARY)) if _is_quoted(name, script)]
        foreign = tested if "tool_name" in script else []
        foreign += [key for key in _OTHER_PAYLOADS if key in script and "tool_input" not in script]
        message = "HIF defines no input. The script is sent tool_name, in HIF's vocabulary, and tool_input"
        if not foreign or any(_is_quoted(name, script) for name in matchers.VOCABULARY):
            return [Note("dialect", TRANSLATED, f"{message}.", "speaks")]
        remedy = "In a manifest, set speaks to the agent that the script was written for."
        lost = hook.speaks == HIF and hook.event in ev.GUARD_EVENTS
        message += f", but it looks for {series(foreign)}."
        return [Note("dialect", APPROXIMATED, message, "speaks", remedy=remedy, guard_lost=lost)]


def _is_quoted(name: str, script: str) -> bool:
    return f'"{name}"' in script or f"'{name}'" in script


def _remarks(hook: Hook, definition: dict[str, Any]) -> Iterator[Note]:
    if OURS in definition.get("provider_data", {}):
        return
    event = definition["event"]
    if event not in ev.EVENTS:
        message = f"hookshift has no event {event}, so this hook is installed nowhere."
        remedy = near_miss(event, list(ev.EVENTS)).strip() or None
        yield Note("unknown-event", ACTION, message, event, remedy=remedy, guard_lost=hook.speaks == HIF)
    for name in matchers.literal_names(definition.get("matcher")) if event in ev.TOOL_EVENTS else ():
        message = f"{name} is not in HIF's tool vocabulary, so it is taken as some agent's own name for a tool."
        hint = near_miss(name, list(matchers.VOCABULARY)).strip()
        yield Note("matcher", APPROXIMATED, message, "matcher", remedy=hint or None)
    if hook.type in ("prompt", "agent") and hook.speaks == NON_BLOCKING:
        message = f"It is not marked blocking, but an agent that runs {hook.type} handlers acts on their verdict."
        yield fault("handler-type", message, "Remove the hook if it must never block.", "blocking")


PROVIDER = Hif()
