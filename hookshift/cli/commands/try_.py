from __future__ import annotations

import click

from ...providers.registry import open_project, target
from ...report import of_trial
from ...simulate.case import Case
from ...simulate.trial import fire
from .. import options, output


@click.command("try")
@click.option(
    "--as",
    "agent",
    metavar="AGENT",
    required=True,
    shell_complete=options.complete_agents,
    help="The agent to simulate.",
)
@click.option("--shell", metavar="COMMAND", help="A shell command.")
@click.option("--read", metavar="PATH", help="A file to be read.")
@click.option("--write", metavar="PATH", help="A file to be written.")
@click.option("--edit", metavar="PATH", help="A file to be edited.")
@click.option("--content", metavar="TEXT", help="What --write writes, or what --edit puts in.")
@click.option("--mcp", metavar="SERVER/TOOL", help="An MCP tool.")
@click.option("--prompt", metavar="TEXT", help="A prompt.")
@click.option(
    "--event",
    metavar="EVENT",
    help="The event, by hookshift's name or the agent's. Default: the one before the tool or the prompt.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show what each hook was sent and printed, and its time.")
@options.common
def command(
    agent: str,
    event: str | None,
    content: str | None,
    verbose: bool,
    folder: str | None,
    scope: str,
    as_json: bool,
    **given: str | None,
) -> None:
    """Fire one event through the hooks of a simulated agent.

    The hooks really run; the command or tool call that they are shown does not. It exits 1 when a hook fails.

    \b
    Example:
      hookshift try --as gemini-cli --shell 'git push --force' -v
    """
    case = Case.chosen(given, event, content)
    trial = fire(open_project(folder, scope), target(agent), case, open_project(folder).root, awaits_async=True)
    if as_json:
        output.print_json(of_trial.data(trial, verbose))
    else:
        output.print_lines(of_trial.lines(trial, verbose))
    if trial.failures:
        raise SystemExit(1)
