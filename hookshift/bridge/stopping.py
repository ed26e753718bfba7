"""Ends a run where the agent has no answer for that on the event: all that follows in the turn is refused."""

from __future__ import annotations

from ..canonical import event as ev
from ..canonical.decision import DENY, STOP, Decision, lines
from .session_store import SessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .wire.base import Wire

_TURN, _FIRST_PROMPT = "stopped-turn", "stopped-start"  # each holds the reason
_WITHIN_A_TURN = (*ev.TOOL_EVENTS, ev.BEFORE_MODEL, ev.AFTER_MODEL, ev.BEFORE_COMPACT, ev.AFTER_COMPACT)
_TURN_ENDS = (ev.AGENT_STOP, ev.AGENT_CANCEL, ev.SESSION_END)
_TO_THE_MODEL = "A hook has stopped this run, so every tool call is refused until the user's next prompt."


def must_be_kept(target: Wire, event: Event) -> bool:
    """Whether a stop on this event needs the events after it."""
    return event.name in (*_WITHIN_A_TURN, ev.SESSION_START) and STOP not in target.effects(event)


def upheld(target: Wire, event: Event, decision: Decision, base: str) -> Decision:
    """The decision, under a stop from earlier in the turn. A stop of its own is kept for what follows."""
    if not event.session or event.extra_firing:
        return decision
    store = SessionStore(base, event.session)
    if event.name in _TURN_ENDS:
        was_stopped = _lifted(store, _TURN) + _lifted(store, _FIRST_PROMPT)
        return decision.but(follow_up="") if was_stopped else decision
    is_start = event.name == ev.SESSION_START and event.cause != "compact"
    if event.name == ev.BEFORE_PROMPT or is_start:
        store.take(_TURN)
    if event.name == ev.BEFORE_PROMPT and (reason := _lifted(store, _FIRST_PROMPT)):
        return decision.but(verdict=DENY, stop=True, reason=reason)
    if event.name in _WITHIN_A_TURN and (reason := store.read(_TURN) or store.read(_FIRST_PROMPT)):
        verdict = DENY if event.name in ev.GUARD_EVENTS else decision.verdict
        return decision.but(verdict=verdict, stop=True, reason=lines(reason, _TO_THE_MODEL), hook="")
    if decision.stop and must_be_kept(target, event):
        reason = decision.reason or f"Stopped by the hook {decision.hook}."
        try:
            store.write(_FIRST_PROMPT if is_start else _TURN, reason)
        except OSError as error:
            return decision.but(failure=lines(decision.failure, f"hookshift cannot keep the run stopped: {error}"))
    return decision


def _lifted(store: SessionStore, name: str) -> str:
    """Ends a stop and returns its reason. One whose file cannot be removed still counts."""
    return store.take(name) or store.read(name)
