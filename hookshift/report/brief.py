"""The opening that reports share: how the hooks fare in each agent, and which guards suffer."""

from __future__ import annotations

from collections.abc import Iterator

from ..canonical.note import Note, said
from ..convert.assess.standing import Verdict
from ..convert.plan.verdict_text import TALLY_HEADS, guard_with_agents
from ..providers.registry import provider
from .terminal import heading, labelled

_MOST_EXPLAINED = 3  # any more guards are only named


def tally_lines(verdict: Verdict) -> Iterator[str]:
    if not verdict.hook_count:
        return
    labels = {target: provider(target).label for target in verdict.standings}
    title = "Hooks that work"
    width = max(map(len, [title, *labels.values()]))
    yield heading(f"  {title.ljust(width)}  {'  '.join(TALLY_HEADS)}")
    for target, label in labels.items():
        counts = [str(count).rjust(len(head)) for count, head in zip(verdict.tally(target), TALLY_HEADS, strict=True)]
        yield f"  {label.ljust(width)}  {'  '.join(counts)}"


def guard_lines(verdict: Verdict) -> Iterator[str]:
    """Every lost or weakened guard is named, however many there are."""
    explains = len(verdict.lost) + len(verdict.weakened) <= _MOST_EXPLAINED
    for label, colour, guards in (("GUARD LOST", "red", verdict.lost), ("weakened", "red", verdict.weakened)):
        if explains:
            texts = [_explained(name, notes) for name, notes in guards.items()]
        else:
            texts = ["; ".join(guard_with_agents(name, notes) for name, notes in guards.items())] if guards else []
        for text in texts:
            yield from labelled(label, colour, text).splitlines()


def _explained(name: str, notes: list[Note]) -> str:
    more = " See -v for the other reasons." if len({note.field for note in notes}) > 1 else ""
    return f"{guard_with_agents(name, notes)}: {said(notes[0])}{more}"
