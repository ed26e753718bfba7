"""The options and the output of the commands that have several formats."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

import click

from ..canonical.errors import HookshiftError
from ..report.page import Page
from ..report.rendering import FORMATS, rendered
from . import options

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html"}


def reporting(*more_formats: str) -> Callable[[options.Command], options.Command]:
    """Passes `to`, `form` and `file`."""
    formats = click.Choice((*FORMATS, *more_formats))
    return options.together(
        options.targets("The target agents, with commas between them. Default: every agent."),
        click.option(
            "--format", "form", type=formats, help="Default: the one that FILE's suffix names, or else table."
        ),
        click.option(
            "-o", "file", metavar="FILE", type=click.Path(dir_okay=False), help="Write the report to this file."
        ),
    )


def chosen_format(form: str | None, as_json: bool, file: str | None) -> str:
    if as_json and form not in (None, "json"):
        raise HookshiftError(f"--json and --format {form} ask for two formats; give one")
    if file and not Path(file).parent.is_dir():
        raise HookshiftError("cannot be written, as its folder does not exist", file)
    if as_json:
        return "json"
    return form or _BY_SUFFIX.get(Path(file or "").suffix.lower(), "table")


def emit(page: Page, form: str, file: str | None, verbose: bool = True) -> None:
    """A file always gets every note."""
    if file is None or file == "-":
        click.echo(rendered(page, form, max(shutil.get_terminal_size().columns, 60), verbose), nl=False)
    else:
        Path(file).write_text(click.unstyle(rendered(page, form, 80)), "utf-8")
        click.echo(page.summary, err=True)
