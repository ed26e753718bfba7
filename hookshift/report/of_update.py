"""What `update` did, or would do. Which hooks and scripts change comes first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..convert.manifest.model import Upstream
from ..convert.plan.pack_update import ADDED, CHANGED, REMOVED, PackUpdate
from ..formats.text import counted, series
from ..results import Result
from . import of_changes
from .steps import step_lines
from .terminal import heading, item, wrapped

BEHIND = "A pack is behind: run hookshift update."
_MOST_NAMED = 8  # files of one kind


def data(result: Result, dry_run: bool) -> dict[str, Any]:
    packs = [
        {
            "name": update.name,
            "behind": update.is_behind,
            "old": update.old.to_dict(),
            "new": update.new.to_dict(),
            "hooks": update.hooks,
            "files": update.files,
        }
        for update in result._updates
    ]
    return {"packs": packs, **of_changes.data(result, dry_run)}


def lines(result: Result, scope: str, dry_run: bool, verbose: bool) -> list[str]:
    behind = [update for update in result._updates if update.is_behind]
    if not behind:
        return check_lines(result, verbose)
    return of_changes.lines("update", result, scope, dry_run, verbose, list(_changes(behind, verbose)))


def check_lines(result: Result, verbose: bool) -> list[str]:
    behind = [update for update in result._updates if update.is_behind]
    skipped = step_lines([note for note in result.notes if note.code == "pack-missing"])
    if behind:
        opening = f"Nothing was written. {_packs_are(behind)} behind."
    elif result._updates:
        opening = f"Nothing to change. {_packs_are(result._updates)} up to date."
    else:
        opening = "Nothing to change. No pack was checked." if skipped else "Nothing to change. No pack is a copy."
    return [opening, *_changes(behind, verbose), *skipped]


def _packs_are(updates: list[PackUpdate]) -> str:
    return f"{counted(len(updates), 'pack')} {'is' if len(updates) == 1 else 'are'}"


def _changes(updates: list[PackUpdate], verbose: bool) -> Iterator[str]:
    for update in updates:
        move = f"{_version(update.old)} to {_version(update.new)}" if update.old != update.new else None
        yield ""
        yield from map(heading, wrapped(f"{update.name}: {move or f'again from {_version(update.new)}'}"))
        hooks = {name.partition("/")[2]: change for name, change in update.hooks.items()}
        yield from _listed("Hooks", hooks, len(hooks))
        yield from _listed("Files", update.files, len(update.files) if verbose else _MOST_NAMED)
        if not (hooks or update.files):
            yield from item("No hook and no file changes.")


def _listed(kind: str, changes: dict[str, str], most: int) -> Iterator[str]:
    for change in (REMOVED, ADDED, CHANGED):
        if names := [name for name in changes if changes[name] == change]:
            more = [f"{len(names) - most} more"] if len(names) > most else []
            yield from item(f"{kind} {change}: {series([*names[:most], *more])}")


def _version(upstream: Upstream) -> str:
    commits = "+".join(commit[:10] for commit in (upstream.commit, upstream.plugin_commit) if commit)
    return f"{upstream.rev} ({commits})" if upstream.rev and commits else commits or upstream.folder or ""
