"""Lines for a terminal. Users' text cannot steer it, and nothing is said by colour alone."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator

from click import style

from ..canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..convert.assess.standing import WEAKENED
from ..convert.plan import notes_text
from ..formats.text import one_line

COLOURS = {TRANSLATED: "green", ACTION: "cyan", APPROXIMATED: "yellow", NOT_PORTABLE: "red", WEAKENED: "red"}
_LABEL_WIDTH = 12
_MARGIN = _LABEL_WIDTH + 4


def heading(text: str) -> str:
    return style(text, bold=True)


def labelled(label: str, colour: str, text: str) -> str:
    """The text, wrapped in a column to the right of its label."""
    lines = "\n".join(wrapped(text, " " * _MARGIN))
    return f"  {style(label.ljust(_LABEL_WIDTH), fg=colour)}  {lines[_MARGIN:]}"


def note_lines(notes: list[Note]) -> Iterator[str]:
    for label, group in notes_text.by_target(notes).items():
        yield heading(f"\nNotes for {label}" if label else "\nNotes")
        for note in group:
            colour = "red" if note.guard_lost else COLOURS[note.status]
            yield labelled(notes_text.standing(note), colour, notes_text.sentence(note))


def item(text: str, bullet: str = "-") -> list[str]:
    return wrapped(text, f"  {bullet} ")


def wrapped(text: str, lead: str = "") -> list[str]:
    """A path or a command is never broken, so that it can be copied."""
    width, indent = max(shutil.get_terminal_size().columns, 50), " " * len(lead)
    wrapper = textwrap.TextWrapper(width, lead, indent, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(one_line(text))
