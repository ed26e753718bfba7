"""Whether each hook will fire, as `status` tells it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from click import style

from ..bridge.clock import iso_at
from ..canonical.note import ACTION, said
from ..formats.text import counted, one_line, series
from ..providers.registry import provider
from ..status.check import Row, Status
from ..status.last_calls import LastCalls
from .steps import step_lines
from .terminal import heading, labelled, note_lines, wrapped

_MOST_ROWS = 12  # any more are summed up by agent


def data(status: Status) -> dict[str, Any]:
    return {
        "ok": status.is_ok,
        "agents": [_agent_data(status, name) for name in status.agents],
        "hooks": [_row_data(row) for row in status.rows],
        "notes": [note.to_dict() for note in status.faults + status.hints],
    }


def lines(status: Status, verbose: bool) -> Iterator[str]:
    yield from wrapped(headline(status))
    if verbose or len(status.rows) <= _MOST_ROWS:
        yield from _every_row(status)
        yield from note_lines(status.faults + status.hints)
        return
    for name in status.agents:
        rows = [row for row in status.rows if row.agent == name]
        working = sum(not row.problems for row in rows)
        tally = f"{working} of {len(rows)} ok" if rows else _why_none(status, name)
        yield f"  {provider(name).label}: {tally}"
        yield from (f"    {line}" for line in _call_lines(name, status.calls[name]))
    problems = [replace(note, hook=row.hook.name, target=row.agent) for row in status.rows for note in row.problems]
    notes = problems + status.faults + status.hints
    yield from step_lines([replace(note, status=ACTION, guard_lost=False) for note in notes])
    yield from ("", "Add -v for each hook.")


def headline(status: Status) -> str:
    if not status.agents:
        return "No agent found."
    total, failing = len(status.rows), sum(bool(row.problems) for row in status.rows)
    if failing:
        answer = _about_problems(status.rows)
    elif status.faults:
        answer = "Not every hook will fire."
    else:
        answer = f"Every hook will fire: {total} in all." if total else "No hooks found."
    if status.faults:
        answer += f" Found {counted(len(status.faults), 'fault')} in the agents' files."
    if any(note.code == "source-changed" for note in status.hints):
        answer += " A source has changes that are not converted yet."
    return answer


def _about_problems(rows: list[Row]) -> str:
    """A hook whose files are only out of step may well fire, as it was last installed."""
    codes = [{note.code for note in row.problems} for row in rows if row.problems]
    stale = sum(each <= {"drift", "bridge-outdated"} for each in codes)
    parts = {"will not fire as meant": len(codes) - stale, "may be out of date": stale}
    return f"Of {counted(len(rows), 'hook')}, {series([f'{count} {what}' for what, count in parts.items() if count])}."


def _every_row(status: Status) -> Iterator[str]:
    for name in status.agents:
        rows, label = [row for row in status.rows if row.agent == name], provider(name).label
        yield heading(label if rows else f"{label}: {_why_none(status, name)}")
        yield from (f"  {line}" for line in _call_lines(name, status.calls[name]))
        for row in rows:
            yield from _row_lines(row)


def _why_none(status: Status, agent: str) -> str:
    return "see hookshift status --scope user" if agent in status.out_of_reach else "no hooks"


def _call_lines(agent: str, calls: LastCalls) -> Iterator[str]:
    """A call through another agent's entry does not show that it loads its own."""
    if calls.has_entry:
        own = _local(calls.through[agent]) if agent in calls.through else "never"
        if not calls.is_recorded:
            since = f" since {own}" if agent in calls.through else ""
            own = f"not known{since}, as its cache is read-only"
        yield f"Last called the bridge: {own}"
    for owner, time in calls.through.items():
        if owner != agent:
            yield f"Last called the bridge through {provider(owner).title}'s entry: {_local(time)}"


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S}"


def _agent_data(status: Status, name: str) -> dict[str, Any]:
    calls = status.calls[name]
    through = {owner: iso_at(time.timestamp() * 1000) for owner, time in calls.through.items()}
    return {
        "name": name,
        "on_path": status.agents[name],
        "evidence": provider(name).capabilities.evidence,
        "installed_version": status.versions[name].installed,
        "newer": status.versions[name].is_newer,
        "bridged": calls.has_entry,
        "calls_recorded": calls.is_recorded,
        "last_called": max(through.values(), default=None),
        "last_called_through": through,
    }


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
        yield labelled("", "red", said(note))


def _standing(row: Row) -> str:
    return row.problems[0].code if row.problems else "ok"
