from __future__ import annotations

import click

from ...audit.projects import targets_named
from ...audit.support import support
from ...formats.text import split_names
from ...providers.registry import open_project
from ...report.of_support import support_page
from .. import options, reports


@click.command("matrix")
@options.sources("Show only what this agent's hooks can use.")
@reports.reporting()
@options.common
def command(
    source: str | None,
    to: tuple[str, ...],
    form: str | None,
    file: str | None,
    folder: str | None,
    scope: str,
    as_json: bool,
) -> None:
    """Show what each agent supports, with the evidence.

    It lists events, decisions, tools and payload fields. With up to three agents after --to, each cell is explained.

    \b
    Example:
      hookshift matrix --from claude-code --to cline
    """
    form = reports.chosen_format(form, as_json, file)
    targets = targets_named(open_project(folder, scope), split_names(to), source)
    reports.emit(support_page(support(source, targets)), form, file)
