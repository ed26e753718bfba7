"""Keeps the texts that came too late for their event, or that it cannot carry, for the next event that can."""

from __future__ import annotations

from ..canonical import event as ev
from ..canonical.decision import CONTEXT, DENY, Decision, lines
from .session_store import SessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .wire.base import Wire

_TEXTS = ("context", "message", "failure")
_CARRIERS = (ev.BEFORE_PROMPT, ev.BEFORE_TOOL, *ev.RESULT_EVENTS, ev.BEFORE_MODEL)


def can_deliver(target: Wire, event: Event) -> bool:
    return event.name in _CARRIERS and CONTEXT in target.effects(event) and not event.extra_firing


def has_a_next_chance(event: str) -> bool:
    """A subagent's context must not go to its parent, and not every agent tells their events apart."""
    return event not in (ev.SESSION_END, ev.SUBAGENT_START, ev.SUBAGENT_STOP)


def exchanged(target: Wire, event: Event, decision: Decision, base: str) -> Decision:
    """The decision with the texts that were waiting. Context that this event cannot carry starts to wait."""
    if decision.verdict == DENY or decision.stop:
        return decision
    if can_deliver(target, event):
        store = SessionStore(base, event.session)
        shows_one_later = target.shows_messages and not target.shows_message_on(event)
        due = [field for field in _TEXTS if field != "message" or not shows_one_later]
        waiting = {field: store.take(_name(field, event)).strip() for field in due}
        return decision.but(**{field: lines(text, getattr(decision, field)) for field, text in waiting.items()})
    if CONTEXT not in target.effects(event):
        keep(event, Decision(context=decision.context), base)
    return decision


def keep(event: Event, decision: Decision, base: str) -> None:
    store = SessionStore(base, event.session)
    for field in _TEXTS:
        if (text := getattr(decision, field)) and event.session and has_a_next_chance(event.name):
            try:
                store.append(_name(field, event), text + "\n")
            except OSError:
                return  # a full disk must not cost the event its verdict


def _name(field: str, event: Event) -> str:
    return f"late-{field}-{event.subagent.encode(errors='replace').hex()[-100:]}"
