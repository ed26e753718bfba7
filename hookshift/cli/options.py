"""The options that commands share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ..providers.registry import provider_names

Command = TypeVar("Command", bound=Callable[..., Any])


def complete_agents(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    earlier, comma, last = typed.rpartition(",")
    return [earlier + comma + name for name in provider_names() if name.startswith(last)]


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
verbose = click.option("-v", "--verbose", is_flag=True, help="Show everything, not a summary.")
fail_closed = click.option(
    "--fail-closed", is_flag=True, help="Refuse the call when a guard is missing, crashes or times out."
)
common = together(
    click.option(
        "-C",
        "folder",
        metavar="DIR",
        type=click.Path(),
        help="The project's folder. Default: the git root, or else the current folder.",
    ),
    click.option(
        "--scope",
        type=click.Choice(["project", "user"]),
        default="project",
        help="The project's hooks (the default), or your own for every project.",
    ),
    as_json,
)
writing = together(
    click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing."),
    click.option("--force", is_flag=True, help="Overwrite or remove generated files that were edited."),
)
judging = together(
    click.option("--allow-loss", is_flag=True, help="Exit 0 even when a guard is lost."),
    click.option("--strict", is_flag=True, help="Exit 1 on any approximated or not-portable note."),
)


def sources(explanation: str, metavar: str = "AGENT") -> Callable[[Any], Any]:
    """Passes `source`: the agents of every --from, with commas between them."""
    return click.option(
        "--from",
        "source",
        metavar=metavar,
        multiple=True,
        callback=lambda ctx, param, given: ",".join(given) or None,
        shell_complete=complete_agents,
        help=explanation,
    )


def targets(explanation: str, required: bool = False) -> Callable[[Any], Any]:
    return click.option(
        "--to", metavar="AGENTS", required=required, multiple=True, shell_complete=complete_agents, help=explanation
    )


def installing(*, needs_targets: bool) -> Callable[[Command], Command]:
    return together(
        targets("The agents to install in, with commas between them. `all` is every agent found here.", needs_targets),
        fail_closed,
        click.option(
            "--platform",
            type=click.Choice(["posix", "windows"]),
            help="With windows, the entries also work on Windows.",
        ),
    )
