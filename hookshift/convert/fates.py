"""What becomes of each effect in a target. It asks the bridge's own rules, so the notes cannot differ from them."""

from __future__ import annotations

from typing import NamedTuple

from ..bridge.fit import fit
from ..canonical import event as ev
from ..canonical.capability import Caveat
from ..canonical.decision import ALLOW, ASK, CONTEXT, CONTINUE, DENY, REPLACE, REWRITE, STOP, Decision
from ..canonical.event import Event
from ..canonical.note import APPROXIMATED, NOT_PORTABLE, SEVERITY, TRANSLATED
from ..providers.provider import Provider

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
}
_OBJECTS = {ev.BEFORE_PROMPT: "prompt", ev.BEFORE_MODEL: "model's request", ev.BEFORE_COMPACT: "compaction"}


class Fate(NamedTuple):
    status: str
    text: str  # continues "It ..."
    becomes: str | None = None  # the effect that the agent is sent
    remedy: str | None = None


def does(effect: str, event: str) -> str:
    return _DOES[effect].format(_OBJECTS.get(event, "call"))


def fate(target: Provider, event: Event, effect: str) -> Fate:
    """`event` names a canonical event, and the target's native event that reports it."""
    sample = _SAMPLES[effect]
    # A rewrite counts in a permission request only beside an allow.
    sample = sample.but(verdict=ALLOW) if (event.name, effect) == (ev.PERMISSION, REWRITE) else sample
    sent = fit(target.wire, event, sample).effects()
    becomes = next((each for each in (effect, DENY, STOP, CONTEXT) if each in sent), None)
    if becomes is None:
        return Fate(NOT_PORTABLE, f"no longer {does(effect, event.name)}: {target.title} has no such answer here")
    if becomes != effect:
        text = f"no longer {does(effect, event.name)}, which {target.title} cannot do dependably"
        return Fate(APPROXIMATED, f"{text}; it {does(becomes, event.name)} instead", becomes)
    if found := caveats(target, [event.name], effect):
        text = f"{does(effect, event.name)}, but in {target.title} {'; '.join(each.text for each in found)}"
        return Fate(APPROXIMATED, text, effect, found[0].remedy or None)
    return Fate(TRANSLATED, does(effect, event.name), effect)


def caveats(target: Provider, events: list[str], effect: str) -> list[Caveat]:
    return [each for each in target.capabilities.caveats if each.effect == effect and set(events) & set(each.events)]


def worst(fates: list[Fate]) -> Fate:
    return max(fates, key=lambda each: SEVERITY.index(each.status))
