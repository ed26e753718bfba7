"""The hunks of a unified diff between two texts."""

from __future__ import annotations

import io
from difflib import SequenceMatcher

_NO_LINE_END = "\\ No newline at end of file"


class Hunk:
    """`old` and `new` each hold a first line and a count of lines. Each of `lines` starts with its sign."""

    def __init__(self, old: tuple[int, int], new: tuple[int, int], lines: list[str]) -> None:
        self.old = old
        self.new = new
        self.lines = lines


def hunks(before: str, after: str) -> list[Hunk]:
    old, new = (io.StringIO(text, newline="\n").readlines() for text in (before, after))
    found = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(3):
        lines: list[str] = []
        for change, old_start, old_end, new_start, new_end in group:
            lines += _signed(" " if change == "equal" else "-", old[old_start:old_end])
            if change != "equal":
                lines += _signed("+", new[new_start:new_end])
        first, last = group[0], group[-1]
        found.append(Hunk(_span(first[1], last[2]), _span(first[3], last[4]), lines))
    return found


def _signed(sign: str, lines: list[str]) -> list[str]:
    signed = [sign + line.removesuffix("\n") for line in lines]
    return [*signed, _NO_LINE_END] if lines and not lines[-1].endswith("\n") else signed


def _span(start: int, end: int) -> tuple[int, int]:
    """An empty span names the line before it."""
    return (start + 1 if end > start else start), end - start
