"""The programs that a command line or a script starts."""

from __future__ import annotations

from functools import lru_cache

from ..bridge.text.shell import Script, parse

# To the shell these are syntax more than programs.
_SYNTAX = ("[", "[[", "declare", "export", "local", "readonly", "typeset", "unset")


def commands(text: str) -> list[list[str]]:
    """The words of each simple command, unquoted. An expansion stays as `${NAME}` or `$(...)`."""
    found = [[str(word) for word in command.words] for command in _parsed(text).commands]
    return [words for words in found if words and words[0] not in _SYNTAX]


def is_understood(text: str) -> bool:
    """If not, it may run more than `commands` shows."""
    return _parsed(text).is_sure


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Script:
    return parse(text)
