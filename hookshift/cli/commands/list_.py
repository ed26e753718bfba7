from __future__ import annotations

from typing import Any

import click

from ...library import reading
from ...report import of_hooks
from .. import options, output


@click.command("list")
@click.argument("path", required=False, type=click.Path())
@options.verbose
@options.common
def command(as_json: bool, verbose: bool, **given: Any) -> None:
    """List every hook of every agent, with its file.

    \b
    Example:
      hookshift list --scope user
    """
    result = reading.list_hooks(**given)
    if as_json:
        output.print_json(of_hooks.data(result))
    else:
        output.print_lines(of_hooks.lines(result, verbose))
