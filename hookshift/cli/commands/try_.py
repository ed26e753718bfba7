from __future__ import annotations

import json
from typing import Any

import click

from ...canonical.decision import ALLOW, ASK, DENY, PASS
from ...formats.text import one_line, series
from ...providers.registry import open_project, target
from ...simulate.case import KINDS, Case
from ...simulate.trial import BRIDGE, Trial, fire
from .. import options, output

_COLOURS = {PASS: "green", ALLOW: "green", ASK: "yellow", DENY: "red"}


@click.command("try")
@click.option(
    "--as", "agent", metavar="AGENT", required=True, shell_complete=options.complete_agents, help="Whose hooks to fire."
)
@click.option("--shell", metavar="COMMAND", help="A shell command.")
@click.option("--read", metavar="PATH", help="A file to be read.")
@click.option("--write", metavar="PATH", help="A file to be written.")
@click.option("--edit", metavar="PATH", help="A file to be edited.")
@click.option("--mcp", metavar="SERVER/TOOL", help="An MCP tool.")
@click.option("--prompt", metavar="TEXT", help="A prompt.")
@click.option("--event", metavar="EVENT", help="Canonical or native. Default: the one before the tool or the prompt.")
@click.option("-v", "--verbose", is_flag=True, help="Show what each hook was sent and printed, and its time.")
@options.common
def command(
    agent: str, event: str | None, verbose: bool, folder: str | None, scope: str, as_json: bool, **given: str | None
) -> None:
    """Fire one event through an agent's hooks, as that agent would.

    The hooks really run; the command or tool call that they are shown does not. Exits 1 when a hook fails.

    \b
    Example:
      hookshift try --as gemini-cli --shell 'git push --force' -v
    """
    subjects = [(kind, text) for kind in KINDS if (text := given[kind]) is not None]
    if len(subjects) > 1 or not (subjects or event):
        raise click.UsageError(f"Give one of {series([f'--{kind}' for kind in KINDS], 'or')}, or an --event.")
    case = Case(*next(iter(subjects), ("", "")), event)
    trial = fire(open_project(folder, scope), target(agent), case, open_project(folder).root, awaits_async=True)
    if as_json:
        notes = [note.to_dict() for note in trial.notes]
        found = {"hooks": trial.hooks, "failures": trial.failures, "notes": notes}
        output.print_json(_answer(trial) | found | ({"steps": trial.steps} if verbose else {}))
    else:
        _print(trial, verbose)
    if trial.failures:
        raise SystemExit(1)


def _answer(trial: Trial) -> dict[str, Any]:
    decision = trial.decision
    texts = {key: getattr(decision, key) for key in ("reason", "context", "message", "rewrite", "result", "stop")}
    return {"decision": decision.verdict, **texts, "continue": decision.follow_up}


def _print(trial: Trial, verbose: bool) -> None:
    for step in trial.steps if verbose else ():
        indent = "    " * step.get("bridged", False)
        for line in _step_lines(step, trial.agent.title):
            click.echo(indent + one_line(line))
    answer = _answer(trial)
    verdict = answer.pop("decision")
    ran = f"ran {series(trial.hooks)}" if trial.hooks else "ran no hook"
    click.echo(click.style(verdict, fg=_COLOURS[verdict], bold=True) + one_line(f": {trial.agent.label} {ran}."))
    for key, value in answer.items():
        if value or (key in ("rewrite", "result") and value is not None):
            output.print_labelled(key, "cyan", value if isinstance(value, str) else json.dumps(value))
    for failure in trial.failures:
        output.print_labelled("failure", "red", failure)
    output.print_notes(trial.notes)


def _step_lines(step: dict[str, Any], title: str) -> list[str]:
    if step["step"] == "decided":
        changed = step.get("wanted") != step.get("decision")
        return [f"{step['wanted']} becomes {step['decision']} for {step.get('hook', title)}"] if changed else []
    who = "the bridge" if step["hook"] == BRIDGE else step["hook"]
    if step["step"] == "sent":
        return [f"{who} is sent {json.dumps(step['payload'], ensure_ascii=False)}"]
    ending = "runs out of time" if step["code"] is None else f"exits {step['code']}"
    printed = [f"  {stream}: {step[stream].strip()}" for stream in ("stdout", "stderr") if step[stream].strip()]
    return [f"{who} {ending} after {step['ms']:g} ms", *printed]
