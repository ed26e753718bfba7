"""How each hook fares in each target, in one word, as its notes tell it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note

HELD, WEAKENED, GUARD_LOST = "held", "weakened", "guard-lost"
STANDINGS = (HELD, TRANSLATED, APPROXIMATED, NOT_PORTABLE, WEAKENED, GUARD_LOST)  # from best to worst
_SWITCHED_OFF = ("hooks-off", "file-dropped")


class Tally(NamedTuple):
    """How many hooks work in one target as they did, differently, or not at all."""

    same: int
    differently: int
    not_at_all: int


class Verdict(NamedTuple):
    standings: dict[str, dict[str, str]]  # by target, then by hook
    notes: list[Note]

    @property
    def hook_count(self) -> int:
        return len({hook for by_hook in self.standings.values() for hook in by_hook})

    @property
    def lost(self) -> dict[str, list[Note]]:
        """By guard. Where a whole file or plugin is lost, its name stands for the guards in it."""
        return _by_guard([note for note in self.notes if note.guard_lost])

    @property
    def weakened(self) -> dict[str, list[Note]]:
        weakening = [note for note in self.notes if note.weakens_guard]
        return _by_guard([note for note in weakening if self._standing(note) == WEAKENED])

    def tally(self, target: str) -> Tally:
        standings = list(self.standings[target].values())
        same = standings.count(TRANSLATED) + standings.count(HELD)
        differently = standings.count(APPROXIMATED) + standings.count(WEAKENED)
        return Tally(same, differently, len(standings) - same - differently)

    def _standing(self, note: Note) -> str | None:
        return self.standings.get(note.target or "", {}).get(note.hook or "")


def verdict_of(routed: Mapping[str, Sequence[str]], notes: list[Note]) -> Verdict:
    """`routed` has the names of each target's hooks."""
    about: dict[tuple[str | None, str | None], list[Note]] = {}
    for note in notes:
        about.setdefault((note.target, note.hook), []).append(note)
    standings: dict[str, dict[str, str]] = {}
    for target, hooks in routed.items():
        if any(note.code in _SWITCHED_OFF for note in about.get((target, None), [])):
            standings[target] = dict.fromkeys(hooks, NOT_PORTABLE)
            continue
        standings[target] = {
            hook: _standing(about.get((target, hook), []) + about.get((None, hook), [])) for hook in hooks
        }
    return Verdict(standings, notes)


def is_difference(note: Note) -> bool:
    """Any unread program may read any payload field, which is not held against it."""
    return note.status in (APPROXIMATED, NOT_PORTABLE) and not (note.code == "payload-field" and note.is_guess)


def _standing(notes: list[Note]) -> str:
    if any(note.code == "held" and note.status == TRANSLATED for note in notes):
        return HELD
    if any(note.guard_lost for note in notes):
        return GUARD_LOST
    if any(note.defeats_hook or (note.code == "disabled" and note.target) for note in notes):
        return NOT_PORTABLE
    if any(note.weakens_guard for note in notes):
        return WEAKENED
    return APPROXIMATED if any(map(is_difference, notes)) else TRANSLATED


def _by_guard(notes: list[Note]) -> dict[str, list[Note]]:
    guards: dict[str, list[Note]] = {}
    for note in notes:
        guards.setdefault(note.hook or note.field or note.code, []).append(note)
    return guards
