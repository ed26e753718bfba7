from __future__ import annotations

from typing import Any

import click

from ...library import packs
from ...report import of_update
from .. import options, output


@click.command("update")
@click.argument("pack", required=False)
@click.option("--rev", metavar="REV", help="Follow this branch, tag or commit from now on.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 when a pack is behind.")
@options.judging
@options.writing
@options.verbose
@options.common
def command(check: bool, allow_loss: bool, strict: bool, as_json: bool, verbose: bool, **given: Any) -> None:
    """Update the copied packs, and show what changes.

    Without PACK, it updates every pack that came from git or was installed with --copy.

    \b
    Example:
      hookshift update team-guards --rev v2.0
    """
    result = packs.update(check=check, **given)
    if as_json:
        output.print_json(of_update.data(result, given["dry_run"] or check))
    elif check:
        output.print_lines(of_update.check_lines(result, verbose))
    else:
        output.print_lines(of_update.lines(result, given["scope"], given["dry_run"], verbose))
    if not check:
        output.exit_by_notes(result, allow_loss, strict)
    elif result.files:
        output.fail(of_update.BEHIND)
