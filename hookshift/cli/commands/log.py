from __future__ import annotations

from dataclasses import asdict
from datetime import datetime

import click

from ...audit import log
from ...bridge.text.values import string
from ...canonical.decision import ALLOW, ASK, DENY, PASS
from ...formats.text import one_line
from ...providers.registry import open_project, target
from .. import options, output

_COLOURS = {DENY: "red", ASK: "yellow", ALLOW: "green"}
_SUBJECT_WIDTH = 100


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
    runs = [run for run in log.runs_of(entries) if run.denied or not denied]
    entries = [entry for entry in entries if entry["decision"] == DENY or not denied]
    if reader.damaged:
        click.echo(f"Left out {output.counted(reader.damaged, 'damaged line')}.", err=True)
    if as_json:
        output.print_json({"events": entries, "runs": [asdict(run) for run in runs]})
    elif not reader.files:
        click.echo("There is no journal yet. `journal: true` in .hookshift/hooks.yaml and `hookshift sync` start one.")
    elif not entries:
        click.echo("No event matches.")
    else:
        width = max(len(entry["agent"]) for entry in entries)
        for entry in entries:
            _print_entry(entry, width)
        click.secho("\nRuns", bold=True)
        for run in runs:
            click.echo(one_line(f"{_local(run.started)}  {run.agent.ljust(width)}  {_summary(run)}"))


def _print_entry(entry: log.Entry, width: int) -> None:
    verdict = entry["decision"]
    shown = click.style(one_line("" if verdict == PASS else verdict).ljust(5), fg=_COLOURS.get(verdict))
    about = " ".join(filter(None, (entry["event"], string(entry, "tool"), _subject(entry))))
    lead = one_line(f"{_local(entry['time'])}  {entry['agent'].ljust(width)}")
    click.echo(f"{lead}  {shown}  {one_line(about)}{' (tried)' if entry.get('trial') else ''}")
    if why := string(entry, "reason") or string(entry, "failure"):
        who = entry["agent"] if entry.get("refused_by_agent") else entry.get("hook") or "hookshift"
        click.echo(" " * (len(lead) + 9) + one_line(f"{who}: {why}"))


def _subject(entry: log.Entry) -> str:
    content = entry.get("content", {})
    inputs = [call["input"] for call in content.get("calls", ())]
    said = [string(each, key) for each in inputs for key in ("command", "pattern", "url", "query")]
    paths = [path.removeprefix(f"{entry['root']}/") if "root" in entry else path for path in entry.get("paths", ())]
    choices = (
        string(entry, "mcp"),
        "; ".join(filter(None, said + paths)),
        string(entry, "native_tool") or string(entry, "cause"),
        string(content, "text") or string(content, "prompt"),
    )
    text = next(filter(None, choices), "")
    return text if len(text) <= _SUBJECT_WIDTH else text[: _SUBJECT_WIDTH - 3] + "..."


def _summary(run: log.Run) -> str:
    parts = [run.outcome, output.counted(run.tool_calls, "tool call"), f"{run.denied} denied"]
    if run.usage.keys() & {"input_tokens", "output_tokens"}:
        parts.append(f"{run.usage.get('input_tokens', 0)} tokens in and {run.usage.get('output_tokens', 0)} out")
    parts += [f"cost {run.usage['cost']:g}"] if "cost" in run.usage else []
    return f"{run.session or '(no session)'}  {', '.join(parts)}"


def _local(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M:%S}"
