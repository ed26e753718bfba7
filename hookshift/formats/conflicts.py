"""The markers that a merge leaves in a text."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..canonical.errors import HookshiftError

_MARKER = re.compile(r"(?:(<{7,}|\|{7,}|>{7,})(?: .*)?|(={7,}))\r?\n?")
_MAY_FOLLOW = {"<": ">", "|": "<", "=": "<|", ">": "="}


class Sides(NamedTuple):
    """The whole text as each branch has it, and as it was before they parted."""

    ours: str
    theirs: str
    base: str | None  # None where it is not known


def first_line(text: str) -> int | None:
    """The line on which the first conflict starts. Half a pair of markers is no conflict."""
    opening = re.search(r"(?m)^<{7,}(?: .*)?\r?$", text) if "<<<<<<<" in text else None
    if opening and re.search(r"(?m)^>{7,}(?: .*)?\r?$", text[opening.end() :]):
        return text.count("\n", 0, opening.start()) + 1
    return None


def sides_of(text: str) -> Sides | None:
    """None for a text without conflicts, or with markers that do not pair up."""
    if not first_line(text):
        return None
    # The lines of our side, the base and their side, each under the marker that opens it. After ">", all three go on.
    sides: dict[str, list[str]] = {"<": [], "|": [], "=": []}
    last, has_base = ">", True
    for line in re.findall(r".*\n|.+", text):
        found = _MARKER.fullmatch(line)
        marker = (found[1] or found[2])[0] if found else None
        if marker is None or (last == ">" and marker != "<"):
            for lines in sides.values() if last == ">" else [sides[last]]:
                lines.append(line)
        elif last in _MAY_FOLLOW[marker]:
            has_base = has_base and (last, marker) != ("<", "=")
            last = marker
        else:
            return None
    ours, base, theirs = map("".join, sides.values())
    return Sides(ours, theirs, base if has_base else None) if last == ">" else None


def without_markers(text: str) -> list[str]:
    """The lines of both branches, without those of the base."""
    sides = sides_of(text)
    return (f"{sides.ours}\n{sides.theirs}" if sides else text).split("\n")


def refuse(text: str, file: str) -> None:
    """Raises if the text holds a conflict. A parser that has failed asks this first, as that is then the cause."""
    if line := first_line(text):
        raise HookshiftError("holds a merge conflict; resolve it, and then run hookshift sync", file, line) from None
