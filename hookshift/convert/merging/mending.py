"""Reads a project that a merge has left behind as if its conflicts were resolved. A plan then writes it that way."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...canonical.note import ACTION, Note
from ...formats import conflicts
from ...formats.conflicts import Sides
from ...formats.text import counted
from ...providers.base.layout import LEDGER, MANIFEST
from ...providers.base.project import Project
from ..edit import owned_files
from ..edit.attributes import ATTRIBUTES, holds_our_block
from ..edit.ledger import Ledger
from ..edit.pending import Content, PendingChanges, Step
from ..manifest.model import text_hash
from . import ledgers, manifests, settings
from .history import History
from .mixtures import Mixtures, is_mixture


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
    in_ledger = [LEDGER] if conflicts.first_line(project.text(LEDGER) or "") else []
    if project.text(MANIFEST) is None and not in_ledger:
        return Mended(project, Ledger.load(project), [])
    history = History(project)
    joined = ledgers.of_unfinished_merge(project, history)
    mender = _Mender(pending, history, joined or Ledger.load(project), is_merge=joined is not None)
    mender.mend_manifest()
    for file in mender.ledger.files:
        mender.mend_generated(file)
    for file in dict.fromkeys([*mender.ledger.entries, *mender.ledger.blocks]):
        mender.mend_settings(file)
    if holds_our_block(project):
        mender.mend_settings(ATTRIBUTES)
    if joined:
        ledgers.narrow(project, joined)
    return Mended(replace(project, texts=mender.texts), mender.ledger, [*mender.texts, *in_ledger])


def _lenient_text(project: Project, file: str) -> str:
    path = project.path(file)
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


class _Mender:
    def __init__(self, pending: PendingChanges, history: History, ledger: Ledger, is_merge: bool) -> None:
        self.pending, self.project = pending, pending.project
        self.history, self.ledger, self.is_merge = history, ledger, is_merge
        self.mixtures = Mixtures(history, ledger)
        self.texts: dict[str, str] = {}

    def mend_manifest(self) -> None:
        text = found = self.project.text(MANIFEST) or ""
        if sides := self._sides(MANIFEST, text):
            text = manifests.resolved(sides, text, self.project.shown(MANIFEST))
            self._put(MANIFEST, text, Step.MANIFEST)
        known = self.history.sides(MANIFEST) if self.is_merge else None
        originals = [known.ours, known.theirs] if known else []
        were_unedited = all(text_hash(each) in self.ledger.manifest for each in originals)
        if known and were_unedited and is_mixture(found, originals):
            self.ledger.manifest.append(text_hash(text))

    def mend_generated(self, file: str) -> None:
        present = self.pending.get(file)
        sides = present and conflicts.sides_of(present.text)
        if present and sides:
            if not all(owned_files.is_generated(file, Content(text.encode())) for text in (sides.ours, sides.theirs)):
                cause = (
                    "is your own hook on one branch and a launcher on the other. Keep the hook, and run hookshift sync."
                )
                raise HookshiftError(cause, self.project.shown(file), conflicts.first_line(present.text))
            known = self.history.sides(file)
            self.texts[file] = known.ours if known else sides.ours  # the routes say how long each entry waits
        if present and (sides or self.is_merge):
            self.mixtures.accept_file(file, present)

    def mend_settings(self, file: str) -> None:
        text = self.project.text(file) if conflicts.first_line(_lenient_text(self.project, file)) else None
        sides = self._sides(file, text) if text else None
        if not (sides or self.is_merge):
            return
        for each in [sides.ours, sides.theirs] if sides else [_lenient_text(self.project, file)]:
            if file in self.ledger.entries:
                self.mixtures.accept_entries(file, each)
            elif file in self.ledger.blocks:
                self.mixtures.accept_block(file, each)
        if not (text and sides):
            return
        resolved = settings.resolved(self.project, self.ledger, file, sides, self.pending.force)
        if resolved is None:
            cause = "holds a merge conflict in more than hookshift's entries, so nothing was changed"
            detail = "Resolve it, keeping either side of hookshift's entries, and then run hookshift sync."
            raise HookshiftError(cause, self.project.shown(file), conflicts.first_line(text), detail=detail)
        self._put(file, resolved, Step.REGISTER)

    def _sides(self, file: str, text: str) -> Sides | None:
        """They are read from the file's markers, so that an edit made since the merge is in both."""
        sides = conflicts.sides_of(text)
        if sides is None:
            conflicts.refuse(text, self.project.shown(file))
            return None
        known = self.history.sides(file) if sides.base is None else None
        if known is None or known.base is None or not _came_from(sides, known):
            return sides
        return sides._replace(base=known.base.replace("\n", "\r\n") if "\r\n" in text else known.base)

    def _put(self, file: str, text: str, step: Step) -> None:
        self.texts[file] = text
        self.pending.put_text(file, text, step)


def _came_from(sides: Sides, known: Sides) -> bool:
    """Markers that were committed may be older, or newer, than the merge that git remembers."""
    ours, theirs = set(sides.ours.splitlines()), set(sides.theirs.splitlines())
    has_own_markers = conflicts.first_line(known.ours) or conflicts.first_line(known.theirs)
    differences = ((ours - theirs, known.ours), (theirs - ours, known.theirs))
    return not has_own_markers and all(lines <= set(text.splitlines()) for lines, text in differences)
