"""Reads the usual event map: event -> groups or flat handlers. A bad entry becomes a note."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ....bridge.text.values import listed, string
from ....canonical.errors import near_miss
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.jsonc import Path
from ...base.provider import Found, Reading, fault
from ...base.registration import starts_bridge
from .handlers import HandlerFormat


class EventMapReader:
    def __init__(self, provider: HandlerFormat, file: str, shown: str, line_of: Callable[[Path], int | None]) -> None:
        self.provider = provider
        self.file = file
        self.shown = shown
        self.line_of = line_of
        self.reading = Reading()
        self.all_or_nothing = False  # in this file, any malformed entry costs the others too

    def place(self, at: Path) -> str:
        line = self.line_of(at)
        return f"{self.shown}:{line}" if line else self.shown

    def note(self, code: str, message: str, remedy: str) -> None:
        """Adds a fault of the whole file."""
        self.reading.notes.append(fault(code, message, remedy, self.file))

    def complain(self, at: Path, problem: str, native: str = "") -> None:
        self.reading.notes.append(self.bad_entry(at, f"{problem}, so it was left out", native))

    def annotate(self, note: Note) -> None:
        """Adds a note to each hook of the file."""
        self.reading.found = [each._replace(notes=(*each.notes, note)) for each in self.reading.found]

    def note_namesakes(self) -> None:
        seen = set()
        for position, each in enumerate(self.reading.found):
            identity = tuple(getattr(each.hook, name) for name in self.provider.unique_by)
            if each.hook.name and identity in seen:
                message = (
                    f"{self.place(each.at)}: {self.provider.title} runs only the first hook named {each.hook.name}."
                )
                note = fault("bad-entry", message, "Give each hook a name of its own.", "name")
                self.reading.found[position] = each._replace(notes=(*each.notes, note))
            seen.add(identity)

    def refuse_file(self, place: str, cause: str, remedy: str = "Remove it") -> None:
        message = f"{place}: {self.provider.title} refuses a file with {cause}."
        self.note("file-dropped", message, f"{remedy}: no hook there runs.")

    def bad_entry(self, at: Path, problem: str, native: str) -> Note:
        if (self.all_or_nothing and native) or self.provider.drops_file_for(native, at):
            dropped = f"{self.place(at)}: {problem}. {self.provider.title} ignores this whole file because of it."
            self.note("file-dropped", dropped, "Correct or remove the entry.")
        return fault("bad-entry", f"{self.place(at)}: {problem}.", "Correct or remove the entry.", self.file)

    def read_events(self, events: Any, at: Path) -> Reading:
        if events is not None and not isinstance(events, dict):
            self.complain(at, "the hooks are not a mapping of events")
        for native, items in events.items() if isinstance(events, dict) else ():
            if isinstance(items, list):
                for index, item in enumerate(items):
                    self.read_item(native, item, (*at, native, index))
            elif items is not None and native not in self.provider.other_keys and (at or self.knows(native)):
                self.complain((*at, native), f"{native} is not a list of hooks", native)
        return self.reading

    def read_list(self, handlers: Any, at: Path, event_key: str) -> None:
        """Reads a flat list in which each handler names its own event."""
        if handlers is not None and not isinstance(handlers, list):
            self.complain(at, "the hooks are not a list")
        for index, handler in enumerate(listed(handlers)):
            if string(handler, event_key):
                rest = {key: value for key, value in handler.items() if key != event_key}
                self.read_handler(handler[event_key], {}, rest, (*at, index))
            else:
                self.complain((*at, index), f"a hook names no event as its {event_key}")

    @property
    def known(self) -> list[str]:
        return [*self.provider.wire.events, *self.provider.own_events]

    def knows(self, native: str) -> bool:
        return native in self.known or native in self.provider.event_aliases

    def read_item(self, native: str, item: Any, at: Path) -> None:
        grouped = self.provider.is_grouped(native)
        if not isinstance(item, dict):
            self.complain(at, f"an entry under {native} is not an object", native)
        elif isinstance(item.get("hooks"), list):
            misplaced = "this group stands where a flat handler belongs" if grouped is False else ""
            group = {key: value for key, value in item.items() if key != "hooks"}
            for index, handler in enumerate(item["hooks"]):
                self.read_handler(native, group, handler, (*at, "hooks", index), misplaced)
        elif set(item) <= {"matcher", "hooks", "description"}:
            self.complain(at, f"a group under {native} has no list of hooks")
        else:
            self.read_handler(native, {}, item, at, "this handler stands outside a group" if grouped else "")

    def read_handler(self, native: str, group: dict[str, Any], handler: Any, at: Path, problem: str = "") -> None:
        if not isinstance(handler, dict):
            self.complain(at, f"a handler under {native} is not an object", native)
            return
        given = {**group, **handler}
        try:
            fields = self.provider.hook_fields(native, given)
        except ValueError as error:
            self.complain(at, f"a handler under {native} {error}", native)
            return
        problem = problem or self.provider.flaw(given)
        notes = [self.bad_entry(at, f"{problem}, so {self.provider.title} does not run it", native)] if problem else []
        if why := self.provider.why_matcher_is_dead(native, given.get("matcher")):
            notes.append(fault("dead-matcher", f"{self.place(at)}: {why}.", "Remove the matcher.", "matcher"))
        for note in self.provider.remarks(native, given):
            notes.append(replace(note, message=f"{self.place(at)}: {note.message}"))
        if not self.knows(native):
            message = f"{self.place(at)}: {self.provider.title} has no event {native}, so this hook never fires."
            notes.append(fault("unknown-event", message, near_miss(native, self.known).strip() or "Rename the event."))
            if self.provider.refuses_unknown_events:
                self.refuse_file(self.place(at), f"the unknown event {native}", "Correct it")
        event = self.provider.event_fields(self.provider.event_aliases.get(native, native))
        hook = Hook(**{"name": "", "speaks": self.provider.name, **event, **fields})
        notes += self.timeout_notes(hook, at)
        self.reading.found.append(Found(hook, self.file, at, self.line_of(at), tuple(notes)))

    def timeout_notes(self, hook: Hook, at: Path) -> list[Note]:
        if starts_bridge(hook.run):  # its timeout is the sum of its hooks'
            return []
        if hook.timeout and hook.timeout >= 1000 and not self.provider.times_in_milliseconds:
            guess, meant = f"{hook.timeout:g} seconds: it looks like milliseconds", hook.timeout / 1000
        elif hook.timeout and hook.timeout < 0.2 and self.provider.times_in_milliseconds:
            guess, meant = f"{hook.timeout * 1000:g} ms, too short to run in: it looks like seconds", hook.timeout * 1e6
        else:
            return []
        return [fault("timeout-unit", f"{self.place(at)}: the timeout is {guess}.", f"Write {meant:.0f}.", "timeout")]
