"""Whole files that hookshift generates, and the user's files that make way for them."""

from __future__ import annotations

import os

from ...bridge.text.values import parsed
from ...canonical.errors import HookshiftError
from ...formats.json_layout import laid_out
from ...providers.base.layout import FOLDER
from ...providers.base.registration import STARTER, OwnedFile
from ...providers.catalogue import agents
from .ledger import Ledger
from .pending import Content, PendingChanges, Step


def is_generated(file: str, content: Content) -> bool:
    """Whatever a ledger says, no other file is ever overwritten or removed as ours."""
    return file.startswith(FOLDER + "/") or STARTER.encode() in content.data[:4096]


def hashes_of(file: str, content: Content | None) -> set[str]:
    """The content's hash, and for JSON also the one that it had before any formatter laid it out anew."""
    if content is None:
        return set()
    value = parsed(content.text) if file.endswith(".json") else None
    if not isinstance(value, dict):
        return {content.hash}
    try:
        return {content.hash, Content(laid_out(value).encode()).hash}
    except RecursionError:
        return {content.hash}


def is_displacing(pending: PendingChanges, ledger: Ledger, registration: OwnedFile) -> bool:
    """Whether a file of the user's is in this slot, or has made way already."""
    if not registration.aside:
        return False
    present = pending.get(registration.file)
    if present and not is_generated(registration.file, present):
        return True
    # Without a ledger, a file beside our own launcher is still the displaced one.
    return (registration.file in ledger.asides or bool(present)) and pending.get(registration.aside) is not None


def write(pending: PendingChanges, ledger: Ledger, registration: OwnedFile, step: Step) -> None:
    if registration.aside and is_displacing(pending, ledger, registration):
        move_aside(pending, ledger, registration.file, registration.aside)
    present = pending.get(registration.file)
    new = Content(registration.text.encode(errors="backslashreplace"), 0o755 if registration.executable else None)
    hashes = hashes_of(registration.file, present)
    if present and hashes.isdisjoint((new.hash, *ledger.files.get(registration.file, ()))):
        pending.refuse_unless_forced(registration.file, registration.text, present.text)
    ledger.files[registration.file] = [new.hash]
    if present and present.mode is not None:
        if not registration.executable and new.hash in hashes:
            return
        lacks_mode = registration.executable and os.name != "nt" and not present.is_executable
        new = Content(new.data, new.mode if lacks_mode else present.mode)
    pending.put(registration.file, new, step)


def remove(pending: PendingChanges, ledger: Ledger, file: str) -> None:
    hashes, present = ledger.files.pop(file), pending.get(file)
    if present and is_generated(file, present):
        if hashes_of(file, present).isdisjoint(hashes):
            pending.refuse_unless_forced(file, "", present.text)
        pending.put(file, None, Step.CLEAN if file.startswith(FOLDER + "/") else Step.RETIRE)


def move_aside(pending: PendingChanges, ledger: Ledger, slot: str, aside: str) -> None:
    present = pending.get(slot)
    ledger.asides[slot] = aside
    if present is None or is_generated(slot, present):
        return
    if pending.get(aside) not in (None, present):
        shown = pending.project.shown
        raise HookshiftError(f"has to make way, but {shown(aside)} exists too; rename one of them", shown(slot))
    pending.put(aside, present, Step.ASIDE)
    pending.put(slot, None, Step.RETIRE)


def move_back(pending: PendingChanges, ledger: Ledger, slot: str) -> None:
    aside = ledger.asides.pop(slot)
    original = pending.get(aside) if any(each.aside(slot) == aside for each in agents()) else None
    if original and pending.get(slot) in (None, original):
        pending.check_reach(aside)
        pending.put(slot, original, Step.REGISTER)
        pending.put(aside, None, Step.CLEAN)
