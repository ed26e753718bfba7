"""The error that a user is shown, and wording that several such errors share."""

from __future__ import annotations


class HookshiftError(Exception):
    """Bad usage or bad input. The message names the cause, and the file and line where there is one."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None, *, detail: str = "") -> None:
        place = f"{file}:{line}" if file and line else file
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.file = file
        self.line = line
        self.detail = detail  # further lines, such as a diff


def near_miss(word: str, choices: list[str]) -> str:
    """A sentence that suggests the closest choice, or nothing."""
    from difflib import get_close_matches

    folded = {choice.lower(): choice for choice in choices}
    close = [choice for choice in folded if word and choice.startswith(word.lower())]
    close = close or get_close_matches(word.lower(), folded, n=1)
    return f" Did you mean {folded[close[0]]}?" if close else ""


def check_version(found: object, known: int, file: str) -> None:
    if isinstance(found, int) and found > known:
        raise HookshiftError(f"has format version {found}, and this hookshift reads {known}; upgrade hookshift", file)
