"""The signs in a hook's text that it means to refuse something, and whether its own agent would listen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.decision import ASK, DENY, REWRITE, STOP, Answer
from ...canonical.hook import Hook
from ...providers.base.provider import EXIT_2, AnswerPattern, native_event
from ...providers.catalogue import agents
from ...providers.registry import provider
from ..place.matched_tools import sample_event
from ..scripts.hook_code import HookCode
from ..scripts.silence import may_print

# A failure of any other kind ends in `exit 1` too, so only one that follows such words counts.
_EXIT_1 = AnswerPattern(
    "exit 1",
    (r"(?i)\b(blocked|denied|refus\w+|forbidden|not allowed)\b(.*\n){0,2}.*\bexit\W{0,3}1\b",),
    code=1,
)
_PLAIN_EXIT_2 = re.compile(r"[eE]xit\W{0,3}2\b")
_VERDICT_WORDS = ("deny", "block")


def first_attempt(hook: Hook, code: str) -> AnswerPattern | None:
    return next(_attempts(hook, code), None)


def _attempts(hook: Hook, code: str) -> Iterator[AnswerPattern]:
    """The refusals that the text plainly gives. Before a tool or a prompt, those of other agents count too."""
    is_gate = hook.event in ev.GUARD_EVENTS
    # On other events, an exit status is also how a script reports its own failure.
    yield from (each for each in _refusals_of(hook.speaks) if (is_gate or not each.code) and _is_plain_in(each, code))
    if is_gate:  # these come last, as finding them asks every agent's wire
        yield from (each for each in (*_command_refusals(), _EXIT_1) if _is_plain_in(each, code))


def heeded(hook: Hook, native: str, code: str) -> Iterator[AnswerPattern]:
    """The answers that the text may give, and by which it gets its way on this event of its own agent."""
    given = [each for each in provider(hook.agent).answer_patterns if each.occurs_in(code)]
    yield from (each for each in given if _effects(hook.speaks, native, each) & {DENY, ASK, REWRITE, STOP})
    # After a tool or at a stop, an agent makes something else of a refusal: text for the model, or another round.
    refusals = chain((each for each in given if each in _refusals_of(hook.speaks)), _attempts(hook, code))
    yield from (each for each in refusals if _effects(hook.speaks, native, each))


def exits_2_unheard(hook: Hook, native: str, hook_code: HookCode) -> bool:
    """Some agents take exit 2 for a refusal only when a reason comes with it, and this hook gives none."""
    if not _is_plain_in(EXIT_2, hook_code.uncommented) or DENY not in _effects(hook.speaks, native, EXIT_2):
        return False
    wire, answer = wire_for(hook.speaks), Answer("why" if may_print(hook_code.uncommented) else "", "", EXIT_2.code)
    return wire.parse_answer(sample_event(wire, native), answer).verdict != DENY and hook_code.writes_no_errors


def _is_plain_in(pattern: AnswerPattern, code: str) -> bool:
    if not pattern.occurs_in(code):
        return False
    if pattern == EXIT_2:
        return bool(_PLAIN_EXIT_2.search(code))
    return pattern.field not in _VERDICT_WORDS or bool(re.search(rf"""["']{pattern.field}\\?["']""", code))


@cache
def _refusals_of(speaks: str) -> tuple[AnswerPattern, ...]:
    wire = wire_for(speaks)
    natives = [native for event in ev.GUARD_EVENTS if (native := native_event(wire, event))]
    patterns = provider(wire.agent).answer_patterns
    return tuple(each for each in patterns if any(DENY in _effects(speaks, native, each) for native in natives))


@cache
def _command_refusals() -> tuple[AnswerPattern, ...]:
    """An agent that takes any failure for a refusal shows nothing about what a script means."""
    speakers = [each.name for each in agents() if EXIT_2 in each.answer_patterns]
    return tuple(pattern for name in speakers for pattern in _refusals_of(name) if pattern.code != 1)


@cache
def _effects(speaks: str, native: str, pattern: AnswerPattern) -> frozenset[str]:
    wire = wire_for(speaks)
    return frozenset(wire.parse_answer(sample_event(wire, native), pattern.sample(native)).effects())
