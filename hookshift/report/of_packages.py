"""What `package` wrote, and how each agent installs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .. import results
from ..convert.operations.packaging import Package
from ..convert.plan.verdict_text import about_guards
from ..formats.text import counted, one_line
from ..providers.registry import provider
from ..results import Result
from . import of_changes
from .brief import guard_lines, tally_lines
from .causes import cause_lines
from .steps import step_lines
from .terminal import heading, note_lines, wrapped

STALE = "Out of date: run this command without --check."
_CAUSE_LINES = 12
_MOST_FILES = 10


def data(result: Result, packages: list[Package]) -> dict[str, Any]:
    return {"packages": [each._asdict() for each in packages], **of_changes.data(result, dry_run=False)}


def lines(result: Result, packages: list[Package], out: str, verbose: bool) -> list[str]:
    verdict = results.verdict(result)
    what = f"{counted(len(result.hooks), 'hook')} for {counted(len(packages), 'agent')}"
    headline = f"Packaged {what} in {out}." if result.files else f"Nothing to change: {out} holds {what}."
    opening = [*wrapped(f"{headline} {about_guards(verdict)}"), *guard_lines(verdict), "", *tally_lines(verdict)]
    if verbose:
        return [*opening, *note_lines(result.notes), *_install_lines(packages, out)]
    told = [*cause_lines(result.notes, _CAUSE_LINES), *step_lines(result.notes)]
    return [*opening, *told, *_install_lines(packages, out), "", "For every note, add -v."]


def check_lines(result: Result, out: str, verbose: bool) -> Iterator[str]:
    verdict = results.verdict(result)
    state = f"{counted(len(result.files), 'file')} in {out} would change." if result.files else f"{out} is up to date."
    yield from wrapped(f"{state} {about_guards(verdict)}")
    yield from guard_lines(verdict)
    shown = result.files if verbose else result.files[:_MOST_FILES]
    yield from (f"  {file.action}  {one_line(file.path)}" for file in shown)
    if len(shown) < len(result.files):
        yield f"  and {len(result.files) - len(shown)} more; add -v."


def _install_lines(packages: list[Package], out: str) -> Iterator[str]:
    if not packages:
        return
    yield from ("", heading(f"To install, run in {one_line(out)}"))
    titles = [provider(each.agent).title for each in packages]
    for title, package in zip(titles, packages, strict=True):
        for number, command in enumerate(package.install):
            yield f"  {('' if number else title).ljust(max(map(len, titles)))}  {command}"
