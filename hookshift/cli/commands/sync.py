from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

from ...library import converting
from ...report import of_changes
from .. import options, output

_FAILING = ("source-changed",)
_SHOWN = (*_FAILING, "source-vanished", "pack-missing")


@click.command("sync")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 when a file would change, or a source has changed.")
@options.judging
@options.writing
@options.verbose
@options.common
def command(check: bool, allow_loss: bool, strict: bool, as_json: bool, verbose: bool, **given: Any) -> None:
    """Bring every target in line with the manifest and its packs.

    Run it after you edit .hookshift/hooks.yaml, merge a branch or upgrade hookshift.

    \b
    Example:
      hookshift sync --check
    """
    result = converting.sync(check=check, **given)
    if not check:
        output.print_changes("sync", result, given["scope"], as_json, given["dry_run"], verbose)
        output.exit_by_notes(result, allow_loss, strict)
        return
    shown = replace(result, notes=[note for note in result.notes if note.code in _SHOWN])
    if as_json:
        output.print_json(of_changes.data(shown, dry_run=True))
    else:
        output.print_lines(of_changes.check_lines(shown))
    if result.files or any(note.code in _FAILING for note in result.notes):
        output.fail(of_changes.out_of_step(result))
    output.exit_by_notes(result, allow_loss=True, strict=strict)
