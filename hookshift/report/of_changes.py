"""What `convert`, `install`, `update`, `sync` and `uninstall` did, or would do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from click import style

from .. import results
from ..bridge.text.redaction import masked, masked_data
from ..convert.assess.standing import Verdict
from ..convert.plan.verdict_text import about_guards
from ..formats.text import counted, one_line, series
from ..providers.base.layout import BUNDLE, FOLDER, LEDGER, NOTES, PACKS, SCHEMA, UNBUNDLED_BRIDGE
from ..results import FileChange, Result
from .brief import guard_lines, tally_lines
from .causes import cause_lines
from .steps import step_lines
from .terminal import note_lines, wrapped

GUARD_IS_LOST = "The exit status is 1, as a guard is lost. --allow-loss accepts that."
NOT_EXACT = "Not everything carries over exactly, and --strict is set."

_SHORT_LINES = 30
_UNCHANGED = "Nothing to change."
_VERBS = {
    "convert": ("Converted", "convert"),
    "install": ("Installed", "install"),
    "sync": ("Synced", "sync"),
    "update": ("Updated", "update"),
    "uninstall": ("Uninstalled", "uninstall"),
}
_NEW_TROUBLE = ("source-changed", "source-vanished", "pack-missing", "script-missing", "merge-conflict", "fires-twice")
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_BULK = (UNBUNDLED_BRIDGE, f"{PACKS}/")  # folders that are listed as one line
_BOOKKEEPING = (BUNDLE, UNBUNDLED_BRIDGE, LEDGER, SCHEMA)


def data(result: Result, dry_run: bool) -> dict[str, Any]:
    files = []
    for file in result.files:
        listed = {"path": file.path, "action": file.action}
        if dry_run:
            listed["diff"] = masked(file.diff())
        files.append(listed)
    return {"hooks": masked_data(result.hooks), "files": files, "notes": [note.to_dict() for note in result.notes]}


def lines(
    command: str, result: Result, scope: str, dry_run: bool, verbose: bool, first: Sequence[str] = ()
) -> list[str]:
    """The lines `first` stand right below the answer."""
    verdict = results.verdict(result)
    headline = _headline(command, result, verdict, dry_run)
    if command == "uninstall":
        opening = [headline]
    else:
        opening = wrapped(f"{headline} {_outcome(result, verdict, dry_run)}")
        if command == "sync" and not result.files and not verbose:
            return _idle_lines(opening, verdict, scope)
        opening += [*guard_lines(verdict), *first, "", *tally_lines(verdict)]
    diffs = list(_diff_lines(result.files)) if dry_run else []
    if verbose:
        files = [*_file_lines(result.files), *diffs]
        return [*opening, *([""] if files else []), *files, *note_lines(result.notes)]
    due = [note for note in result.notes if note.code != "target-step" or note.target in verdict.standings]
    steps, ending = step_lines(due), _ending(command, result, scope, dry_run)
    # One line is kept for the reason of a failing exit status.
    causes = cause_lines(result.notes, _SHORT_LINES - 1 - len(opening) - len(steps) - len(ending))
    return [*opening, *causes, *steps, *diffs, *ending]


def _outcome(result: Result, verdict: Verdict, dry_run: bool) -> str:
    """A hook that is taken out may have been a guard, so nothing says then that no guard is lost."""
    removed = sum(note.code == "hook-removed" for note in result.notes)
    if not removed:
        return about_guards(verdict)
    verb = "would be" if dry_run else "is" if removed == 1 else "are"
    removal = f"{counted(removed, 'hook')} {verb} taken out."
    return f"{removal} {about_guards(verdict)}" if verdict.lost or verdict.weakened else removal


def check_lines(result: Result) -> Iterator[str]:
    """For `sync --check`."""
    yield f"Nothing was written. {counted(len(result.files), 'file')} would change:" if result.files else _UNCHANGED
    yield from _file_lines(result.files)
    yield from _diff_lines(result.files)
    yield from step_lines(result.notes)


def out_of_step(result: Result) -> str:
    """Why `sync --check` fails. Where no file would change, it is a source that has changed."""
    return f"Out of step: run hookshift {'sync' if result.files else 'convert'}."


def _headline(command: str, result: Result, verdict: Verdict, dry_run: bool) -> str:
    if not result.files:
        return _UNCHANGED
    done, planned = _VERBS[command]
    verb = f"Nothing was written. This would {planned}" if dry_run else done
    if command == "uninstall":
        return f"{verb}."
    return f"{verb} {counted(len(result.hooks), 'hook')} for {counted(len(verdict.standings), 'agent')}."


def _idle_lines(opening: list[str], verdict: Verdict, scope: str) -> list[str]:
    """What was said when the hooks were installed is not said again. What has gone wrong since is."""
    hidden = [note for note in verdict.notes if note.code == "never-loaded" and not note.hook]  # NOTES.md lacks these
    names = [name for name in (*verdict.lost, *verdict.weakened) if name not in [note.field for note in hidden]]
    guards = wrapped(f"See {series(list(dict.fromkeys(names)))} in {_notes_file(scope)}, or add -v.") if names else []
    trouble = [note for note in verdict.notes if note.code in _NEW_TROUBLE]
    return [*opening, *guards, *step_lines(trouble + [replace(note, guard_lost=False) for note in hidden])]


def _ending(command: str, result: Result, scope: str, dry_run: bool) -> list[str]:
    if not result.files:
        return []
    places = series(list(_places(result.files)))
    if dry_run:
        return ["", *wrapped(f"It would change {places}. To do that, leave out --dry-run.")]
    if command == "uninstall":
        return ["", *wrapped(f"Changed {places}.")]
    status = "hookshift status --scope user" if scope == "user" else "hookshift status"
    return ["", *wrapped(f"Changed {places}."), f"Every note is in {_notes_file(scope)}, or add -v. Next: {status}"]


def _notes_file(scope: str) -> str:
    return f"~/{NOTES}" if scope == "user" else NOTES


def _places(files: list[FileChange]) -> Iterator[str]:
    """A folder stands for its files where it is ours, or where several of them changed."""
    by_folder: dict[str, list[str]] = {}
    for file in files:
        before, ours, _ = file.path.partition(f"{FOLDER}/")
        by_folder.setdefault(before + ours if ours else file.path[: file.path.rfind("/") + 1], []).append(file.path)
    for folder, paths in by_folder.items():
        yield from [folder] if folder and len(paths) > 1 else paths


def _file_lines(files: list[FileChange]) -> Iterator[str]:
    counts = Counter((file.action, _listed_as(file.path)) for file in files)
    for (action, path), count in counts.items():
        line = f"  {action}  {one_line(path)}"
        yield f"{line} ({counted(count, 'file')})" if path.endswith("/") else line


def _listed_as(path: str) -> str:
    for folder in _BULK:
        if folder in path:
            end = path.find("/", path.index(folder) + len(folder))
            return path[: end + 1] or path
    return path


def _diff_lines(files: list[FileChange]) -> Iterator[str]:
    for file in files:
        if any(name in file.path for name in _BOOKKEEPING):
            continue
        yield ""
        for line in masked(file.diff()).split("\n"):
            yield style(one_line(line.expandtabs(4)), fg=_DIFF_COLOURS.get(line[:1]))
