"""Counts forced continuations, so that a stop hook can never keep an agent running for ever."""

from __future__ import annotations

from ..canonical.decision import Decision, lines
from . import state
from .wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dispatch import Dispatch
    from .handler import Route


def bounded(dispatch: Dispatch, hooks: list[Route]) -> Decision:
    event = dispatch.event
    if event.extra_firing:
        return Decision()
    if dispatch.target.loop_limit == 1:  # it reports no second stop, so a count would carry over into the next turn
        return dispatch.decide(hooks)
    key = ("rounds", dispatch.runner.base, event.session, event.subagent)
    rounds = state.counted(*key)
    event.rounds = rounds
    event.repeated = event.repeated or rounds > 0
    decision = dispatch.decide(hooks)
    if decision.follow_up and not decision.stop:
        limit = max(_limit(hook) for hook in hooks if hook["name"] in dispatch.continuing)
        if rounds < limit and state.count_up(*key):
            return decision
        why = f"after {limit} forced continuations" if rounds >= limit else "because it cannot count continuations"
        decision = decision.but(follow_up="", message=lines(decision.message, f"hookshift ended the turn {why}."))
    state.reset(*key)
    return decision


def _limit(hook: Route) -> int:
    return int(hook.get("loop_limit", wire_for(hook["speaks"]).loop_limit))
