from __future__ import annotations

from typing import Any

import click

from ...formats.text import one_line
from ...providers.registry import open_project, provider
from ...status.check import Row, Status, status
from .. import options, output


@click.command("status")
@options.common
def command(folder: str | None, scope: str, as_json: bool) -> None:
    """Tell whether each hook will really fire.

    Covers hookshift's hooks and everyone else's, and exits 1 if any will not.

    \b
    Example:
      hookshift status
    """
    found = status(open_project(folder, scope))
    if as_json:
        output.print_json(_as_json(found))
    else:
        _print(found)
    raise SystemExit(0 if found.is_ok else 1)


def _as_json(found: Status) -> dict[str, Any]:
    agents = [
        {"name": name, "on_path": on_path, "evidence": provider(name).capabilities.evidence}
        for name, on_path in found.agents.items()
    ]
    hooks = [
        {"agent": row.agent, "name": row.hook.name, "event": row.hook.event, "file": row.file, "managed": row.managed}
        | {"status": _standing(row), "problems": [note.to_dict() for note in row.problems]}
        for row in found.rows
    ]
    notes = [note.to_dict() for note in found.faults + found.hints]
    return {"ok": found.is_ok, "agents": agents, "hooks": hooks, "notes": notes}


def _standing(row: Row) -> str:
    return row.problems[0].code if row.problems else "ok"


def _print(found: Status) -> None:
    for name in found.agents:
        rows = [row for row in found.rows if row.agent == name]
        click.secho(provider(name).label + ("" if rows else ": no hooks"), bold=True)
        for row in rows:
            standing = click.style(_standing(row), fg="red" if row.problems else "green")
            origin = " (hookshift)" if row.managed else ""
            click.echo(f"  {standing}  " + one_line(f"{row.hook.name}  {row.hook.event}  {row.file}{origin}"))
            for note in row.problems:
                output.print_labelled("", "red", f"{note.message} {note.remedy or ''}")
    if not found.agents:
        click.echo("No agent found.")
    output.print_notes(found.faults + found.hints)
