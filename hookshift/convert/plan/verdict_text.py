"""The verdict in words. NOTES.md and every report open with it."""

from __future__ import annotations

from ...canonical.note import Note
from ...formats.text import counted, series
from ...providers.registry import provider
from ..assess.standing import Verdict

TALLY_HEADS = ("same", "differently", "not at all")
_MOST_NAMES, _MOST_LETTERS = 3, 70


def about_guards(verdict: Verdict, *, is_forecast: bool = False) -> str:
    sentences = []
    for guards, what in ((verdict.lost, "lost"), (verdict.weakened, "weakened")):
        if guards:
            verb = "would be" if is_forecast else "is" if len(guards) == 1 else "are"
            agents = agents_of([note for notes in guards.values() for note in notes])
            where = f" in {agents}" if agents else ""
            sentences.append(f"{counted(len(guards), 'guard')} {verb} {what}{where}.")
    return " ".join(sentences) or f"No guard {'would be' if is_forecast else 'is'} lost."


def agents_of(notes: list[Note]) -> str:
    """Their names, or how many they are. Empty for notes that hold in every agent."""
    titles = list(dict.fromkeys(provider(note.target).title for note in notes if note.target))
    return series(titles) if len(titles) <= _MOST_NAMES else counted(len(titles), "agent")


def hooks_of(notes: list[Note]) -> str:
    names = list(dict.fromkeys(note.hook for note in notes if note.hook))
    is_short = len(names) <= _MOST_NAMES and len(series(names)) <= _MOST_LETTERS
    return series(names) if is_short else counted(len(names), "hook")


def hooks_and_agents_of(notes: list[Note]) -> str:
    return " in ".join(filter(None, (hooks_of(notes), agents_of(notes))))


def guard_with_agents(name: str, notes: list[Note]) -> str:
    agents = agents_of(notes)
    return f"{name} in {agents}" if agents else name
