"""Whether a shell command's exit status and output can become those of its script. In doubt, they can."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from ...bridge.text.shell import Command, Script

_LONGEST_CHAIN = 20  # this keeps the time linear; what lies beyond is in doubt
_SEPARATORS = (";", "\n")
_PIPES = ("|", "|&")
_BLOCK_STARTS = ("if", "while", "until", "{", "!", "function")
_BLOCK_ENDS = ("else", "elif", "fi", "done", "}")
_NOWHERE = ("/dev/null", "/dev/stderr", "&2", "&-")
_OWN_OUTPUT = ("/dev/stdout", "/dev/fd/1", "&1")
_FILTERS = ("cat", "jq", "sed", "awk", "grep", "head", "tail", "tee", "tr", "cut", "sort", "base64")
_ENDS_WELL = re.compile(r"(\A|(?<![&|\\\s])\s*[;\n])\s*(exit \d+|true|:)[\s;]*\Z")
STOPS_ON_ERROR = re.compile(r"\b(set|(ba|z|da)?sh)( +[-+]\w+| +pipefail| +nounset)* +(-[a-z]*e|-o +errexit)|\bERR\b")


class Channels(NamedTuple):
    """The two ways in which a program answers."""

    status: bool = False
    output: bool = False

    def joined(self, other: Channels) -> Channels:
        return Channels(self.status or other.status, self.output or other.output)

    def through(self, other: Channels) -> Channels:
        return Channels(self.status and other.status, self.output and other.output)


NEITHER, BOTH = Channels(), Channels(True, True)


class Flow:
    """Of one script or command line."""

    def __init__(self, script: Script, code: str) -> None:
        self.script = script
        self.code = code
        self._has_pipefail = "pipefail" in code

    def channels(self, command: Command, stops_on_error: bool) -> Channels:
        output = self._is_printed(command) or (self.replays and self._is_kept(command))
        return Channels(self._gives_status(command, stops_on_error), output)

    @cached_property
    def replays(self) -> bool:
        """Whether it prints a variable or a file as it is, which may hold what some program said."""
        return any(_prints_unseen_text(each) and self._is_printed(each) for each in self.script.commands)

    def _is_printed(self, command: Command) -> bool:
        return _destination(command) in _OWN_OUTPUT and not command.is_captured

    def _is_kept(self, command: Command) -> bool:
        return _destination(command) not in _NOWHERE

    def _gives_status(self, command: Command, stops_on_error: bool) -> bool:
        if self._hands_on_a_status or command.words[:1] == ["exec"]:
            return True
        last = _chain(command, _PIPES)[-1]
        if last is not command and not self._has_pipefail:
            return False
        end = _end_of_chain(command)
        if end and (end.ending in ("||", "&") or _keyword(end.following) in ("then", "do")):
            return False
        is_overwritten = end is not None and _is_followed(end) and not (stops_on_error and end is last)
        if command.is_captured:
            holder = self._assignments.get(id(command))
            return not is_overwritten and holder is not None and self._gives_status(holder, stops_on_error)
        return not is_overwritten and (stops_on_error or not self._ends_well)

    @cached_property
    def _ends_well(self) -> bool:
        return bool(_ENDS_WELL.search(self.code.rstrip()[-200:]))

    @cached_property
    def _hands_on_a_status(self) -> bool:
        endings = [each.words for each in self.script.commands if each.words[:1] in (["exit"], ["return"])]
        return not all("".join(words[1:2]).isdigit() for words in endings)

    @cached_property
    def _assignments(self) -> dict[int, Command]:
        """`A=$(b)` has the status of `b`. By the id of each such `b`."""
        holders = [each for each in self.script.commands if not each.words]
        return {id(inner): each for each in holders for word in each.assignments for inner in word.commands}


def _chain(command: Command, operators: tuple[str, ...]) -> list[Command]:
    """It, and the commands that these operators join to it."""
    chain = [command]
    while chain[-1].ending in operators and chain[-1].following and len(chain) < _LONGEST_CHAIN:
        chain.append(chain[-1].following)
    return chain


def _end_of_chain(command: Command) -> Command | None:
    """The last of the commands that are skipped when it fails. None where a block is among them."""
    skipped = _chain(command, ("&&", *_PIPES))
    has_block = any(_keyword(each) in _BLOCK_STARTS or not (each.words or each.assignments) for each in skipped[1:])
    return None if has_block else skipped[-1]


def _destination(command: Command) -> str:
    """Where its output ends up, maybe after a filter."""
    pipeline = _chain(command, _PIPES)
    command = next((each for each in pipeline if each.output is not None), pipeline[-1])
    is_quiet = command.words[:1] == ["grep"] and any(re.fullmatch(r"-\w*q\w*", word) for word in command.words)
    if is_quiet or command.words[:1] == ["wc"]:
        return "/dev/null"
    return command.output or "/dev/stdout"


def _keyword(command: Command | None) -> str:
    return command.text.split(None, 1)[0] if command and command.text else ""


def _is_followed(command: Command) -> bool:
    """Whether another command runs after it in any case, and so replaces its status."""
    while command.ending in _SEPARATORS and command.following:
        command = command.following
        if _keyword(command) not in _BLOCK_ENDS:
            return True
        if _keyword(command) not in ("fi", "done"):
            break
    return False


def _prints_unseen_text(command: Command) -> bool:
    program, arguments = "".join(command.words[:1]), command.words[1:]
    if program in ("echo", "printf"):
        return any(word.lstrip().startswith(("$", "`")) for word in arguments)
    if program == "jq" and any(re.fullmatch(r"-\w*n\w*|--null-input", word) for word in arguments):
        return "--argjson" in arguments
    if documents := [word.document for operator, word in command.redirections if operator in ("<<", "<<-")]:
        return any(document.lstrip().startswith(("$", "`")) for document in documents)
    return program in _FILTERS
