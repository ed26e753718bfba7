from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from ...audit import projects
from ...formats.text import split_names
from ...providers.registry import open_project
from ...report.of_audit import audit_page
from ...report.rendering import GITHUB
from .. import options, reports


@click.command("audit")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False, path_type=Path))
@options.sources("Read only these agents' hooks.", metavar="AGENTS")
@reports.reporting(GITHUB)
@options.verbose
@options.common
def command(
    paths: tuple[Path, ...],
    source: str | None,
    to: tuple[str, ...],
    form: str | None,
    file: str | None,
    folder: str | None,
    scope: str,
    as_json: bool,
    verbose: bool,
) -> None:
    """Show what would survive a conversion to each agent.

    It runs nothing and changes nothing. PATH is a project, or a file or folder of hooks; several paths get one summary.
    It exits 1 when a guard would be lost in an agent named with --to.

    \b
    Example:
      hookshift audit --to codex,gemini-cli -o audit.html
    """
    form = reports.chosen_format(form, as_json, file)
    project, named = open_project(folder, scope), split_names(to)
    targets = projects.audit_targets(project, named, source)
    if len(paths) > 1:
        audit = projects.audit_many(project, paths, source, targets, bool(named), partial(_with_progress, len(paths)))
    else:
        audit = projects.audit_one(project, next(iter(paths), None), source, targets, bool(named))
    reports.emit(audit_page(project, audit), form, file, verbose)
    # A project that cannot be read may hold a guard too.
    if named and (audit.guard_lost or any(entry.error for entry in audit.entries)):
        raise SystemExit(1)


def _with_progress(total: int, entries: Iterable[projects.Entry]) -> Iterable[projects.Entry]:
    if not sys.stderr.isatty():
        return entries
    return track(entries, "Auditing", total, console=Console(stderr=True), transient=True)
