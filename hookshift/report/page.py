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
    error: str | None = None  # why a project could not be read
    parent: str = ""  # the label that it stands under
    notes: list[Note] = field(default_factory=list)
    file: str = ""

    @property
    def title(self) -> str:
        return f"{self.parent}: {self.label}" if self.parent else self.label

    @property
    def remark(self) -> str:
        """What stands in place of the cells."""
        if self.cells:
            return ""
        return f"error: {self.error}" if self.error else "no hooks"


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


class _Wording(NamedTuple):
    standing: str
    text: str  # with "the agent" for the agent's title; empty where the standing says enough


_Sayers = list[tuple[Column, Note]]


def findings(page: Page, row: Row) -> Iterator[Finding]:
    """A row's notes by feature, the worst first. Agents of which the same is said share a line."""
    order = (*SEVERITY, GUARD_LOST)
    assessed = sum(cell.standing != HELD for cell in row.cells)
    for subject, wordings in _by_subject(page, row).items():
        mentioned = {column.name for sayers in wordings.values() for column, _ in sayers}
        for wording in sorted(wordings, key=lambda each: order.index(each.standing), reverse=True):
            sayers = wordings[wording]
            agents = ", ".join(column.name for column, _ in sayers)
            if len(sayers) > FEW and len(sayers) == assessed:
                agents = "every agent"
            elif len(sayers) > FEW and wording.standing == TRANSLATED and len(mentioned) == assessed:
                agents = "every other agent"
            yield Finding(subject, wording.standing, agents, _sentence(wording.text, sayers))


def _by_subject(page: Page, row: Row) -> dict[str, dict[_Wording, _Sayers]]:
    subjects: dict[str, dict[_Wording, _Sayers]] = {}
    is_brief = len(page.columns) > FEW
    for column, cell in zip(page.columns, row.cells, strict=False):
        for note in cell.notes:
            if cell.standing == HELD or standing_of(note) not in page.listed:
                continue
            text = "" if is_brief and note.status == TRANSLATED else said(note).replace(column.title, "the agent")
            wordings = subjects.setdefault(subject_of(note) or (note.code if page.is_ranked else ""), {})
            wordings.setdefault(_Wording(standing_of(note), text), []).append((column, note))
    return subjects


def _sentence(text: str, sayers: _Sayers) -> str:
    """What is said of a single agent keeps that agent's title."""
    if text and len({column.title for column, _ in sayers}) == 1:
        _, note = sayers[0]
        return said(note)
    return text[:1].upper() + text[1:]
