"""The paths that a shell script works out, such as `$(dirname "$0")/lib`."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import dataclass, field

from ...bridge.text.shell import Command, Word
from ...formats import shell

GIT_ROOT = "$(git rev-parse --show-toplevel)"
_DECLARING = ("export", "local", "readonly", "declare", "typeset")
_OWN_NAMES = ("0", "BASH_SOURCE")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_LONGEST_VALUE = 4096


@dataclass
class Shell:
    """What is known of one running shell. A value that is not known stays as it is written."""

    file: str = ""  # the script that it is reading
    folder: str = ""  # to which it has moved
    variables: ChainMap[str, str | None] = field(default_factory=ChainMap)  # None for one with several values
    stops_on_error: bool = False

    def filled(self, word: Word) -> str:
        if not word.expands:
            return str(word)
        substitution, rest = _leading_substitution(word)
        start = self._printed_by(substitution[2:-1]) if substitution else None
        filled = _VARIABLE.sub(lambda found: self._value(found[1], word.written) or found[0], rest)
        return ((start or substitution) + filled)[:_LONGEST_VALUE]

    def path(self, name: str) -> str:
        return name if not self.folder or name.startswith(("/", "~", "$")) else f"{self.folder}/{name}"

    def take_in(self, command: Command) -> None:
        program, arguments = "".join(command.words[:1]), command.words[1:]
        if program in ("cd", "pushd") and not command.is_captured:
            self.folder = self.path(self._operand(arguments) or "~")
        lasting = [] if program else command.assignments
        for word in arguments if program in _DECLARING else lasting:
            name, equals, text = word.partition("=")
            if equals:
                value = Word(text)
                value.written, value.expands = word.written, word.expands
                filled = self.filled(value)
                self.variables[name] = filled if self.variables.get(name, filled) == filled else None

    def _value(self, name: str, written: str) -> str | None:
        value = self.file if name in _OWN_NAMES else self.variables.get(name)
        if name == "PWD":
            value = self.folder or "."
        # Of the ways to change a value, only cutting off its last part is followed.
        change = re.search(rf"\$\{{{name}(?:\[0\])?([%#/][^}}]*)\}}", written)
        if value and change:
            return f"{value}/.." if change[1] == "%/*" else None
        return value

    def _printed_by(self, code: str) -> str | None:
        commands = [each.words for each in shell.parsed(code).commands if each.words and not each.is_captured]
        programs = [words[0] for words in commands]
        if programs[:1] == ["git"] and commands[0][-2:] == ["rev-parse", "--show-toplevel"]:
            return GIT_ROOT
        if programs == ["pwd"]:
            return self.folder or "."
        operand = self._operand(commands[0][1:]) if commands else ""
        if operand and programs == ["dirname"]:
            return f"{operand}/.."
        return self.path(operand) if operand and programs in (["cd", "pwd"], ["realpath"], ["readlink"]) else None

    def _operand(self, arguments: list[Word]) -> str:
        return next((self.filled(word) for word in arguments if not word.startswith("-")), "")


def _leading_substitution(word: str) -> tuple[str, str]:
    depth = 0
    for at, char in enumerate(word if word.startswith("$(") else ""):
        depth += (char == "(") - (char == ")")
        if char == ")" and not depth:
            return word[: at + 1], word[at + 1 :]
    return "", word
