"""Findings as the workflow commands that GitHub Actions shows beside a pull request's files."""

from __future__ import annotations

from collections.abc import Iterator

from ..canonical.note import NOT_PORTABLE, Note, said
from ..formats.text import one_line
from ..providers.registry import provider
from ..status.check import Status
from .page import Page

ERROR, WARNING = "error", "warning"


def of_audit(page: Page) -> Iterator[str]:
    """A lost guard is an error. A weakened guard, and a hook that cannot work at all, are warnings."""
    yield page.summary
    for row in page.rows:
        if row.error:
            yield _annotation(ERROR, row.remark, row.title)
        for note in [*row.notes, *(note for cell in row.cells for note in cell.notes)]:
            yield from _of_loss(note, note.hook or row.title, row.file)
    for note in page.notes:
        yield from _of_loss(note, note.field or "hooks", "")


def of_status(status: Status) -> Iterator[str]:
    for row in status.rows:
        file, _, line = row.file.rpartition(":")
        place = (file, line) if line.isdigit() else (row.file, "")
        title = f"{row.hook.name} will not fire in {provider(row.agent).title}"
        yield from (_annotation(ERROR, said(note), title, *place) for note in row.problems)
    for level, notes in ((ERROR, status.faults), (WARNING, status.hints)):
        yield from (_annotation(level, said(note), note.hook or note.code) for note in notes)


def _of_loss(note: Note, hook: str, file: str) -> Iterator[str]:
    where = f" in {provider(note.target).title}" if note.target else ""
    if note.guard_lost:
        yield _annotation(ERROR, said(note), f"Guard lost: {hook}{where}", file)
    elif note.weakens_guard:
        yield _annotation(WARNING, said(note), f"Guard weakened: {hook}{where}", file)
    elif note.defeats_hook and note.status == NOT_PORTABLE:
        yield _annotation(WARNING, said(note), f"Not portable: {hook}{where}", file)


def _annotation(level: str, message: str, title: str, file: str = "", line: str = "") -> str:
    given = {"file": file, "line": line, "title": title}
    properties = [f"{key}={_as_property(value)}" for key, value in given.items() if value]
    return f"::{level} {','.join(properties)}::{_as_message(message)}"


def _as_message(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _as_property(text: str) -> str:
    return _as_message(text).replace(":", "%3A").replace(",", "%2C")
