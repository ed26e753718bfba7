"""Whole files that hookshift generates, and the user's files that make way for them."""

from __future__ import annotations

import os

from ..canonical.errors import HookshiftError
from ..providers.registration import STARTER, OwnedFile
from ..providers.registry import agents
from .draft import Content, Draft, Step
from .layout import FOLDER
from .ledger import Ledger


def is_generated(file: str, content: Content) -> bool:
    """Whatever a ledger says, no other file is ever overwritten or removed as ours."""
    return file.startswith(FOLDER + "/") or STARTER.encode() in content.data[:4096]


def is_displacing(draft: Draft, ledger: Ledger, wish: OwnedFile) -> bool:
    """Whether a file of the user's is in this slot, or has made way already."""
    if not wish.aside:
        return False
    present = draft.get(wish.file)
    if present and not is_generated(wish.file, present):
        return True
    # Without a ledger, a file beside our own launcher is still the displaced one.
    return (wish.file in ledger.asides or bool(present)) and draft.get(wish.aside) is not None


def write(draft: Draft, ledger: Ledger, wish: OwnedFile, step: Step) -> None:
    if wish.aside and is_displacing(draft, ledger, wish):
        move_aside(draft, ledger, wish.file, wish.aside)
    present = draft.get(wish.file)
    new = Content(wish.text.encode(errors="backslashreplace"), 0o755 if wish.executable else None)
    if present and present.hash not in (new.hash, *ledger.files.get(wish.file, ())):
        draft.refuse_unless_forced(wish.file, wish.text, present.text)
    ledger.files[wish.file] = [new.hash]
    if present and present.mode is not None:
        if not wish.executable and present.hash == new.hash:
            return
        lacks_mode = wish.executable and os.name != "nt" and not present.mode & 0o100
        new = Content(new.data, new.mode if lacks_mode else present.mode)
    draft.put(wish.file, new, step)


def remove(draft: Draft, ledger: Ledger, file: str) -> None:
    hashes, present = ledger.files.pop(file), draft.get(file)
    if present and is_generated(file, present):
        if present.hash not in hashes:
            draft.refuse_unless_forced(file, "", present.text)
        draft.put(file, None, Step.CLEAN if file.startswith(FOLDER + "/") else Step.RETIRE)


def move_aside(draft: Draft, ledger: Ledger, slot: str, aside: str) -> None:
    present = draft.get(slot)
    ledger.asides[slot] = aside
    if present is None or is_generated(slot, present):
        return
    if draft.get(aside) not in (None, present):
        shown = draft.project.shown
        raise HookshiftError(f"has to make way, but {shown(aside)} exists too; rename one of them", shown(slot))
    draft.put(aside, present, Step.ASIDE)
    draft.put(slot, None, Step.RETIRE)


def move_back(draft: Draft, ledger: Ledger, slot: str) -> None:
    aside = ledger.asides.pop(slot)
    original = draft.get(aside) if any(each.aside(slot) == aside for each in agents()) else None
    if original and draft.get(slot) in (None, original):
        draft.check_reach(aside)
        draft.put(slot, original, Step.REGISTER)
        draft.put(aside, None, Step.CLEAN)
