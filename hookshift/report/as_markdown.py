"""A page as Markdown. In a pull request the tables show, and each row's notes unfold."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator

from ..canonical.note import Note, said
from ..convert.assess.standing import GUARD_LOST
from ..formats.text import markdown, one_line
from .page import FEW, MARKS, WORDS, Page, Row, findings, standing_of, subject_of


def as_markdown(page: Page) -> str:
    lines = [f"## {page.title}", "", markdown(page.summary), "", *agents_table(page), "", *grid(page)]
    for row in page.rows:
        lines += _details(page, row)
    if len(page.columns) <= FEW:
        for column in page.columns:
            lines += _section(f"Notes for {column.title}", column.notes)
    return "\n".join([*lines, *_section("Notes", page.notes), ""])


def table(heads: list[str], rows: Iterable[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)]


def agents_table(page: Page) -> list[str]:
    heads = ["Agent", *(WORDS[standing].capitalize() for standing in page.columns[0].counts), "Evidence"]
    return table(heads, ([each.name, *map(str, each.counts.values()), each.evidence] for each in page.columns))


def grid(page: Page) -> Iterator[str]:
    has_words = len(page.columns) <= 2 * FEW
    if not has_words:
        yield from (", ".join(f"`{MARKS[each]}` {WORDS[each]}" for each in page.legend), "")
    rows = []
    for row in page.rows:
        cells = [_word(cell.standing) if has_words else f"`{MARKS[cell.standing]}`" for cell in row.cells]
        rows.append([markdown(row.title), *(cells or [markdown(row.remark), *[""] * (len(page.columns) - 1)])])
    yield from table([page.noun.capitalize(), *(column.name for column in page.columns)], rows)


def _word(standing: str) -> str:
    return f"**{WORDS[standing]}**" if standing == GUARD_LOST else WORDS[standing]


def _details(page: Page, row: Row) -> Iterator[str]:
    found = [
        [markdown(each.subject), _word(each.standing), each.agents, markdown(each.text)] for each in findings(page, row)
    ]
    if not (found or row.notes):
        return
    is_open = any(cell.standing == GUARD_LOST for cell in row.cells)
    tag = "<details open>" if is_open else "<details>"
    yield from ("", f"{tag}<summary><code>{html.escape(one_line(row.title))}</code></summary>", "")
    yield from (markdown(row.about), "")
    if row.command:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", row.command))])
        yield from (fence, one_line(row.command), fence, "")
    if row.notes:
        yield from (*map(_item, row.notes), "")
    if found:
        start = 0 if any(subject for subject, *_ in found) else 1  # an empty first column is left out
        yield from table(["Feature", "Status", "Agents", "Effect"][start:], (each[start:] for each in found))
    yield from ("", "</details>")


def _section(title: str, notes: list[Note]) -> list[str]:
    return ["", f"### {title}", "", *map(_item, notes)] if notes else []


def _item(note: Note) -> str:
    return f"- {_word(standing_of(note))}: {markdown(': '.join(filter(None, (subject_of(note), said(note)))))}"
