"""Lines for a terminal. Users' text cannot steer it, and nothing is said by colour alone."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator

from click import style

from ..canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..convert.plan import notes_text
from ..formats.text import one_line

COLOURS = {TRANSLATED: "green", ACTION: "cyan", APPROXIMATED: "yellow", NOT_PORTABLE: "red"}
_LABEL_WIDTH = 12
_MARGIN = _LABEL_WIDTH + 4


def heading(text: str) -> str:
    return style(text, bold=True)


def labelled(label: str, colour: str, text: str) -> str:
    """The text, wrapped in a column to the right of its label."""
    width = max(shutil.get_terminal_size().columns, 50) - _MARGIN
    lines = textwrap.wrap(one_line(text), width, break_long_words=False, break_on_hyphens=False)
    line_break = "\n" + " " * _MARGIN
    return f"  {style(label.ljust(_LABEL_WIDTH), fg=colour)}  {line_break.join(lines)}"


def note_lines(notes: list[Note]) -> Iterator[str]:
    for label, group in notes_text.by_target(notes).items():
        yield heading(f"\nNotes for {label}" if label else "\nNotes")
        for note in group:
            colour = "red" if note.guard_lost else COLOURS[note.status]
            yield labelled(notes_text.standing(note), colour, notes_text.sentence(note))


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
