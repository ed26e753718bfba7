from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path, PurePosixPath

from ....canonical import event as ev
from ....canonical.decision import DENY, Decision
from ....canonical.errors import near_miss
from ....canonical.event import Event
from ....canonical.hook import Hook
from ....canonical.note import APPROXIMATED, TRANSLATED, Note
from ....formats import shell
from ...base.nesting import nested
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found, Provider, Reading, fault
from ...base.published import Published
from ...base.registration import BROKEN, STARTER, Entry, OwnedFile, Registration, Request, render
from . import vocabulary
from .capabilities import CAPABILITIES, CLASSIC, CLASSIC_VERSION
from .documents import system_documents
from .script import SUFFIXES, aside
from .simulation import SimulationWire

_EVERY_ENGINE = {PROJECT: ".clinerules/hooks", USER: "Documents/Cline/Hooks"}
_CLI_ONLY = ".cline/hooks"
_NEVER_READ = "Documents/Cline/Rules/Hooks"
_WINDOWS = ".ps1"  # the extension runs a file with this suffix on Windows, and one with none elsewhere
_ADOPT = "Run hookshift convert --from cline --to cline --adopt."
_DIALECTS = {
    "classic": "the classic tool names, such as execute_command",
    "sdk": "the CLI's payload with the SDK's tool names, such as run_commands",
    "next": "the extension's payload with the SDK's tool names, such as run_commands",
}
_VALUE = r"""\W{0,4}[:=]\s*"""
_CANCELS = rf"\bcancel\b(?!{_VALUE}\$?[fF]alse)"
_NEITHER_CANCEL_NOR_CONTEXT = rf"(?s)\A(?!.*({_CANCELS}|contextModification))"


class Cline(Provider):
    name = "cline"
    title = "Cline"
    binary = "cline"
    published = Published(npm=("cline", "@cline/cli"), other_lines=(CLASSIC_VERSION,))
    partner = "cline-plugin"
    simulation_wire = SimulationWire()
    detect_paths = (".clinerules", ".cline", "Documents/Cline")
    places = {
        PROJECT: (f"{_EVERY_ENGINE[PROJECT]}/*", f"{_CLI_ONLY}/*"),
        USER: (f"{_EVERY_ENGINE[USER]}/*", f"{_CLI_ONLY}/*", f"{_NEVER_READ}/*"),
    }
    home_variables = {".cline": ("CLINE_DIR", "")}
    capabilities = CAPABILITIES
    unhooked_tools = {"attempt_completion": f"can run a command in {CLASSIC}"}
    answer_patterns = (
        AnswerPattern(
            "cancel",
            (_CANCELS,),
            '{"cancel":true,"errorMessage":"why"}',
            remark="In Cline it also ends the run; `cancel: stop` in a manifest does the same.",
        ),
        AnswerPattern("cancel", (r"\bcancel\b",), remark="It is only ever false, which means no objection."),
        AnswerPattern("contextModification", ("contextModification",), '{"contextModification":"text"}'),
        AnswerPattern("context", (rf"\bcontext\b{_VALUE}",), '{"context":"text"}'),
        AnswerPattern("errorMessage", ("errorMessage", _NEITHER_CANCEL_NOR_CONTEXT), '{"errorMessage":"text"}'),
        AnswerPattern("overrideInput", ("overrideInput",), '{"overrideInput":{"commands":["x"]}}'),
    )
    payload_keys = {"model": "model", "result": "result", "reply": "outputText"}

    def files(self, project: Project) -> list[str]:
        folders = [pattern.removesuffix("/*") for pattern in self.places[project.scope]]
        folders = list(dict.fromkeys([*folders, _extension_folder(project)]))
        return [file for folder in folders for file in self.files_in(project, folder, any_name=True)]

    def simulated_files(self, project: Project) -> list[str]:
        """A file that stands in both the CLI's and the extension's folder runs once in either."""
        files, for_cli, for_extension = self.files(project), _EVERY_ENGINE[project.scope], _extension_folder(project)
        if for_cli == for_extension:
            return files
        twins = {file.replace(for_cli, for_extension, 1) for file in files if file.startswith(for_cli)}
        return [file for file in files if file not in twins]

    def files_in(self, project: Project, folder: str, any_name: bool = False) -> list[str]:
        path = project.path(folder)
        names = sorted(each.name for each in path.iterdir() if not each.is_dir()) if path.is_dir() else []
        return [str(PurePosixPath(folder, name)) for name in names if any_name or self._event(name)]

    def claims(self, project: Project, file: str) -> bool:
        return bool(self._event(PurePosixPath(file).name))

    def _event(self, name: str) -> str | None:
        stem, suffix = os.path.splitext(name)
        known = {native.lower(): native for native in self.wire.events}
        return known.get(stem.lower()) if suffix.lower() in SUFFIXES else None

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        path = PurePosixPath(file)
        slot = path.with_name(path.name.replace(".original", "", 1))  # its place before it moved aside
        native = self._event(slot.name)
        if not native:
            return self._stray(project, file)
        if slot != path and project.path(str(slot)).exists() and not _is_launcher(project.path(str(slot))):
            return Reading()  # the user's own backup
        generated = _is_launcher(project.path(file))
        if slot.suffix == _WINDOWS and not generated and _holds_a_users_hook(project, slot.with_suffix("")):
            return Reading()  # it is part of its twin
        hook = Hook(slot.stem, run=_command(project, slot), speaks=self.name, **self.event_fields(native))  # type: ignore[arg-type]
        if not slot.suffix and not generated and _holds_a_users_hook(project, slot.with_suffix(_WINDOWS)):
            hook = replace(hook, run_on={"windows": _command(project, slot.with_suffix(_WINDOWS))})
        notes = tuple(
            fault("never-loaded", f"{project.shown(str(slot))} {problem}.", remedy)
            for problem, remedy in _loading_problems(project, slot, file, native)
        )
        return Reading([Found(hook, str(slot), (file,), notes=notes, generated=generated)])

    def _stray(self, project: Project, file: str) -> Reading:
        name = PurePosixPath(file).name
        stem = name.partition(".")[0]
        looks_like_hook = self._event(stem) or (stem == name and stem[:1].isupper() and not stem.isupper())
        if not looks_like_hook:
            return Reading()
        hint = near_miss(stem, list(self.wire.events)).strip() or "Name it after an event."
        message = f"{project.shown(file)} is not named after a Cline event alone, so Cline never runs it."
        return Reading(notes=[fault("never-loaded" if self._event(stem) else "unknown-event", message, hint, file)])

    def script(self, hook: Hook) -> str | None:
        words = [word for command in shell.commands(hook.run) for word in command]
        return words[0] if len(words) == 1 and self._event(PurePosixPath(words[0]).name) else None

    def dialect(self, script: str) -> tuple[str, Note | None]:
        dialect, sign = vocabulary.infer(script)
        others = " or ".join(f"cline/{other}" for other in _DIALECTS if other != dialect)
        message = f"The script is sent {_DIALECTS[dialect]}: {sign}."
        note = Note("dialect", TRANSLATED, message, "speaks", remedy=f"If that is wrong, set speaks to {others}.")
        return f"{self.name}/{dialect}", note

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        old = vocabulary.classic_only(script) if hook.event in ev.TOOL_EVENTS else []
        notes = []
        if old:
            message = f"It tests for {', '.join(old)}, which Cline's CLI 3 and Next extension never send."
            notes.append(fault("old-vocabulary", message, _ADOPT))
        if hook.event in ev.TOOL_EVENTS and vocabulary.misses_absolute_path(script):
            message = "It reads a changed file's name from path, but with some models classic Cline sends absolutePath."
            notes.append(fault("old-vocabulary", message, _ADOPT))
        if hook.event in ev.TOOL_EVENTS and "attempt_completion" in script:
            message = "Only classic Cline has attempt_completion, and at 3.82 it fires no tool hook for that."
            notes.append(Note("matcher", APPROXIMATED, message, "attempt_completion", remedy="Use an agent_stop hook."))
        return notes

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        return nested("Cline's CLI 3", project)

    def aside(self, file: str) -> str | None:
        return aside(file)

    def register(self, request: Request) -> list[Registration]:
        folders = list(dict.fromkeys([_EVERY_ENGINE[request.project.scope], _extension_folder(request.project)]))
        registrations: list[Registration] = []
        if request.project.path(".clinerules").is_file() and request.project.scope == PROJECT:
            folders = [_CLI_ONLY]
            message = ".clinerules is a file, so the hooks went to .cline/hooks, which only CLI 3 reads."
            registrations.append(
                Note("target-gap", APPROXIMATED, message, remedy="Move its text into a .clinerules folder.")
            )
        for folder, entry in product(folders, request.entries):
            for suffix in ("", _WINDOWS) if request.windows else ("",):
                file = f"{folder}/{entry.native}{suffix}"
                registrations.append(OwnedFile(file, self._launcher(request, entry, suffix), not suffix, aside(file)))
        return registrations

    def _launcher(self, request: Request, entry: Entry, suffix: str) -> str:
        decision = Decision(DENY, reason=BROKEN) if entry.closed else Decision(context=BROKEN)
        return render(
            Path(__file__).with_name(f"launcher{suffix or '.sh'}.j2"),
            scope=request.project.scope,
            starter=request.starter,
            windows=request.windows,
            event=entry.native,
            closed=entry.closed,
            fallback=self.wire.write_answer(Event(ev.BEFORE_TOOL, native=entry.native), decision).stdout,
            comments=request.comments,
        )


def _loading_problems(project: Project, slot: PurePosixPath, file: str, native: str) -> Iterator[tuple[str, str]]:
    """Each reason why an engine would skip the hook, with its remedy. `file` is where it lies, in or beside `slot`."""
    path, folder, for_extension = project.path(file), str(slot.parent), _extension_folder(project)
    right_place = project.shown(f"{for_extension}/{native}")
    if folder.endswith(_NEVER_READ):
        yield "is in a folder that Cline never reads", f"Move it to {right_place}."
    if folder == _CLI_ONLY:
        yield "is in a folder that only CLI 3 reads", f"Move it to {right_place}."
    is_in_the_clis_own = folder == _EVERY_ENGINE[project.scope] and folder != for_extension
    if is_in_the_clis_own and not project.path(f"{for_extension}/{slot.name}").exists():
        yield "is in a folder that only CLI 3 reads here", f"The extension looks for {right_place}."
    name_here, system = (native + _WINDOWS, "Windows") if sys.platform == "win32" else (native, "Linux and macOS")
    if slot.name not in (native, native + _WINDOWS):
        yield "has a name that the extension skips", f"Rename it {native}."
    elif slot.name != name_here and not project.path(str(slot.with_name(name_here))).exists():
        yield f"is skipped by the extension on {system}", f"Add {name_here}."
    if not slot.suffix and not os.access(path, os.X_OK):
        yield "is skipped by the extension", "Make it executable."
    if path.is_symlink() and file == str(slot):
        yield "is a symlink, which the CLI skips", "Link the folder instead."
    if _head(path).startswith("#!/usr/bin/env -S"):
        yield "starts with env -S, which the CLI cannot run", "Remove -S."


def _extension_folder(project: Project) -> str:
    """Where the extension looks. That is the CLI's folder too, unless the system keeps Documents elsewhere."""
    documents = system_documents() if project.scope == USER else None
    if documents is None or documents.resolve() == project.path("Documents").resolve():
        return _EVERY_ENGINE[project.scope]
    folder = documents / "Cline" / "Hooks"
    return project.name(folder) if folder.is_relative_to(project.root) else folder.as_posix()


def _command(project: Project, slot: PurePosixPath) -> str:
    run = shlex.quote(str(slot).removeprefix("~/"))
    if project.shown(str(slot)).startswith("~/"):
        return f"~/{run}"
    return run if "/" in run else f"./{run}"


def _holds_a_users_hook(project: Project, slot: PurePosixPath) -> bool:
    """A hook that has moved aside for our launcher counts too."""
    path = project.path(str(slot))
    if path.is_file() and not _is_launcher(path):
        return True
    return project.path(aside(str(slot))).is_file()


def _is_launcher(path: Path) -> bool:
    return STARTER in _head(path)


def _head(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file.read(1024).decode(errors="replace")
    except OSError:
        return ""


PROVIDER = Cline()
