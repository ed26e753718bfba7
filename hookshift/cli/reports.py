"""The options and the output that `audit` and `matrix` share."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

import click

from ..audit.survival import GUARD_LOST
from ..canonical.errors import HookshiftError
from ..canonical.note import NOT_PORTABLE
from ..report.page import HEADING, Page
from . import options
from .output import COLOURS

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html"}
_FORMATS = ("table", "json", "markdown", "html")


def reporting(command: options.Command) -> options.Command:
    """Passes `source`, `to`, `form` and `file`."""
    for option in (
        click.option("-o", "file", metavar="FILE", type=click.Path(dir_okay=False), help="Write it to this file."),
        click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: by FILE's suffix, else table."),
        click.option(
            "--to",
            metavar="AGENTS",
            multiple=True,
            help="Agents, with commas between them. Default: every one.",
            shell_complete=options.complete_agents,
        ),
        click.option(
            "--from", "source", metavar="AGENT", help="Only this agent's hooks.", shell_complete=options.complete_agents
        ),
    ):
        command = option(command)
    return command


def names(to: tuple[str, ...]) -> list[str]:
    return [name.strip() for name in ",".join(to).split(",") if name.strip()]


def chosen_format(form: str | None, as_json: bool, file: str | None) -> str:
    if as_json and form not in (None, "json"):
        raise HookshiftError(f"--json and --format {form} ask for two formats; give one")
    if file and not Path(file).parent.is_dir():
        raise HookshiftError("cannot be written, as its folder does not exist", file)
    return "json" if as_json else form or _BY_SUFFIX.get(Path(file or "").suffix.lower(), "table")


def emit(page: Page, form: str, file: str | None) -> None:
    if file in (None, "-"):
        click.echo(_rendered(page, form, max(shutil.get_terminal_size().columns, 60)), nl=False)
    else:
        Path(file or "").write_text(click.unstyle(_rendered(page, form, 80)), "utf-8")
        click.echo(page.summary, err=True)


def _rendered(page: Page, form: str, width: int) -> str:
    if form == "json":
        return json.dumps(page.data, indent=2) + "\n"
    if form == "markdown":
        from ..report.as_markdown import as_markdown

        return as_markdown(page)
    if form == "html":
        from ..report.as_html import as_html

        return as_html(page)
    from ..report.as_text import as_text

    return as_text(page, width, _painted)


def _painted(text: str, role: str) -> str:
    colour = COLOURS.get(NOT_PORTABLE if role == GUARD_LOST else role)
    return click.style(text, fg=colour, bold=role in (GUARD_LOST, HEADING) or None) if role else text
