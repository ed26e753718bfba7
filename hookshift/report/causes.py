"""What differs, said once for each cause and not for each hook and agent."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ..canonical.note import ACTION, NOT_PORTABLE, Note, said
from ..convert.assess.standing import is_difference
from ..convert.plan.verdict_text import hooks_and_agents_of
from ..formats.text import counted
from ..providers.registry import provider
from .steps import TO_MIND
from .terminal import heading, item

_CAUSES = {
    "event": "Fires differently",
    "matcher": "Misses some of what it watched",
    "answer": "The answer `{field}` differs",
    "payload-field": "The payload's `{field}` differs or is missing",
    "handler-field": "The setting `{field}` differs",
    "handler-type": "No such type of handler",
    "dead-guard": "Dead in its own agent",
    "scoped": "Belongs to one skill or subagent",
    "protocol": "Differs without the bridge",
    "target-gap": "Known gaps of the agent",
    "displaced": "A hook's file was renamed, and keeps running",
    "variable": "The variable `{field}` differs",
    "working-folder": "Starts in another folder",
    "left-behind": "An enabled plugin is not carried",
    "moved-folder": "Takes its pack for the project",
    "plugin-feature": "A part of a plugin stays behind",
    "policy": "A rule of the policy differs",
}


def cause_lines(notes: list[Note], room: int) -> list[str]:
    """In whole sentences where those fit into `room` lines. Otherwise each cause is only named."""
    told = [note for note in notes if _is_told(note)]
    if not told:
        return []
    room = max(room - 2, 1)
    lines = [line for group in _grouped(told, _same_sentence) for line in item(_spelt_out(group))]
    if len(lines) > room:
        lines = _named(_grouped(told, _cause), room)
    return ["", heading("What differs"), *lines]


def _is_told(note: Note) -> bool:
    if note.guard_lost or note.weakens_guard:
        return False  # it stands on top
    return is_difference(note) or note.code == "displaced" or (note.status == ACTION and note.code in TO_MIND)


def _grouped(notes: list[Note], key: Callable[[Note], Hashable]) -> list[list[Note]]:
    """Those that stop a hook come first, then those that concern the most."""
    groups: dict[Hashable, list[Note]] = {}
    for note in notes:
        groups.setdefault(key(note), []).append(note)
    return sorted(groups.values(), key=lambda group: (not any(note.defeats_hook for note in group), -len(group)))


def _same_sentence(note: Note) -> Hashable:
    return note.field, _for_any_agent(note)


def _for_any_agent(note: Note) -> str:
    return said(note).replace(provider(note.target).title, "the agent") if note.target else said(note)


def _spelt_out(group: list[Note]) -> str:
    first = group[0]
    text = said(first) if len({note.target for note in group}) == 1 else _for_any_agent(first)
    subject = hooks_and_agents_of(group) + (f", {first.field}" if first.hook and first.field else "")
    return f"{subject}: {text[0].upper()}{text[1:]}" if subject else text


def _cause(note: Note) -> str:
    if note.code == "event" and note.status == NOT_PORTABLE:
        return "No such event"
    return _CAUSES.get(note.code, f"Noted as `{note.code}`").format(field=note.field)


def _named(groups: list[list[Note]], room: int) -> list[str]:
    lines: list[str] = []
    for position, group in enumerate(groups):
        more = item(": ".join(filter(None, (_cause(group[0]), hooks_and_agents_of(group)))))
        is_last = position == len(groups) - 1
        if len(lines) + len(more) + (0 if is_last else 1) > room:
            return [*lines, *item(f"{counted(len(groups) - position, 'more cause' if lines else 'cause')}; see -v")]
        lines += more
    return lines
