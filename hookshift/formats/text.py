"""Small helpers for the text of messages, and for making users' text safe to show."""

import re
from collections.abc import Sequence
from difflib import unified_diff

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """Spells out line breaks and control characters, so the text cannot end a comment or steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", one_line(text))


def series(words: list[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def split_names(given: str | Sequence[str]) -> list[str]:
    """The names in one text or several, each of which may hold commas."""
    text = given if isinstance(given, str) else ",".join(given)
    return [name.strip() for name in text.split(",") if name.strip()]


def difference(old: str, new: str, file: str) -> str:
    """In a TOML file our lines are one block, and the user's lines around it, which may hold keys, are not shown."""
    around = 0 if file.endswith(".toml") else 3
    return "\n".join(unified_diff(old.splitlines(), new.splitlines(), f"a/{file}", f"b/{file}", n=around, lineterm=""))
