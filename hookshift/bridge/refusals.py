"""The conditions that only a policy's `deny` and `ask` rules can have. Each one looks widely, so none could permit."""

from __future__ import annotations

import os
import sys

from ..canonical.tool import FOLDER, SHELL, folded
from .text.paths import absolute, meanings_of
from .text.patterns import wildcard
from .text.values import mapping, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from ..canonical.tool import ToolCall
    from .text.command_forms import Run
    from .wire.base import Json

_FOLDER_ARGUMENTS = ("workdir", "cwd", "dir_path", "directory")  # by which a shell tool is sent to another folder


class Unreadable(Exception):
    """The call does not show what a rule has to judge."""


class Subject:
    """One call, taken apart once for all the rules. `readings` are the ways to read an MCP tool's name."""

    def __init__(self, call: ToolCall, readings: list[ToolCall], event: Event) -> None:
        self.call = call
        self.readings = readings
        self.event = event
        self._runs: list[Run] | None = None
        self._files: dict[str, set[str]] = {}

    def meets(self, rule: Json) -> bool:
        if not self.call.readable:
            raise Unreadable
        tests = {
            "runs": self._runs_command,
            "files": self._names_file,
            "domain": self._fetches_from,
            "mcp_name": self._is_named,
            "arguments": self._has_arguments,
        }
        return all(test(rule) for key, test in tests.items() if key in rule)

    def _runs_command(self, rule: Json) -> bool:
        from .text.command_forms import fits, fits_whole_line

        if fits_whole_line(rule["runs"], self.call.args["command"]):
            return True
        spellings = []
        for run in self._shell_runs():
            spellings += run.spellings
            spellings += [" ".join([words[0].rpartition("/")[2], *words[1:]]) for words in run.layers]
        return any(fits(rule["runs"], spelling) for spelling in spellings)

    def _names_file(self, rule: Json) -> bool:
        from .text.gitignore import covers_file, folder_named

        names = self._file_names(rule["in_shell"] if self.call.kind == SHELL else "")
        return covers_file(rule["files"], folder_named(rule.get("under", "."), self.event.root), names)

    def _fetches_from(self, rule: Json) -> bool:
        from .text.hosts import host_fits, host_of

        url = string(self.call.args, "url")
        hosts = [host_of(each) for each in ([url] if url else _urls_in(string(self.call.args, "prompt")))]
        if not any(hosts):
            raise Unreadable
        return any(host_fits(rule["domain"], host) for host in hosts)

    def _is_named(self, rule: Json) -> bool:
        return any(wildcard(folded(rule["mcp_name"]), folded(f"{each.server}/{each.name}")) for each in self.readings)

    def _has_arguments(self, rule: Json) -> bool:
        given = mapping(self.call.args)
        return all(
            isinstance(given.get(name), (str, int, float)) and wildcard(pattern.lower(), str(given[name]).lower())
            for name, pattern in rule["arguments"].items()
        )

    def _shell_runs(self) -> list[Run]:
        from .text.command_forms import rough_runs, runs_in
        from .text.shell import parse

        if self._runs is None:
            line = self.call.args["command"]
            self._runs = []
            # In the shells of Windows, a backslash is part of a path.
            for reading in dict.fromkeys([line, line.replace(os.sep, "/")]):
                script = parse(reading)
                self._runs += runs_in(script, {"HOME": os.path.expanduser("~"), "PWD": self._folder()})
                if not script.is_sure:
                    self._runs += rough_runs(reading)
        return self._runs

    def _folder(self) -> str:
        if FOLDER in self.call.options:  # its wire has moved the event there
            return self.event.cwd
        named = (string(self.event.tool_input, key) for key in _FOLDER_ARGUMENTS)
        return absolute(next(filter(None, named), "."), self.event.cwd or self.event.root)

    def _file_names(self, shell_use: str) -> set[str]:
        """Every name of the call's own file, or of the files that its commands read or write."""
        from .text.gitignore import names_of

        if shell_use not in self._files:
            if shell_use:
                paths = self._paths_in_commands(shell_use)
            else:
                paths = set(meanings_of(self.call.args.get("path") or absolute(".", self.event.cwd)))
            self._files[shell_use] = {name for path in paths for name in names_of(path)}
        return self._files[shell_use]

    def _paths_in_commands(self, use: str) -> set[str]:
        from .text.command_files import files_named

        folder = self._folder()
        paths = files_named(self._shell_runs(), folder)[use]
        if sys.platform == "win32":  # the call does not say which shell will run it
            from .text.windows_commands import windows_runs

            paths |= files_named(windows_runs(self.call.args["command"], folder), folder)[use]
        return paths


def _urls_in(prompt: str) -> list[str]:
    """Some agents' fetch tool takes a sentence, and finds the URLs itself."""
    words = [word for word in prompt.split() if "://" in word]
    return ["https://" + word.partition("://")[2].rstrip(".,;:!?)]>\"'`") for word in words]
