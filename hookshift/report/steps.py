"""What the user has to do, with each step said once."""

from __future__ import annotations

from collections.abc import Hashable

from ..canonical.note import ACTION, Note, said
from ..convert.plan.verdict_text import hooks_and_agents_of
from .terminal import heading, item

TO_MIND = ("target-gap", "handler-field")  # with the status `action` these ask for care, and not for a step


def step_lines(notes: list[Note]) -> list[str]:
    groups: dict[Hashable, list[Note]] = {}
    for note in notes:
        if note.status == ACTION and note.code not in TO_MIND and not note.guard_lost:
            groups.setdefault(_same_step(note), []).append(note)
    if not groups:
        return []
    lines = ["", heading("To do")]
    for number, group in enumerate(groups.values(), 1):
        lines += item(_worded(group), f"{number}.")
    return lines


def _same_step(note: Note) -> Hashable:
    """One fault in many hooks is one step. A note that names no hook stands by itself."""
    return (note.code, note.field, note.remedy) if note.hook else (note.code, said(note))


def _worded(group: list[Note]) -> str:
    """Tells every fault of the first hooks, and only names the other hooks that need the same remedy."""
    first = group[0]
    alike = [note for note in group if said(note) == said(first)]
    told = {(note.hook, note.target) for note in alike}
    faults = dict.fromkeys(note.message for note in group if (note.hook, note.target) in told)
    text = " ".join(filter(None, (*faults, first.remedy)))
    if subject := hooks_and_agents_of(alike):
        text = f"{subject}: {text}"
    others = [note for note in group if (note.hook, note.target) not in told]
    if not others:
        return text
    return f"{text} Likewise {hooks_and_agents_of(others)}."
