from __future__ import annotations

from typing import Any

import click

from ...library import converting
from .. import options, output


@click.command("uninstall")
@click.argument("pack", required=False)
@click.option("--agent", metavar="AGENT", shell_complete=options.complete_agents, help="Only from this agent.")
@options.writing
@options.verbose
@options.common
def command(as_json: bool, verbose: bool, **given: Any) -> None:
    """Take out what hookshift put in, and only that.

    With PACK or --agent, the rest stays installed.

    \b
    Example:
      hookshift uninstall --agent codex
    """
    result = converting.uninstall(**given)
    output.print_changes("uninstall", result, given["scope"], as_json, given["dry_run"], verbose)
