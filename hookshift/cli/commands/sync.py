from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

from ... import api
from .. import options, output

_FAILING = ("source-changed",)
_SHOWN = (*_FAILING, "source-vanished", "pack-missing")


@click.command("sync")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 on drift, or when a source has changed.")
@options.judging
@options.writing
@options.common
def command(check: bool, allow_loss: bool, strict: bool, as_json: bool, **given: Any) -> None:
    """Bring every target in line with the manifest and its packs.

    \b
    Example:
      hookshift sync --check
    """
    result = api.sync(check=check, **given)
    if not check:
        output.report(result, as_json, given["dry_run"], f"Synced {output.counted(len(result.hooks), 'hook')}.")
        output.exit_by_notes(result, allow_loss, strict)
        return
    output.report(replace(result, notes=[note for note in result.notes if note.code in _SHOWN]), as_json, True, "")
    if result.files or any(note.code in _FAILING for note in result.notes):
        click.echo(f"\nOut of step: run hookshift {'sync' if result.files else 'convert'}.", err=True)
        raise SystemExit(1)
    output.exit_by_notes(result, True, strict)
