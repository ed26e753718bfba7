"""A report in no format yet: a ranking of columns, a heat map, and the notes behind each cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, SEVERITY, TRANSLATED, Note, said
from ..convert.assess.standing import GUARD_LOST, HELD, STANDINGS, WEAKENED, Verdict

MARKS = {TRANSLATED: "+", APPROXIMATED: "~", NOT_PORTABLE: "x", WEAKENED: "w", GUARD_LOST: "!", HELD: "="}
WORDS = {
    TRANSLATED: "translated",
    APPROXIMATED: "approximated",
    NOT_PORTABLE: "not portable",
    WEAKENED: "weakened",
    GUARD_LOST: "GUARD LOST",
    HELD: "already there",
    ACTION: "action",
}
HEADING = "heading"
FEW = 3  # up to so many columns, what simply carries over is spelled out too


class Cell(NamedTuple):
    standing: str
    notes: Sequence[Note]
    counts: dict[str, int] | None = None  # by standing, where it stands for several hooks


@dataclass
class Column:
    name: str
    title: str
    evidence: str
    counts: dict[str, int] = field(default_factory=dict)  # by standing
    notes: list[Note] = field(default_factory=list)


@dataclass
class Row:
    label: str
    cells: list[Cell]  # none where there is only the `remark`
    about: str = ""
    command: str = ""
    remark: str = ""
    parent: str = ""  # the label that it stands under
    notes: list[Note] = field(default_factory=list)
    file: str = ""

    @property
    def title(self) -> str:
        return f"{self.parent}: {self.label}" if self.parent else self.label


@dataclass
class Page:
    title: str
    summary: str
    noun: str  # what a row is
    columns: list[Column]
    rows: list[Row]
    data: dict[str, Any]  # the same as JSON
    notes: list[Note] = field(default_factory=list)
    listed: tuple[str, ...] = (*STANDINGS, ACTION)  # the standings whose notes are spelled out in a text
    verdict: Verdict | None = None  # of one project's hooks; with it, a terminal gets a short form

    @property
    def legend(self) -> list[str]:
        legend = [TRANSLATED, APPROXIMATED, NOT_PORTABLE]
        if self.is_ranked:
            legend.append(GUARD_LOST)
        shown = {cell.standing for row in self.rows for cell in row.cells}
        return legend + [standing for standing in (WEAKENED, HELD) if standing in shown]

    @property
    def unshareable(self) -> list[Note]:
        """For a format that shows one row's notes at a time."""
        return [
            replace(note, hook=", ".join(filter(None, (row.label, note.hook))))
            for row in self.rows
            for note in row.notes
            if note.code == "not-shareable"
        ]

    @property
    def is_ranked(self) -> bool:
        return any(column.counts for column in self.columns)


class Finding(NamedTuple):
    """What one or more agents do with one feature."""

    subject: str
    standing: str
    agents: str
    text: str


def standing_of(note: Note) -> str:
    return GUARD_LOST if note.guard_lost else note.status


def subject_of(note: Note) -> str:
    return ", ".join(filter(None, (note.hook, note.field)))


def findings(page: Page, row: Row) -> Iterator[Finding]:
    """A row's notes by feature, the worst first. Agents of which the same is said share a line."""
    features: dict[str, dict[tuple[str, str], list[tuple[Column, Note]]]] = {}
    is_brief = len(page.columns) > FEW
    for column, cell in zip(page.columns, row.cells, strict=False):
        for note in (note for note in cell.notes if standing_of(note) in page.listed and cell.standing != HELD):
            text = "" if is_brief and note.status == TRANSLATED else said(note).replace(column.title, "the agent")
            subject = subject_of(note) or (note.code if page.is_ranked else "")
            features.setdefault(subject, {}).setdefault((standing_of(note), text), []).append((column, note))
    order = (*SEVERITY, GUARD_LOST)
    assessed = sum(cell.standing != HELD for cell in row.cells)
    for subject, groups in features.items():
        mentioned = len({column.name for group in groups.values() for column, _ in group})
        for (standing, text), group in sorted(groups.items(), key=lambda item: -order.index(item[0][0])):
            agents = ", ".join(column.name for column, _ in group)
            if len(group) > FEW and len(group) == assessed:
                agents = "every agent"
            elif len(group) > FEW and standing == TRANSLATED and mentioned == assessed:
                agents = "every other agent"
            is_one_agent = len({column.title for column, _ in group}) == 1
            own = said(group[0][1]) if text and is_one_agent else text[:1].upper() + text[1:]
            yield Finding(subject, standing, agents, own)
