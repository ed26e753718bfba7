"""Reads a line of PowerShell or cmd.exe, and words its commands on files as the POSIX ones that do the same."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from .command_forms import LONGEST_VALUE, Run

_POSIX_TWINS = {
    "cat": "get-content gc cat type more format-hex fhx get-filehash import-csv ipcsv import-clixml fc comp",
    "ls": "get-childitem gci dir get-item gi tree",
    "grep": "select-string sls findstr",
    "tee": "tee-object tee out-file set-content sc add-content ac",
    "touch": "clear-content clc export-csv epcsv export-clixml",
    "mkdir": "new-item ni md",
    "rm": "remove-item ri rm del erase rd rmdir",
    "cp": "copy-item cpi copy cp xcopy",
    "mv": "move-item mi move mv",
    "rename": "rename-item rni ren rename",
    "cd": "set-location sl cd chdir push-location pushd",
}
_TWIN_OF = {name: twin for twin, names in _POSIX_TWINS.items() for name in names.split()}
_TAKING_TEXT = ("set-content", "sc", "add-content", "ac")  # as their second argument
_PATH_PARAMETERS = ("path", "literalpath", "filepath")
_PARAMETERS = (*_PATH_PARAMETERS, "destination", "newname", "name", "value", "pattern", "encoding", "erroraction")

_QUOTATION = r"""'[^']*'|"[^"]*\""""
_TOKEN = re.compile(
    r"(?P<end>[\n;&|(){}])|(?P<redirection>[\d*]?>>?|<)|(?P<comma>,)|\$(?P<assigned>\w+)[ \t]*="
    rf"|(?P<word>(?:{_QUOTATION}|\$\{{[\w:]+\}}|[^\s;&|(){{}}<>,])+)"
)
_SUBSTITUTION = re.compile(r"\$\(([^()\n]*)\)")
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)\}|\$(?:env:)?(\w+)|%(\w+)%", re.IGNORECASE)
_CMD_SWITCH = re.compile(r"/-?[a-z]{1,2}(?::|$)", re.IGNORECASE)


def windows_runs(line: str, folder: str) -> list[Run]:
    """`folder` is where the line starts. Both shells ignore the case of programs, parameters and variables."""
    variables = {name.lower(): value for name, value in os.environ.items()}
    variables |= {"home": os.path.expanduser("~"), "pwd": folder, "cd": folder}
    line = re.sub(r"[`^]\r?\n", " ", line)
    runs = []
    for text in (line, *_SUBSTITUTION.findall(line)):  # a substitution also runs within quotation marks
        for command in _commands(text, variables):
            runs.append(Run([], command.redirections))
            runs += [Run(words) for words in _as_posix(command.words)]
    return runs


class _Command:
    def __init__(self) -> None:
        self.words: list[list[str]] = []  # each is a list, since `a, b` is one argument
        self.redirections: list[tuple[str, str]] = []


def _commands(line: str, variables: dict[str, str]) -> Iterator[_Command]:
    """Adds the line's own assignments to `variables`."""
    command, previous = _Command(), None
    for token in _TOKEN.finditer(line):
        if token["end"]:
            yield command
            command = _Command()
        elif token["word"]:
            word = _plain(token["word"], variables)
            if previous and previous["assigned"]:
                variables[previous["assigned"].lower()] = word[:LONGEST_VALUE]
            if previous and previous["redirection"]:
                command.redirections.append((previous["redirection"], word))
            elif previous and previous["comma"] and command.words:
                command.words[-1].append(word)
            else:
                command.words.append([word])
        previous = token
    yield command


def _plain(word: str, variables: dict[str, str]) -> str:
    def value(variable: re.Match[str]) -> str:
        return variables.get((variable[1] or variable[2] or variable[3]).lower(), variable[0])

    unquoted = re.sub(_QUOTATION, lambda quotation: quotation[0][1:-1], word)
    text = unquoted if word.startswith("'") else _VARIABLE.sub(value, unquoted)
    return text[:1] + text[1:].replace("\\", "/")  # with a slash first, a path would look like a switch of cmd.exe


def _as_posix(words: list[list[str]]) -> list[list[str]]:
    words = words[_program_start([word[0].lower() for word in words]) :]
    if not words:
        return []
    program = words[0][0].lower().removeprefix("@").rpartition("/")[2].removesuffix(".exe")
    twin = _TWIN_OF.get(program)
    if not twin:  # it may be a POSIX program, as in `$first = HEAD.exe a`
        return [[program, *_flat(words[1:])]]
    given = _Arguments(words[1:])
    if twin in ("cp", "mv"):
        return _copying(twin, given)
    if twin == "rename":
        return _renaming(given)
    if twin == "mkdir" and "name" in given.named:
        return [["mkdir", "--", f"{folder}/{given.named['name'][0]}"] for folder in given.files() or ["."]]
    if twin == "grep" and "pattern" not in given.named:
        del given.unnamed[:1]
    if program in _TAKING_TEXT and "value" not in given.named and not given.has_others and len(given.unnamed) == 2:
        del given.unnamed[1]
    return [["cat" if twin == "grep" else twin, "--", *given.files()]]


def _program_start(words: list[str]) -> int:
    if words[:2] == ["if", "exist"]:
        return 3
    if words[:3] == ["if", "not", "exist"]:
        return 4
    return 1 if words[:1] in (["do"], ["else"], ["call"], ["return"]) else 0


class _Arguments:
    """The value of a parameter that is not known here counts as unnamed, since it may be a file."""

    def __init__(self, words: list[list[str]]) -> None:
        self.named: dict[str, list[str]] = {}
        self.unnamed: list[list[str]] = []
        self.has_others = False  # parameters that are not known here
        rest = iter(words)
        for word in rest:
            name, _, attached = word[0][1:].partition(":")
            value = [attached, *word[1:]] if attached else []
            if _CMD_SWITCH.match(word[0]):
                if name.lower() in ("c", "g"):  # findstr's
                    self.named["pattern"] = value
            elif not word[0].startswith("-"):
                self.unnamed.append(word)
            elif parameter := _parameter_for(name.lower()):
                self.named[parameter] = value or next(rest, [""])
            else:
                self.has_others = True
                self.unnamed += [value] if value else []

    def named_paths(self) -> list[str]:
        return _flat([self.named.get(parameter, []) for parameter in _PATH_PARAMETERS])

    def files(self) -> list[str]:
        return self.named_paths() + _flat(self.unnamed)

    def sources_and_targets(self, target_parameter: str) -> tuple[list[str], list[str]]:
        """Of more than two unnamed arguments, those in the middle may be either."""
        if target_parameter in self.named:
            return self.files(), self.named[target_parameter]
        if self.named_paths():
            return self.named_paths(), _flat(self.unnamed)
        return _flat(self.unnamed[:-1] or self.unnamed), _flat(self.unnamed[1:])


def _parameter_for(abbreviation: str) -> str | None:
    """One letter is more likely a switch, such as `-v`, which must not swallow the file after it."""
    return next((name for name in _PARAMETERS if len(abbreviation) > 1 and name.startswith(abbreviation)), None)


def _copying(twin: str, given: _Arguments) -> list[list[str]]:
    sources, targets = given.sources_and_targets("destination")
    *others, last = targets or ["."]
    return [[twin, "--", *sources, last], ["touch", "--", *others]]


def _renaming(given: _Arguments) -> list[list[str]]:
    """The new name is in the folder of the old one."""
    sources, names = given.sources_and_targets("newname")
    return [["mv", "--", source, f"{source}/../{name}"] for source in sources for name in names[-1:]]


def _flat(lists: list[list[str]]) -> list[str]:
    return [each for inner in lists for each in inner]
