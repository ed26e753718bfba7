"""Whether each hook will fire, as `status` tells it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from click import style

from ..formats.text import one_line
from ..providers.registry import provider
from ..status.check import Row, Status
from .terminal import heading, labelled, note_lines


def data(status: Status) -> dict[str, Any]:
    agents = [
        {"name": name, "on_path": on_path, "evidence": provider(name).capabilities.evidence}
        for name, on_path in status.agents.items()
    ]
    return {
        "ok": status.is_ok,
        "agents": agents,
        "hooks": [_row_data(row) for row in status.rows],
        "notes": [note.to_dict() for note in status.faults + status.hints],
    }


def lines(status: Status) -> Iterator[str]:
    for name in status.agents:
        rows, label = [row for row in status.rows if row.agent == name], provider(name).label
        yield heading(label if rows else f"{label}: no hooks")
        for row in rows:
            yield from _row_lines(row)
    if not status.agents:
        yield "No agent found."
    yield from note_lines(status.faults + status.hints)


def _row_data(row: Row) -> dict[str, Any]:
    return {
        "agent": row.agent,
        "name": row.hook.name,
        "event": row.hook.event,
        "file": row.file,
        "managed": row.managed,
        "status": _standing(row),
        "problems": [note.to_dict() for note in row.problems],
    }


def _row_lines(row: Row) -> Iterator[str]:
    standing = style(_standing(row), fg="red" if row.problems else "green")
    origin = " (hookshift)" if row.managed else ""
    yield f"  {standing}  " + one_line(f"{row.hook.name}  {row.hook.event}  {row.file}{origin}")
    for note in row.problems:
        yield labelled("", "red", f"{note.message} {note.remedy or ''}")


def _standing(row: Row) -> str:
    return row.problems[0].code if row.problems else "ok"
