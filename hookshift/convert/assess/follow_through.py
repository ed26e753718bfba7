"""What the bridge has to do for a hook beyond passing its answer on, and what that makes of the hook's effects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...bridge.late_delivery import has_a_next_chance
from ...bridge.stopping import must_be_kept
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.decision import CONTEXT, DENY, STOP
from ...canonical.hook import Hook
from ...canonical.note import APPROXIMATED, TRANSLATED
from ...providers.registry import provider
from ..place.following import FollowThrough, barriers, carriers
from ..place.placement import Placement
from ..place.routes import bridge_seconds, max_wait
from . import features
from .features import MESSAGE, Traits
from .outcomes import EffectOutcome, caveats, does, outcome_of

_SHORT_WAIT = 10  # seconds, which a hook that sets no timeout may well need
_BEFORE_A_REQUEST = (ev.BEFORE_PROMPT, *ev.RESULT_EVENTS)


def follow_through(placement: Placement, traits: Traits) -> FollowThrough:
    """An answer that is only a guess gets no further entries, which would cost every tool call some time."""
    hook, target, uses = placement.hook, placement.target, traits.uses
    if not placement.is_bridged or hook.type not in ("command", "http", "plugin"):
        return FollowThrough()
    shown = {effect for use in uses if use.certain for effect in use.effects}
    if hook.background:
        has_texts = CONTEXT in shown or (MESSAGE in shown and target.wire.shows_messages)
        is_heard = has_texts and hook.type == "command" and provider(hook.agent).capabilities.late_context
        found = _next_chances(placement) if is_heard else ()
        return FollowThrough(cannot_refuse=True, finishes_late=bool(found), carriers=found)
    is_harmless = _cannot_refuse(hook, traits)
    outlasts = (hook.timeout or wire_for(hook.speaks).default_timeout) > bridge_seconds(wait_limit(placement))
    found = ()
    if CONTEXT in shown and outcome_of(placement, CONTEXT).becomes is None:
        found = _with_the_result(placement) or _next_chances(placement)
    defers_context = bool(found)
    if is_harmless and is_cut(placement) and any(CONTEXT in use.effects for use in uses):
        found += _next_chances(placement)
    keeps_stop = STOP in shown and hook.blocking and any(must_be_kept(target.wire, on) for on in placement.events())
    return FollowThrough(
        cannot_refuse=is_harmless,
        finishes_late=is_harmless and outlasts,
        defers_context=defers_context,
        keeps_stop=keeps_stop,
        carriers=found,
        barriers=barriers(target) if keeps_stop else (),
    )


def wait_limit(placement: Placement) -> float:
    return min(max_wait(placement.target, native) for native in placement.natives)


def is_cut(placement: Placement) -> bool:
    """Whether the target waits less long than the hook says that it needs, or may well need."""
    hook, limit = placement.hook, wait_limit(placement)
    return hook.timeout > limit if hook.timeout else limit < _SHORT_WAIT and hook.agent != placement.target.name


def _cannot_refuse(hook: Hook, traits: Traits) -> bool:
    """Whether its text and settings show that it never refuses or redacts anything."""
    is_failure_a_refusal = hook.on_timeout == "block" or hook.event in wire_for(hook.speaks).failure_denies
    may_refuse = traits.may_refuse_unseen or features.is_guard(hook, traits.uses)
    return not hook.blocking or not (is_failure_a_refusal or may_refuse)


def _with_the_result(placement: Placement) -> tuple[Placement, ...]:
    """The model reads what was said before a call only together with its result."""
    found = carriers(placement.target, *ev.RESULT_EVENTS) if placement.hook.event == ev.BEFORE_TOOL else ()
    return tuple(replace(each, matched=placement.matched) for each in found)


def _next_chances(placement: Placement) -> tuple[Placement, ...]:
    if not has_a_next_chance(placement.hook.event):
        return ()
    found = carriers(placement.target, *_BEFORE_A_REQUEST)
    if any(each.hook.event in ev.RESULT_EVENTS for each in found):
        return found
    return found + carriers(placement.target, ev.BEFORE_TOOL, ev.BEFORE_MODEL)


def outcome_with(following: FollowThrough, placement: Placement, effect: str, surface: str) -> EffectOutcome | None:
    """What becomes of an effect that the hook's own event does not carry. None where nothing makes up for that."""
    hook, target = placement.hook, placement.target
    if hook.background:
        is_delivered = following.finishes_late and (effect == CONTEXT or target.wire.shows_messages)
        return _delivered(following, placement, effect, _BEFORE_A_REQUEST) if is_delivered else None
    if effect == CONTEXT and following.defers_context:
        return _delivered(following, placement, effect, ev.RESULT_EVENTS if hook.event == ev.BEFORE_TOOL else ())
    if effect != STOP or outcome_of(placement, STOP, surface).becomes == STOP:
        return None
    if following.keeps_stop:
        instead = "refuses all that follows in the turn instead"
        if hook.event in ev.GUARD_EVENTS:
            instead = f"{does(DENY, hook.event)} instead, and all that follows in the turn"
        text = f"no longer ends the run, which {target.title} cannot do on this event; it {instead}"
        return EffectOutcome(APPROXIMATED, text, DENY)
    if hook.event == ev.AGENT_STOP:
        return EffectOutcome(TRANSLATED, "ends the run, which no other bridged hook then keeps going", STOP)
    if hook.event == ev.BEFORE_PROMPT and outcome_of(placement, DENY, surface).status == TRANSLATED:
        return EffectOutcome(TRANSLATED, "ends the run before it starts", STOP)
    return None


def _delivered(following: FollowThrough, placement: Placement, effect: str, needed: Sequence[str]) -> EffectOutcome:
    """With all the `needed` events, the text is in the very request in which its own agent would send it."""
    target, doing = placement.target, does(effect, placement.hook.event)
    carried = {each.hook.event for each in following.carriers}
    if needed and set(needed) <= carried and not caveats(target, list(needed), CONTEXT):
        return EffectOutcome(TRANSLATED, doing, effect)
    return EffectOutcome(APPROXIMATED, f"{doing}, but only at the next event on which {target.title} takes one", effect)
