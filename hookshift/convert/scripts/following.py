"""Follows a hook's command into everything that it runs and that can be read. Nothing is run."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...bridge.text.shell import Command
from ...bridge.text.values import mapping, parsed
from ...canonical.hook import Hook
from ...formats import shell
from ...providers.base.project import Project
from . import imports
from .channels import BOTH, NEITHER, STOPS_ON_ERROR, Channels, Flow
from .command_words import Launch, launch_of, unwrapped
from .places import Script, located
from .programs import answers_of
from .script_files import JAVASCRIPT, PYTHON, SHELL, language_of, relays, script_text, without_comments
from .shell_values import Shell

_MOST_FILES = 40
_MOST_PARTS = 400
_DEEPEST = 30
_SHELL_FUNCTION = re.compile(r"(?m)(?:^|[;{])[ \t]*(?:function +([\w:.-]+)|([\w:.-]+) *\(\))")


class Part(NamedTuple):
    """A file, or a program that stands in the text of another."""

    language: str
    code: str  # without comments
    text: str = ""  # of a file, as it is


class Caller(NamedTuple):
    """Where something is started from."""

    shell: Shell
    channels: Channels = BOTH  # by which its answer can become the hook's
    is_command: bool = True  # the hook's own command, and not a file
    depth: int = 0

    def inner(self, channels: Channels = BOTH) -> Caller:
        return self._replace(channels=self.channels.through(channels), depth=self.depth + 1)


class Trail:
    """What has been read on the way from a hook's command, and what could not be."""

    def __init__(self, project: Project, hook: Hook) -> None:
        self.project, self.hook = project, hook
        self.parts: list[Part] = []
        self.scripts: list[Script] = []  # those that the command itself names
        self.programs: list[str] = []  # those that it looks up on PATH
        self.packages: set[str] = set()  # the installed ones that are imported
        self.unread = NEITHER  # by which something that could not be read may answer
        self.opaque = False
        self._seen: dict[Path, Channels] = {}
        self._functions: set[str] = set()
        self._strangers: list[tuple[str, Caller]] = []  # programs, unless a file that is read later defines them

    def finish(self) -> None:
        for name, caller in self._strangers:
            if name not in self._functions:
                self.give_up(caller)

    def give_up(self, caller: Caller) -> None:
        self.unread = self.unread.joined(caller.channels)
        self.opaque = self.opaque or caller.is_command or any(caller.channels)

    def follow_text(self, code: str, language: str, caller: Caller) -> None:
        """A program that stands in a command."""
        if len(self.parts) > _MOST_PARTS:
            self.give_up(caller)
            return
        self.parts.append(Part(language, code))
        folder = located(self.project, self.hook, caller.shell.path("."))
        self._follow_code(code, language, folder.path if folder else None, [], caller)

    def follow_file(self, path: Path, language: str, caller: Caller, roots: list[Path] | None = None) -> None:
        """`roots` is the search path of the Python program that imports it."""
        path = Path(os.path.normpath(path))
        seen = self._seen.get(path)
        if seen is not None and seen.joined(caller.channels) == seen:
            return
        text = script_text(path) if seen is not None or len(self._seen) < _MOST_FILES else None
        if text is None:
            self.give_up(caller._replace(is_command=True))
            return
        self._seen[path] = caller.channels.joined(seen or NEITHER)
        language = language or language_of(path, text)
        code = without_comments(text, language)
        if seen is None:
            self.parts.append(Part(language, code, text))
        running, outer_file = caller.shell, caller.shell.file
        running.file = path.as_posix()
        running.stops_on_error |= text.startswith("#!") and bool(STOPS_ON_ERROR.search(text.partition("\n")[0]))
        self._follow_code(code, language, path.parent, roots or [], caller._replace(is_command=False))
        running.file = outer_file

    def _follow_code(self, code: str, language: str, folder: Path | None, roots: list[Path], caller: Caller) -> None:
        if caller.depth > _DEEPEST or (folder is None and language != SHELL and "import" in code):
            self.give_up(caller)
        elif language == SHELL:
            self._follow_shell(code, caller)
        else:
            self._follow_imports(code, language, folder or self.project.root, roots, caller)

    def _follow_imports(self, code: str, language: str, folder: Path, roots: list[Path], caller: Caller) -> None:
        found: list[imports.Import] = []
        if language == PYTHON:
            roots = [*(roots or [folder]), *imports.search_folders(folder, code)]
            found += imports.of_python(code, folder, roots)
        elif language == JAVASCRIPT:
            found += imports.of_javascript(code, folder)
        for each in found:
            if each.file:
                self.follow_file(each.file, language, caller.inner(), roots)
            else:
                self.packages.add(each.name)
        if relays(code) or any(each.may_answer for each in found):
            self.give_up(caller)

    def _follow_shell(self, code: str, caller: Caller) -> None:
        script, running = shell.parsed(code), caller.shell
        if not script.is_sure:
            self.give_up(caller)
        self._functions |= {name for pair in _SHELL_FUNCTION.findall(code) for name in pair}
        running.stops_on_error |= bool(STOPS_ON_ERROR.search(code))
        flow = Flow(script, code)
        for command in script.commands:
            if command.words and command.words[0] not in shell.SYNTAX:
                self._follow_in_flow(command, flow, caller)
            running.take_in(command)

    def _follow_in_flow(self, command: Command, flow: Flow, caller: Caller) -> None:
        words = [caller.shell.filled(word) for word in command.words]
        if not caller.is_command and answers_of(unwrapped(words)) == NEITHER:
            return
        # A function that a sourced file defines answers where it is called.
        channels = BOTH if words[0] in ("source", ".") else flow.channels(command, caller.shell.stops_on_error)
        self.follow_command(words, caller.inner(channels), _here_document(command))

    def follow_command(self, given: list[str], caller: Caller, document: str | None = None) -> None:
        words = unwrapped(given)
        launch = launch_of(words)
        if caller.is_command and re.fullmatch(r"\w[\w.+-]*", words[0]):
            self.programs.append(words[0])
        starts_code = launch.language or launch.files or launch.task
        if starts_code and words[0] not in ("source", ".", "eval"):
            caller = caller._replace(shell=_child(caller.shell, launch, words))
        inline = document if launch.reads_program else launch.inline
        if inline is not None:
            self.follow_text(inline, launch.language, caller)
        elif launch.unread == BOTH or launch.reads_program:
            self._strangers.append((words[0], caller))
        else:
            self.unread = self.unread.joined(launch.unread.through(caller.channels))
        for word in launch.files:
            self._follow_named(word, word == words[0], launch.language, caller)
        if launch.module:
            self._follow_module(launch.module, caller)
        if launch.task:
            self._follow_task(launch.task, caller)

    def _follow_named(self, word: str, is_program: bool, language: str, caller: Caller) -> None:
        moved = caller.shell.path(word)
        # Where it is not known to which folder the shell has moved, that is most often the project.
        script = located(self.project, self.hook, moved) or located(self.project, self.hook, word)
        if script is None:
            self.give_up(caller._replace(is_command=True))
            return
        if caller.is_command and (script.path.exists() or moved == word):
            self.scripts.append(script._replace(is_program=is_program))
        self.follow_file(script.path, language, caller)

    def _follow_module(self, name: str, caller: Caller) -> None:
        folder = located(self.project, self.hook, caller.shell.path("."))
        roots = [folder.path, folder.path / "src"] if folder else []
        files = imports.module_files(name, roots, ["__main__"])
        for file in files:
            self.follow_file(file, PYTHON, caller, roots)
        if not files:
            self.give_up(caller)

    def _follow_task(self, name: str, caller: Caller) -> None:
        package = located(self.project, self.hook, caller.shell.path("package.json"))
        tasks = mapping(parsed(script_text(package.path)), "scripts") if package else {}
        lines = [tasks[each] for each in (f"pre{name}", name, f"post{name}") if isinstance(tasks.get(each), str)]
        line = " && ".join(lines)
        if not isinstance(tasks.get(name), str) or any(part.code == line for part in self.parts):
            self.give_up(caller)
            return
        self.parts.append(Part(SHELL, line, line))
        self._follow_code(line, SHELL, None, [], caller._replace(is_command=False))


def _child(parent: Shell, launch: Launch, words: list[str]) -> Shell:
    folder = parent.path(launch.folder) if launch.folder else parent.folder
    stops_on_error = launch.language == SHELL and bool(STOPS_ON_ERROR.match(" ".join(["sh", *words[1:]])))
    return replace(parent, folder=folder, variables=parent.variables.new_child(), stops_on_error=stops_on_error)


def _here_document(command: Command) -> str | None:
    return next((word.document for operator, word in command.redirections if operator in ("<<", "<<-")), None)
