"""Hooks that are installed for the user, and that are for one project alone."""

from __future__ import annotations

import os

from .process import working_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .handler import Route, Runner


def due_here(hooks: list[Route], runner: Runner, event: Event) -> list[Route]:
    """Each hook that is `within` a folder, and is due, gets that folder as its `root`."""
    places = [os.path.realpath(each) for each in (working_folder(), event.root, event.cwd)]
    due = []
    for hook in hooks:
        if "within" not in hook:
            due.append(hook)
            continue
        root = os.path.realpath(runner.locate(hook["within"]))
        if any(_lies_in(place, root) for place in places):
            due.append({**hook, "root": root})
    return due


def _lies_in(place: str, folder: str) -> bool:
    """Where case does not count, two spellings may be one folder."""
    while not _is_same(place, folder):
        if place == os.path.dirname(place):
            return False
        place = os.path.dirname(place)
    return True


def _is_same(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)
