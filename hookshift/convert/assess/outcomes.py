"""What becomes of each effect in a target. It asks the bridge's own rules, so the notes cannot differ from them."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ...bridge.fit import fit
from ...bridge.wire.base import Wire
from ...canonical import event as ev
from ...canonical.capability import Caveat
from ...canonical.decision import ALLOW, ASK, CONTEXT, CONTINUE, DENY, REPLACE, REWRITE, STOP, Decision
from ...canonical.event import Event
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, SEVERITY, TRANSLATED
from ...providers.base.provider import Provider
from ...providers.catalogue import is_agent
from ...providers.registry import provider
from ..place.placement import Placement
from .features import MESSAGE, Use

_SAMPLES = {
    **{verdict: Decision(verdict, reason="why") for verdict in (DENY, ASK)},
    ALLOW: Decision(ALLOW),
    CONTEXT: Decision(context="text"),
    REWRITE: Decision(rewrite={}),
    REPLACE: Decision(result="text"),
    STOP: Decision(stop=True, reason="why"),
    CONTINUE: Decision(follow_up="text"),
}
_DOES = {
    DENY: "refuses the {}",
    ASK: "asks the user",
    ALLOW: "skips the approval prompt",
    CONTEXT: "gives the model its text",
    REWRITE: "rewrites the {}",
    REPLACE: "replaces the result",
    STOP: "ends the run",
    CONTINUE: "keeps the agent going",
    MESSAGE: "shows the user a message",
}
_REMEDIES = {
    ASK: "Where refusing is too strict, let the hook pass and use the agent's own approval settings.",
    ALLOW: "Allow those calls in the agent's own permission settings.",
    CONTEXT: "Put fixed text in the agent's instructions file.",
    REWRITE: "Refuse with a reason that says what to do instead.",
    REPLACE: "To keep a result from the model, refuse the call before it runs.",
    CONTINUE: "Run the check in CI or a git hook.",
    ev.PERMISSION: f"Move the check to a {ev.BEFORE_TOOL} hook.",
    ev.SESSION_END: f"If it can run after every turn, move it to {ev.AGENT_STOP}.",
    ev.NOTIFICATION: f"To hear when a turn ends, move it to {ev.AGENT_STOP}.",
}
_OBJECTS = {ev.BEFORE_PROMPT: "prompt", ev.BEFORE_MODEL: "model's request", ev.BEFORE_COMPACT: "compaction"}


class EffectOutcome(NamedTuple):
    status: str
    text: str  # continues "It ..."
    becomes: str | None = None  # the effect that the agent is sent
    remedy: str | None = None


def lead(use: Use) -> str:
    """How a sentence on this answer starts. Where the use is a guess, the note has said so first."""
    return "It" if use.certain else "If so, it"


def does(effect: str, event: str) -> str:
    if (effect, event) == (REPLACE, ev.AFTER_MODEL):
        return "replaces the model's reply"
    return _DOES[effect].format(_OBJECTS.get(event, "call"))


def outcome_of(placement: Placement, effect: str, surface: str = "") -> EffectOutcome:
    """The worst that becomes of it on any of the target's events. `surface` narrows that to one of its surfaces."""
    events = placement.events()
    return worst([_outcome_on(placement, event, effect, surface) for event in events if event.name == events[0].name])


def _outcome_on(placement: Placement, event: Event, effect: str, surface: str) -> EffectOutcome:
    target, doing = placement.target, does(effect, event.name)
    if effect == MESSAGE:
        if not target.wire.shows_messages:
            return EffectOutcome(NOT_PORTABLE, f"no longer {doing}: {target.title} has no answer for that")
        if not target.wire.shows_message_on(event):
            return EffectOutcome(NOT_PORTABLE, f"no longer {doing}: {target.title} shows none on this event")
        return EffectOutcome(TRANSLATED, doing, effect)
    becomes = _sent_as(target.wire, event.name, event.native, effect)
    if becomes is None:
        text = f"no longer {doing}: {target.title} has no such answer on this event"
        return EffectOutcome(NOT_PORTABLE, text, None, _effect_remedy(target, event.name, effect))
    if becomes != effect:
        instead = "gives the model its reason" if (effect, becomes) == (STOP, CONTEXT) else does(becomes, event.name)
        text = f"no longer {doing}, which {target.title} cannot do dependably; it {instead} instead"
        return EffectOutcome(APPROXIMATED, text, becomes, _effect_remedy(target, event.name, effect))
    if found := caveats_for(placement, effect, surface):
        limits = "; ".join(each.text for each in found)
        text = f"{doing}, but {limits}"
        return EffectOutcome(status_under(found, surface), text, effect, found[0].remedy or None)
    return EffectOutcome(TRANSLATED, doing, effect)


@cache
def _sent_as(wire: Wire, event: str, native: str, effect: str) -> str | None:
    """The effect that the bridge sends the agent for this one, if any."""
    sample = _SAMPLES[effect]
    if (event, effect) == (ev.PERMISSION, REWRITE):
        sample = sample.but(verdict=ALLOW)  # a rewrite counts in a permission request only beside an allow
    sent = fit(wire, Event(event, native=native), sample).effects()
    return next((each for each in (effect, DENY, STOP, CONTEXT) if each in sent), None)


def caveats(target: Provider, events: list[str], effect: str) -> list[Caveat]:
    return [each for each in target.capabilities.caveats if each.effect == effect and set(events) & set(each.events)]


def caveats_for(placement: Placement, effect: str, surface: str = "") -> list[Caveat]:
    """Those that concern this hook, and that it did not already live with in its own agent."""
    events, kinds = [event.name for event in placement.events()], set(placement.matched.kinds)
    familiar = () if surface else provider(placement.hook.agent).capabilities.caveats
    return [
        each
        for each in caveats(placement.target, events, effect)
        if (not surface or not each.surfaces or surface in each.surfaces)
        and (not each.kinds or kinds & set(each.kinds))
        and each.unless_on not in placement.on
        and each not in familiar
    ]


def status_under(found: list[Caveat], surface: str) -> str:
    """What is absent on one surface still works on another, so only that surface's own status is not portable."""
    if surface and any(each.absent for each in found):
        return NOT_PORTABLE
    return APPROXIMATED if found else TRANSLATED


def event_remedy(target: Provider, event: str) -> str | None:
    return _by_partner(target, event, None) or _REMEDIES.get(event)


def _effect_remedy(target: Provider, event: str, effect: str) -> str | None:
    return _by_partner(target, event, effect) or _REMEDIES.get(effect)


def _by_partner(target: Provider, event: str, effect: str | None) -> str | None:
    """Where the same agent's other hook mechanism can do it."""
    events = provider(target.partner).wire.events.values() if target.partner and is_agent(target.partner) else ()
    can = any(on.entry and event in (*on.names, *on.also) and effect in (None, *on.can) for on in events)
    return f"Also convert --to {target.partner}." if can else None


def worst(outcomes: list[EffectOutcome]) -> EffectOutcome:
    return max(outcomes, key=lambda each: SEVERITY.index(each.status))
