"""The programs that a command line or a script starts."""

from __future__ import annotations

from functools import lru_cache

from ..bridge.text.shell import Script, parse

# To the shell these are syntax more than programs.
SYNTAX = ("[", "[[", "declare", "export", "local", "readonly", "typeset", "unset")


def commands(text: str) -> list[list[str]]:
    """The words of each simple command, unquoted. An expansion stays as `${NAME}` or `$(...)`."""
    found = [[str(word) for word in command.words] for command in parsed(text).commands]
    return [words for words in found if words and words[0] not in SYNTAX]


@lru_cache(maxsize=256)  # a parsed script is large, and is needed again only within its project
def parsed(text: str) -> Script:
    return parse(text)
