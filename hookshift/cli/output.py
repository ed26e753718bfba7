"""Prints what `report/` has worded, and sets the exit status."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, NoReturn

import click

from ..canonical.note import APPROXIMATED, NOT_PORTABLE
from ..report import of_changes
from ..results import Result


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        click.echo(line, err=err)


def print_changes(command: str, result: Result, scope: str, as_json: bool, dry_run: bool, verbose: bool) -> None:
    if as_json:
        print_json(of_changes.data(result, dry_run))
    else:
        print_lines(of_changes.lines(command, result, scope, dry_run, verbose))


def exit_by_notes(result: Result, allow_loss: bool, strict: bool) -> None:
    if result.guard_lost and not allow_loss:
        fail(of_changes.GUARD_IS_LOST)
    if strict and any(note.status in (APPROXIMATED, NOT_PORTABLE) for note in result.notes):
        fail(of_changes.NOT_EXACT)


def fail(reason: str) -> NoReturn:
    click.echo(reason, err=True)
    raise SystemExit(1)
