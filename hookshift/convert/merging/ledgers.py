"""One ledger from those of two branches, so that nothing that either installed or set aside is forgotten."""

from __future__ import annotations

from typing import Any

from ...canonical.errors import HookshiftError
from ...formats import conflicts
from ...formats.conflicts import Sides
from ...providers.base.layout import FOLDER, LEDGER, MANIFEST
from ...providers.base.project import Project
from ..edit import owned_files
from ..edit.ledger import Ledger, Record
from ..edit.pending import on_disk
from .history import History, with_plain_line_ends


def of_unfinished_merge(project: Project, history: History) -> Ledger | None:
    """None unless both branches have changed the ledger, and hookshift has not run since they were merged."""
    text = with_plain_line_ends(project.text(LEDGER) or "")
    known = history.sides(LEDGER)
    if known and not _is_of_this_merge(history, known, text):
        known = None
    if conflicts.first_line(text):
        joined = _joined(known) or _joined(conflicts.sides_of(text))
        if joined is None:
            cause = "holds a merge conflict whose sides cannot be read; delete it, and run hookshift sync --force"
            raise HookshiftError(cause, project.shown(LEDGER))
        return joined
    joined = _joined(known)
    if not (known and joined and project.matching(f"{FOLDER}/id-*")):
        return None
    present = Ledger.load(project)
    if text not in ("", known.ours, known.theirs) and _fits_its_files(project, present):
        return None
    manifest = project.text(MANIFEST) or ""
    joined.adopted = [record for record in joined.adopted if _is_still_listed(record, manifest)]
    both = joined.joined(present)
    both.packs, both.installed = joined.packs | present.packs, present.installed
    return both


def _is_still_listed(adopted: Record, manifest: str) -> bool:
    """Whoever resolved the merge may have dropped one branch's hooks. The manifest may still hold markers."""
    return any(sign in manifest for sign in adopted["hashes"] or [adopted["file"]])


def _is_of_this_merge(history: History, sides: Sides, text: str) -> bool:
    if not (sides.ours and sides.theirs) or len({sides.ours, sides.theirs, sides.base}) < 3:
        return False
    result = history.branches and history.branches.result
    return not result or history.is_unmerged(LEDGER) or (history.text(result, LEDGER) or "") == text


def _fits_its_files(project: Project, ledger: Ledger) -> bool:
    found = {file: owned_files.hashes_of(file, on_disk(project.path(file))) for file in ledger.files}
    return all(not hashes.isdisjoint(ledger.files[file]) for file, hashes in found.items())


def _joined(sides: Sides | None) -> Ledger | None:
    if sides is None:
        return None
    try:
        ours, theirs, base = (Ledger.parse(text, LEDGER) if text else Ledger() for text in sides)
    except HookshiftError:
        return None
    joined = ours.joined(theirs)
    joined.id = ours.id or theirs.id  # the entries that this user's agents have trusted name it
    joined.packs = _latest(base.packs, ours.packs, theirs.packs, theirs.packs | ours.packs)
    joined.copies = _latest(base.copies, ours.copies, theirs.copies, joined.copies)
    return joined


def _latest(
    base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any], either: dict[str, Any]
) -> dict[str, Any]:
    """Where one branch alone has changed a pack, the other's record of it is out of date."""
    latest = dict(either)
    for key in either:
        for changed, unchanged in ((ours, theirs), (theirs, ours)):
            if unchanged.get(key) == base.get(key):
                latest[key] = changed.get(key)
    return {key: value for key, value in latest.items() if value is not None}


def narrow(project: Project, ledger: Ledger) -> None:
    """Where a joined ledger has a record from each branch for one copied file or container, keeps only one."""
    for file, hashes in list(ledger.copies.items()):
        present = on_disk(project.path(file))
        if present and present.hash in hashes:
            ledger.copies[file] = [present.hash]
    for file, containers in ledger.containers.items():
        ledger.containers[file] = list({tuple(each["at"]): each for each in containers}.values())
