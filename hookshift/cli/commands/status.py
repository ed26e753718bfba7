from __future__ import annotations

import click

from ...providers.registry import open_project
from ...report import of_status
from ...status.check import status
from .. import options, output


@click.command("status")
@options.verbose
@options.common
def command(folder: str | None, scope: str, as_json: bool, verbose: bool) -> None:
    """Tell whether each hook will really fire.

    Covers hookshift's hooks and everyone else's, and exits 1 if any will not.

    \b
    Example:
      hookshift status
    """
    found = status(open_project(folder, scope))
    if as_json:
        output.print_json(of_status.data(found))
    else:
        output.print_lines(of_status.lines(found, verbose))
    if not found.is_ok:
        raise SystemExit(1)
