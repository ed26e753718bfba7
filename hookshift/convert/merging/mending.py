"""Reads a project that a merge has left behind as if its conflicts were resolved. A plan then writes it that way."""

from __future__ import annotations

from typing import NamedTuple

from ...canonical.note import ACTION, Note
from ...formats import conflicts
from ...formats.text import counted
from ...providers.base.project import Project
from ..edit.layout import LEDGER, MANIFEST
from ..edit.ledger import Ledger
from ..edit.pending import PendingChanges


class Mended(NamedTuple):
    project: Project  # shows each file without its markers
    ledger: Ledger
    conflicted: list[str]

    def notes(self) -> list[Note]:
        if not self.conflicted:
            return []
        message = f"This resolves the merge conflicts in {counted(len(self.conflicted), 'file')}."
        check = f"Look over {self.project.shown(MANIFEST)}, then" if MANIFEST in self.conflicted else "Now"
        return [Note("merge-conflict", ACTION, message, remedy=f"{check} git add the files that have changed.")]


def mended(pending: PendingChanges) -> Mended:
    """The manifest and the settings go to `pending`. Generated files are left for the plan to replace."""
    project = pending.project
    if project.text(MANIFEST) is None and not conflicts.first_line(project.text(LEDGER) or ""):
        return Mended(project, Ledger.load(project), [])
    from .mender import resolved  # a first conversion needs none of it

    return Mended(*resolved(pending))
