from __future__ import annotations

import click

from ...providers.registry import open_project
from ...report import as_annotations, of_status
from ...report.rendering import GITHUB
from ...status.check import status
from .. import options, output, reports


@click.command("status")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", GITHUB]),
    help="Default: table. github prints annotations for GitHub Actions.",
)
@options.verbose
@options.common
def command(form: str | None, folder: str | None, scope: str, as_json: bool, verbose: bool) -> None:
    """Tell whether each hook will really fire.

    It also covers the hooks that hookshift did not install, and exits 1 if any hook will not fire.

    \b
    Example:
      hookshift status
    """
    form = reports.chosen_format(form, as_json, None)
    found = status(open_project(folder, scope), folder)
    if form == "json":
        output.print_json(of_status.data(found))
    elif form == GITHUB:
        output.print_lines([of_status.headline(found), *as_annotations.of_status(found)])
    else:
        output.print_lines(of_status.lines(found, verbose))
    if not found.is_ok:
        raise SystemExit(1)
