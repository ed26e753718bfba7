from __future__ import annotations

import click

from ...audit import log
from ...canonical.decision import DENY
from ...providers.registry import open_project, target
from ...report import of_log
from .. import options, output


@click.command("log")
@click.option("--agent", metavar="AGENT", shell_complete=options.complete_agents, help="Only this agent.")
@click.option("--session", metavar="ID", help="Only the sessions whose id starts with this.")
@click.option("--denied", is_flag=True, help="Only what was refused.")
@click.option("--since", metavar="WHEN", help="A span such as 30m, 2h or 7d, or an ISO date or time.")
@options.common
def command(
    agent: str | None,
    session: str | None,
    denied: bool,
    since: str | None,
    folder: str | None,
    scope: str,
    as_json: bool,
) -> None:
    """Show the journal, and a summary of each run.

    \b
    Example:
      hookshift log --denied --since 2h
    """
    reader = log.Reader(open_project(folder, scope))
    entries = list(reader.entries(agent and target(agent).name, session, log.moment(since) if since else None))
    runs = log.runs_of(entries)
    if denied:
        runs = [run for run in runs if run.denied]
        entries = [entry for entry in entries if entry["decision"] == DENY]
    if reader.damaged:
        click.echo(of_log.damage(reader.damaged), err=True)
    if as_json:
        output.print_json(of_log.data(entries, runs))
    else:
        output.print_lines(of_log.lines(entries, runs, has_journal=bool(reader.files)))
