"""Agents that keep command hooks in a JSON or TOML settings file."""

from __future__ import annotations

import bisect
import re
import shlex
from typing import Any

from ....bridge.routes import EXIT_CODE_TOO
from ....bridge.text.values import dig, present
from ....bridge.wire.answers import EXIT_2
from ....canonical.decision import DENY, Answer, Decision
from ....canonical.event import BEFORE_PROMPT, BEFORE_TOOL, STOP_EVENTS, TOOL_EVENTS, Event
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats import toml_text
from ....formats.jsonc import Document, Path
from ...base import windows
from ...base.glance import glance_at_data
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found, Reading, fault
from ...base.registration import BROKEN, Entry, JsonItem, Registration, Request, TomlItem
from ...base.trust import users_home
from .fields import CommandFor
from .handlers import HandlerFormat
from .reader import EventMapReader
from .switch import Switch

JUDGED_EVENTS = (*TOOL_EVENTS, BEFORE_PROMPT, *STOP_EVENTS)  # where a model's verdict can stand in for a script's
# What bash's start-up files print would void the bridge's JSON, so these switch them off. The agent fills its own
# values into the last two, from which the bridge knows which file to read quietly instead.
_WITHOUT_STARTUP_FILES = {"SHLVL": "1", "BASH_ENV": "", "HOOKSHIFT_SHLVL": "$SHLVL", "HOOKSHIFT_BASH_ENV": "$BASH_ENV"}


class SettingsProvider(HandlerFormat):
    takes_plain_entries = True
    refuses: tuple[str, ...] = ()  # the liberties with JSON for which it drops a file
    off_switch: Switch | None = None
    event_key = ""  # where all hooks stand in one list, the key under which each names its event
    seed = "{}"
    fallback = "exit 1"  # shows a failure without blocking
    starts_in_root = True
    shell_reads_bashrc = False  # its stdin is a socket, so bash takes itself for a remote shell
    shell_may_print = False  # bash or the user's own shell, whose start-up files no entry can switch off

    @property
    def windows_key(self) -> str | None:
        """Without one, a handler has one command for all systems."""
        keys = (
            key for key, codec in self.fields.items() if isinstance(codec, CommandFor) and "windows" in codec.systems
        )
        return next(keys, None)

    @property
    def mcp_filter(self) -> str | None:
        """A regex for every MCP tool. None where no matcher can tell them from the others."""
        prefix = self.wire.mcp_prefix
        return f"{prefix}.*" if prefix else f".*{self.wire.mcp_separator}.*"

    # Reading

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        text = (project.text(file) or "") if text is None else text
        shown = project.shown(file)
        if file.endswith(".toml"):
            data, reader = toml_text.load(text, shown), EventMapReader(self, file, shown, lambda at: None)
        else:
            document = Document(text, shown)
            data, reader = document.root.value, self.json_reader(document, file)
        self.read_settings(reader, data)
        if self.unique_by:
            reader.note_namesakes()
        switch = self.switch_in(file)
        if switch and switch.is_off_in(data):
            reader.note(
                "hooks-off", f"{shown}: {switch.key} switches {self.title}'s hooks off.", f"Remove {switch.key}."
            )
        if reader.reading.found and self._is_in_unloaded_scope(project, file):
            message = f"{shown}: {self.title} has user scope only, so it runs none of these hooks."
            reader.note("file-dropped", message, f"Move them to ~/{file}.")
        folder = self.working_folder(project, file)
        if folder:
            reader.reading.found = [each.with_hook(cwd=folder) for each in reader.reading.found]
        return reader.reading

    def switch_in(self, file: str) -> Switch | None:
        return self.off_switch

    def _is_in_unloaded_scope(self, project: Project, file: str) -> bool:
        if self.loads_hooks_in(project) or file not in self.places.get(PROJECT, ()):
            return False
        return project.path(file) != project.path(f"~/{file}")

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        """The user's own switch, which nothing in the project shows."""
        if project.scope == USER or any(self._switches_on(project, file) for file in self.places.get(PROJECT, ())):
            return []
        notes = []
        for file in self.places.get(USER, ()):
            switch = self.switch_in(file)
            if switch and switch.reaches_projects and switch.is_off_in(glance_at_data(users_home(self), file)):
                message = f"~/{file}: {switch.key} switches {self.title}'s hooks off, in every project."
                notes.append(fault("hooks-off", message, f"Remove {switch.key}."))
        return notes

    def _switches_on(self, project: Project, file: str) -> bool:
        switch = self.switch_in(file)
        return bool(switch and switch.project_overrides and switch.is_on_in(glance_at_data(project, file)))

    def working_folder(self, project: Project, file: str) -> str | None:
        """Where the hooks of this file run, if not in the project's root."""
        return None

    def json_reader(self, document: Document, file: str) -> EventMapReader:
        line_ends = [found.start() for found in re.finditer("\n", document.text)]

        def line_of(at: Path) -> int | None:
            node = document.find(at)
            return bisect.bisect(line_ends, node.lead) + 1 if node else None

        reader = EventMapReader(self, file, document.file, line_of)
        for liberty, offset in document.liberties.items():
            if liberty in self.refuses:
                reader.refuse_file(f"{document.file}:{document.line(offset)}", liberty)
        return reader

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        if self.event_key:
            reader.read_list(dig(data, "hooks"), ("hooks",), self.event_key)
        elif isinstance(data, dict):
            at = self.events_at(reader.file)
            reader.read_events(dig(data, *at), at)
        else:
            reader.complain((), "the file does not hold an object")

    def events_at(self, file: str) -> tuple[str, ...]:
        return ("hooks",)

    # Writing

    def register(self, request: Request) -> list[Registration]:
        registrations: list[Registration] = []
        for entry in request.entries:
            handler = self.bridge_handler(request, entry)
            registrations.append(self.item(request, entry.native, self.entry_filter(entry), handler))
        for plain in request.plain:
            registrations.append(self.item(request, plain.native, plain.matcher, self.plain_handler(plain.hook)))
        return registrations

    def entry_filter(self, entry: Entry) -> str | None:
        return self.tool_filter(entry.tools, entry.mcp)

    def target_file(self, project: Project, native: str) -> str:
        return self.places[project.scope][0]

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        file = self.target_file(request.project, native)
        at = self.events_at(file)
        if self.event_key:
            matcher_key = next(key for key, codec in self.fields.items() if codec.name == "matcher")
            value = present(name=handler.get("name"), **{self.event_key: native, matcher_key: matcher}) | handler
        else:
            at = (*at, native)
            value = present(matcher=matcher) | ({"hooks": [handler]} if self.is_grouped(native) else handler)
        return TomlItem(file, at, value) if file.endswith(".toml") else JsonItem(file, at, value, self.seed)

    def bridge_handler(self, request: Request, entry: Entry) -> dict[str, Any]:
        env = _WITHOUT_STARTUP_FILES if self.shell_reads_bashrc else {}
        run = self.entry_command(request, entry)
        handler = self.plain_handler(Hook("", "", run=run, timeout=entry.seconds, env=env))
        if request.windows and self.windows_key:
            handler[self.windows_key] = self.powershell_command(request, entry)
        return handler

    def starter(self, request: Request) -> str:
        return request.starter

    def command(self, request: Request, entry: Entry) -> str:
        start = f"python3 -I -S {self.starter(request)} {self.name} {entry.native}"
        if request.project.package:
            start += f" --package={request.label}"  # the bridge ignores it; it keeps two packages' commands apart
        relayed_codes = self.wire.relayed_codes
        if self.denies_by_exit_code_too(request, entry):
            start, relayed_codes = f"{start} {EXIT_CODE_TOO}", {**relayed_codes, EXIT_2.relayed_as: EXIT_2.code}
        start = start if self.starts_in_root else request.find_project + start
        otherwise = self.fallback
        if entry.closed:
            denial = self.broken_denial(entry)
            otherwise = (
                f"echo {shlex.quote(BROKEN)} >&2; exit 2" if denial.code else f"echo {shlex.quote(denial.stdout)}"
            )
        relays = "".join(f"{ours}) exit {theirs};; " for ours, theirs in relayed_codes.items())
        text = f"{start}; case $? in 0) ;; {relays}*) {otherwise};; esac" if relays else f"{start} || {otherwise}"
        return f"{{ {text}; }}" if request.needs_one_command else text

    def denies_by_exit_code_too(self, request: Request, entry: Entry) -> bool:
        event = Event(self.wire.events[entry.native].names[0], native=entry.native)
        refusal = Answer(stderr="a reason", code=EXIT_2.code)
        return self.shell_may_print and self.wire.parse_answer(event, refusal).verdict == DENY

    def entry_command(self, request: Request, entry: Entry) -> str:
        """The text under the handler's usual key, which without a `windows_key` has to serve Windows too."""
        posix = self.command(request, entry)
        is_shared = request.windows and not self.windows_key
        return self._windows_start(request, entry).in_any_shell(posix) if is_shared else posix

    def powershell_command(self, request: Request, entry: Entry) -> str:
        return self._windows_start(request, entry).powershell()

    def _windows_start(self, request: Request, entry: Entry) -> windows.Start:
        failure = self.broken_denial(entry) if entry.closed else windows.effect_of(self.fallback)
        failure = Answer(stderr=BROKEN, code=2) if entry.closed and failure.code else failure
        variable = next(iter(self.wire.project_variables), "")
        return windows.Start(request, f"{self.name} {entry.native}", self.wire.relayed_codes, failure, variable)

    def broken_denial(self, entry: Entry) -> Answer:
        """What a closed entry says by itself when the bridge cannot run."""
        return self.wire.write_answer(Event(BEFORE_TOOL, native=entry.native), Decision(DENY, reason=BROKEN))

    def tool_filter(self, tools: list[str] | None, mcp: bool) -> str | None:
        if tools is None or (mcp and not self.mcp_filter):
            return None
        return self.wire.matcher.write(tools, [self.mcp_filter] if mcp and self.mcp_filter else [])
