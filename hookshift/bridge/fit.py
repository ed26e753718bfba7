"""Fits a decision to what the target can honour. It may get stricter on the way, never weaker."""

from __future__ import annotations

from ..canonical.decision import ALLOW, ASK, CONTEXT, DENY, PASS, REPLACE, REWRITE, STOP, Decision, lines
from ..canonical.event import BEFORE_MODEL, BEFORE_TOOL, GUARD_EVENTS, PERMISSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .wire.base import Wire


def fit(target: Wire, event: Event, decision: Decision) -> Decision:
    can = target.effects(event)
    fitted = decision.but()
    if event.name in GUARD_EVENTS:
        _strengthen(target, event, fitted, can)
    elif event.name == BEFORE_MODEL and (fitted.verdict == DENY or (fitted.rewrite is not None and REWRITE not in can)):
        fitted.stop = True
    if fitted.verdict == DENY or fitted.stop:
        by = f"the hook {fitted.hook}" if fitted.hook else "a hook"
        fitted.reason = fitted.reason.strip() or f"{'Refused' if fitted.verdict == DENY else 'Stopped'} by {by}."
        fitted.rewrite, fitted.follow_up = None, ""
    if fitted.result is not None and REPLACE not in can:
        fitted.context = lines(fitted.context, fitted.result)
    if fitted.stop and STOP not in can and fitted.verdict != DENY:
        fitted.context = lines(fitted.context, fitted.reason)
    if fitted.verdict == DENY and CONTEXT not in can:
        fitted.reason = lines(fitted.reason, fitted.context)
    if fitted.failure:
        fitted.message = lines(fitted.message, fitted.failure)
        # A headless run shows no messages, and a guard that has stopped working must not go unseen.
        if fitted.verdict != DENY and (event.name == BEFORE_TOOL or not target.shows_message_on(event)):
            fitted.context = lines(fitted.context, fitted.failure)
    return fitted.only(can)


def _strengthen(target: Wire, event: Event, decision: Decision, can: frozenset[str]) -> None:
    if decision.verdict == DENY:
        return
    needs_allow = event.name == PERMISSION and decision.verdict != ALLOW
    if decision.verdict == ASK and ASK not in can:
        why = f"hookshift: a hook wants the user's approval, which {target.agent} cannot ask for, so this was refused."
    elif decision.rewrite is not None and REWRITE not in can:
        why = f"hookshift: a hook rewrote this, which {target.agent} cannot honour, so the original was refused."
    elif decision.stop and STOP not in can:
        why = f"hookshift: a hook stopped the run, which {target.agent} cannot honour, so this was refused."
    else:
        decision.rewrite = None if needs_allow else decision.rewrite
        decision.verdict = PASS if decision.verdict == ALLOW and ALLOW not in can else decision.verdict
        return
    decision.verdict, decision.reason = DENY, lines(decision.reason, why)
