"""A page for a terminal. It needs no colour, and users' text cannot steer it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import groupby
from string import ascii_letters

from click import style
from rich.cells import cell_len, set_cell_size

from ..canonical.note import Note
from ..convert.assess.standing import GUARD_LOST, Verdict
from ..convert.plan.notes_text import sentence
from ..formats.text import one_line
from .brief import guard_lines
from .causes import cause_lines
from .page import FEW, MARKS, WORDS, Page, Row, findings, standing_of
from .steps import step_lines
from .terminal import COLOURS, heading

_KEYS = ascii_letters.swapcase()
_WORD_WIDTH = max(map(len, WORDS.values()))
_SHORT_LINES = 60
_LEAST_LABEL, _MOST_COMMAND_LINES = 24, 3


def as_text(page: Page, width: int, verbose: bool = True) -> str:
    text = _Text(page, width)
    lines = text.lines() if verbose or not page.verdict else text.short_lines(page.verdict)
    return "".join(f"{line.rstrip()}\n" for line in lines)


class _Text:
    def __init__(self, page: Page, width: int) -> None:
        self.page, self.width = page, width
        self.wide = [max(len(column.name), _WORD_WIDTH) + 2 for column in page.columns]
        # Where names and words do not fit, each column gets a letter and each cell a mark.
        self.is_lettered = _LEAST_LABEL + sum(self.wide) > width

    def lines(self) -> Iterator[str]:
        page = self.page
        yield from self._overview()
        for row in page.rows:
            yield from self._details(row)
        if len(page.columns) <= FEW:
            for column in page.columns:
                yield from self._section(f"Notes for {column.title}", column.notes)
        yield from self._section("Notes", page.notes)

    def short_lines(self, verdict: Verdict) -> list[str]:
        overview = list(self._overview())
        # What a target asks of the user is no step yet: nothing is installed there.
        steps = step_lines([note for note in verdict.notes if not note.target])
        ending = ["", "Add -v for every note. To install the hooks, run hookshift convert --to AGENTS."]
        causes = cause_lines(verdict.notes, _SHORT_LINES - len(overview) - len(steps) - len(ending))
        return [*overview, *causes, *steps, *ending]

    def _overview(self) -> Iterator[str]:
        page = self.page
        yield from self._wrapped(page.summary)
        if page.verdict:
            yield from guard_lines(page.verdict)
        yield ""
        yield "   ".join(_painted(f"{MARKS[each]} {WORDS[each]}", each) for each in page.legend)
        yield ""
        yield from self._agents()
        yield ""
        yield from self._grid()

    def _agents(self) -> Iterator[str]:
        columns = self.page.columns
        name = max(len(column.name) for column in columns) + 2
        size = max((len(str(count)) for column in columns for count in column.counts.values()), default=0) + 2
        heads = "".join(MARKS[standing].rjust(size) for standing in columns[0].counts)
        title = "best first" if self.page.is_ranked and len(columns) > 1 else "agent"
        name = max(name, len(title))
        indent = "   " if self.is_lettered else ""
        yield heading(f"{indent}{title.ljust(name)}{heads}  evidence")
        for key, column in zip(_KEYS, columns, strict=False):
            counts = "".join(
                _painted(str(count).rjust(size), standing if count else "") for standing, count in column.counts.items()
            )
            letter = f"{key}  " if self.is_lettered else ""
            yield f"{letter}{column.name.ljust(name)}{counts}  {column.evidence}"

    def _grid(self) -> Iterator[str]:
        page = self.page
        sizes = [2] * len(page.columns) if self.is_lettered else self.wide
        labels = [one_line(f"  {row.label}" if row.parent else row.label) for row in page.rows]
        room = min(max(map(cell_len, [page.noun, *labels])), max(self.width - sum(sizes) - 2, 12))
        heads = _KEYS if self.is_lettered else [column.name for column in page.columns]
        first_line = page.noun.ljust(room + 2) + "".join(map(str.ljust, heads, sizes))
        yield heading(first_line.rstrip())
        above = ""
        for row, label in zip(page.rows, labels, strict=True):
            if row.parent not in ("", above):
                yield row.parent
            above = row.parent or row.label
            shown = MARKS if self.is_lettered else WORDS
            cells = [
                _painted(shown[cell.standing], cell.standing) + " " * (size - len(shown[cell.standing]))
                for cell, size in zip(row.cells, sizes, strict=False)
            ]
            remark = "error" if row.error else row.remark
            yield f"{_fitted(label, room)}  {''.join(cells) or remark}"

    def _details(self, row: Row) -> Iterator[str]:
        found = list(findings(self.page, row))
        if not (found or row.notes or row.command or row.error):
            return
        yield ""
        yield from map(heading, self._wrapped(row.title))
        yield from self._wrapped(row.about or row.remark, "  ")
        yield from self._wrapped(row.command, "  $ ", _MOST_COMMAND_LINES)
        for note in row.notes:
            yield from self._note(note)
        for subject, group in groupby(found, lambda finding: finding.subject):
            yield from self._wrapped(subject, "  ")
            for each in group:
                agents = each.agents if len(self.page.columns) > 1 else ""
                yield from self._labelled(each.standing, ": ".join(filter(None, (agents, each.text))))

    def _section(self, title: str, notes: list[Note]) -> Iterator[str]:
        if notes:
            yield from ("", heading(title))
        for note in notes:
            yield from self._note(note)

    def _note(self, note: Note) -> Iterator[str]:
        return self._labelled(standing_of(note), sentence(note))

    def _labelled(self, standing: str, text: str) -> Iterator[str]:
        margin = _WORD_WIDTH + 5
        first, *rest = self._wrapped(text, " " * margin) or [""]
        yield f"    {_painted(WORDS[standing].ljust(_WORD_WIDTH), standing)} {first[margin:]}"
        yield from rest

    def _wrapped(self, text: str, lead: str = "", most: int | None = None) -> list[str]:
        wrapper = textwrap.TextWrapper(self.width, lead, " " * len(lead), break_on_hyphens=False, max_lines=most)
        return wrapper.wrap(one_line(text))


def _painted(text: str, standing: str) -> str:
    if standing == GUARD_LOST:
        return style(text, fg="red", bold=True)
    return style(text, fg=COLOURS.get(standing)) if standing else text


def _fitted(label: str, room: int) -> str:
    """Paths differ at their end, so that is kept."""
    if cell_len(label) > room:
        label = "..." + set_cell_size(label[::-1], room - 3)[::-1]
    return set_cell_size(label, room)
