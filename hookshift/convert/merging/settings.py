"""Resolves a conflict in a file that is the user's, as far as hookshift's own entries have caused it."""

from __future__ import annotations

import copy

from ...canonical.errors import HookshiftError
from ...formats import marked_block
from ...formats.conflicts import Sides
from ...providers.base.project import Project
from ..edit import json_entries
from ..edit.ledger import Ledger
from ..edit.pending import PendingChanges, Step
from .history import merged_by_git


def resolved(project: Project, ledger: Ledger, file: str, sides: Sides, force: bool) -> str | None:
    """None where the user's own edits conflict. Our entries may be out of date in it, or absent."""
    ours, theirs = (_users_part(project, ledger, file, text, force) for text in (sides.ours, sides.theirs))
    if ours is None or theirs is None:
        return None
    if ours == theirs:
        return sides.ours
    base = None if sides.base is None else _users_part(project, ledger, file, sides.base, force=True)
    merged = None if base is None else merged_by_git(base, ours, theirs)
    if merged is None or _users_part(project, ledger, file, merged, force=True) is None:
        return None
    if merged == ours:
        return sides.ours
    return sides.theirs if merged == theirs else merged


def _users_part(project: Project, ledger: Ledger, file: str, text: str, force: bool) -> str | None:
    """None for a text that cannot be read, or in which someone has edited an entry of ours."""
    if file not in ledger.entries:
        return marked_block.with_block(text, "")
    trial = PendingChanges(project, force)
    trial.put_text(file, text, Step.REGISTER)
    try:
        json_entries.reconcile(trial, copy.deepcopy(ledger), file, [])
    except HookshiftError:
        return None
    return trial.text(file) or ""
