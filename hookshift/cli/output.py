"""Results on a terminal. Users' text cannot steer it, and nothing is said by colour alone."""

from __future__ import annotations

import json
import shutil
import textwrap
from collections import Counter
from typing import Any

import click

from ..api import FileChange, Result
from ..canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..convert.plan import notes_text
from ..formats.text import one_line

COLOURS = {TRANSLATED: "green", ACTION: "cyan", APPROXIMATED: "yellow", NOT_PORTABLE: "red"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_BULK = (".hookshift/bridge_", ".hookshift/packs/")  # folders that are listed as one line
_BOOKKEEPING = (".hookshift/bridge_", ".hookshift/ledger.json", ".hookshift/hooks.schema.json")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def print_labelled(label: str, colour: str, text: str, err: bool = False) -> None:
    width = max(shutil.get_terminal_size().columns, 50) - 16
    lines = textwrap.wrap(one_line(text), width, break_long_words=False, break_on_hyphens=False)
    click.echo(f"  {click.style(label.ljust(12), fg=colour)}  " + ("\n" + " " * 16).join(lines), err=err)


def print_notes(notes: list[Note], err: bool = False) -> None:
    for label, group in notes_text.by_target(notes).items():
        click.secho(f"\nNotes for {label}" if label else "\nNotes", bold=True, err=err)
        for note in group:
            colour = "red" if note.guard_lost else COLOURS[note.status]
            print_labelled(notes_text.standing(note), colour, notes_text.sentence(note), err)


def print_files(files: list[FileChange], with_diff: bool) -> None:
    lines = Counter((file.action, _listed_as(file.path)) for file in files)
    for (action, path), count in lines.items():
        click.echo(f"  {action}  {one_line(path)}" + (f" ({counted(count, 'file')})" if path.endswith("/") else ""))
    for file in (file for file in files if with_diff and not any(name in file.path for name in _BOOKKEEPING)):
        click.echo()
        for line in file.diff().split("\n"):
            click.secho(one_line(line.expandtabs(4)), fg=_DIFF_COLOURS.get(line[:1]))


def _listed_as(path: str) -> str:
    for folder in (folder for folder in _BULK if folder in path):
        end = path.find("/", path.index(folder) + len(folder))
        return path[: end + 1] or path
    return path


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def report(result: Result, as_json: bool, dry_run: bool, headline: str) -> None:
    if as_json:
        files = [
            {"path": file.path, "action": file.action} | ({"diff": file.diff()} if dry_run else {})
            for file in result.files
        ]
        print_json({"hooks": result.hooks, "files": files, "notes": [note.to_dict() for note in result.notes]})
        return
    click.echo(
        "Nothing to change."
        if not result.files
        else "Nothing was written. These would change:"
        if dry_run
        else headline
    )
    print_files(result.files, dry_run)
    print_notes(result.notes)


def exit_by_notes(result: Result, allow_loss: bool, strict: bool) -> None:
    if result.guard_lost and not allow_loss:
        click.echo("\nA guard is lost: see the notes. --allow-loss accepts that.", err=True)
        raise SystemExit(1)
    if strict and any(note.status in (APPROXIMATED, NOT_PORTABLE) for note in result.notes):
        click.echo("\nNot everything carries over exactly, and --strict is set.", err=True)
        raise SystemExit(1)
