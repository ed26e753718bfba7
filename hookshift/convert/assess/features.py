"""The answers that a hook gives and the payload fields that it reads, as far as its text shows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.decision import ASK, DENY, EFFECTS, REPLACE, REWRITE, STOP
from ...canonical.hook import Hook
from ...canonical.tool import BUILT_IN
from ...providers.base.provider import EXIT_2, AnswerPattern, native_of
from ...providers.registry import provider
from ..manifest.built_in import POLICY, verdicts
from ..place.matched_tools import sample_event
from ..place.placement import NATIVE_TYPES
from ..scripts.hook_code import HookCode
from ..scripts.reading import reads_key
from ..scripts.refusal import is_computed
from .dead_guards import is_wholly_dead
from .reliance import Reliance, reliance_of
from .supply import OPTIONAL_FIELDS

MESSAGE = "message"  # text for the user: no effect on the run, but not every agent shows it

_PLAIN_EXIT_2 = re.compile(r"[eE]xit\W{0,3}2\b|exitCode\s*=\s*2\b|\breturn 2\b")
_SOME_STATUS = re.compile(r"(?<!indent=)(?<![\w.$-])2(?![\w.>])|\$\?|returncode|\.status\b")


class Use(NamedTuple):
    pattern: AnswerPattern
    effects: tuple[str, ...]  # in its own agent
    certain: bool


class Traits(NamedTuple):
    """All that an assessment takes from a hook's text. Hooks that agree in this and in their settings fare alike."""

    uses: tuple[Use, ...] = ()
    opaque: bool = False
    fields: frozenset[str] = frozenset()  # the optional Event fields that it reads
    kinds: tuple[str, ...] = ()  # those of the tools that it tests for by name
    reads_command: bool = False
    code: str = ""  # only for a hook that does without the bridge
    is_dead: bool = False  # it means to refuse, and cannot even in its own agent
    relies: Reliance = Reliance()
    may_refuse_unseen: bool = False  # it shows no refusal of a tool or a prompt, and does not rule one out


def traits_of(hook: Hook, hook_code: HookCode) -> Traits:
    code, native = hook_code.uncommented, _native(hook)
    uses = tuple(_answers_used(hook, native, hook_code))
    guards = is_guard(hook, uses)
    could_guard = not guards and hook.type == "command" and hook.event in ev.GUARD_EVENTS
    return Traits(
        uses=uses,
        opaque=hook_code.opaque,
        fields=frozenset(name for name, key in payload_keys(hook).items() if reads_key(code, key)),
        kinds=_kinds_tested(hook, code),
        reads_command=reads_key(code, "command"),
        code="" if hook.bridge else code,
        is_dead=is_wholly_dead(hook, hook_code),
        relies=reliance_of(hook, native, hook_code, guards),
        may_refuse_unseen=could_guard and not hook_code.cannot_refuse,
    )


def is_guard_by_its_code(hook: Hook, hook_code: HookCode) -> bool:
    return is_guard(hook, _answers_used(hook, _native(hook), hook_code))


def _native(hook: Hook) -> str:
    """It is empty for an event that only the hook's own agent has."""
    return native_of(wire_for(hook.speaks), hook) if hook.event in ev.EVENTS else ""


def _kinds_tested(hook: Hook, code: str) -> tuple[str, ...]:
    if hook.event not in ev.TOOL_EVENTS:
        return ()
    tool_in_condition = (hook.condition or "").partition("(")[0]
    tested = f"{code}\n'{tool_in_condition}'"
    tools = [tool for tool in wire_for(hook.speaks).tools if tool.kind in BUILT_IN]
    return tuple(dict.fromkeys(tool.kind for tool in tools if names_tool(tested, tool.name)))


def _answers_used(hook: Hook, native: str, hook_code: HookCode) -> list[Use]:
    if hook.type == POLICY:
        return [
            Use(pattern, (pattern.field,), True)
            for pattern in provider(hook.agent).answer_patterns
            if pattern.field in verdicts(hook.extra)
        ]
    if not native or hook.type in NATIVE_TYPES:
        return []
    has_exit = hook.type == "command" and not hook_code.hides_exit
    patterns = [pattern for pattern in provider(hook.agent).answer_patterns if has_exit or not pattern.code]
    patterns = [pattern for pattern in patterns if pattern.own_on in ("", native)]
    shown = [pattern for pattern in patterns if pattern.occurs_in(hook_code.uncommented)]
    doubted = [pattern for pattern in shown if pattern == EXIT_2 and not _PLAIN_EXIT_2.search(hook_code.uncommented)]
    uses: dict[str, Use] = {}
    # What prints a JSON answer is not also plain text, so those patterns go first.
    for pattern in sorted((pattern for pattern in shown if pattern not in doubted), key=_is_plain):
        effects = _effects_for(hook, native, pattern)
        known = uses.get(pattern.field)
        is_news = known is None or (effects and not known.effects)
        if is_news and _is_answer(hook, pattern, effects, uses):
            uses[pattern.field] = Use(pattern, effects, True)
    # Any program may print something, and a computed exit code may come to 2.
    possible = [pattern for pattern in patterns if _is_plain(pattern)]
    if doubted and _SOME_STATUS.search(hook_code.uncommented):
        possible = doubted + possible
    possible += [pattern for pattern in patterns if is_computed(pattern, hook_code.uncommented)]
    unread = [pattern for pattern in patterns if (hook_code.unread.status if pattern.code else hook_code.unread.output)]
    for pattern in (*unread, *possible):
        effects = _effects_for(hook, native, pattern)
        if _adds(uses, effects) and effects != (MESSAGE,):
            uses[pattern.field] = Use(pattern, effects, False)
    return list(uses.values())


def _is_answer(hook: Hook, pattern: AnswerPattern, effects: tuple[str, ...], uses: dict[str, Use]) -> bool:
    """An exit code or plain text that means nothing on this event is no answer at all."""
    if hook.type == "plugin":  # the rest of its file is for other events
        return bool(effects)
    if _is_plain(pattern):
        return _adds(uses, effects)
    return bool(effects or pattern.remark or pattern.stdout)


def _is_plain(pattern: AnswerPattern) -> bool:
    return bool(pattern.stdout) and not pattern.stdout.startswith(("{", "["))


def _adds(uses: dict[str, Use], effects: tuple[str, ...]) -> bool:
    return bool(set(effects) - {effect for use in uses.values() for effect in use.effects})


def _effects_for(hook: Hook, native: str, pattern: AnswerPattern) -> tuple[str, ...]:
    effects = effects_of(hook.speaks, native, pattern)
    return (*effects, STOP) if hook.cancel == STOP and DENY in effects and STOP not in effects else effects


@cache
def effects_of(speaks: str, native: str, pattern: AnswerPattern) -> tuple[str, ...]:
    wire = wire_for(speaks)
    decision = wire.parse_answer(sample_event(wire, native), pattern.sample(native))
    effects = tuple(effect for effect in EFFECTS if effect in decision.effects())
    if not effects and decision.message and pattern.stdout.startswith("{"):
        return (MESSAGE,)
    return effects


def guarding(hook: Hook, use: Use) -> set[str]:
    """The effects by which it refuses a tool or a prompt, or redacts what the model is sent."""
    if hook.background or not hook.blocking:
        return set()
    if hook.event in ev.GUARD_EVENTS:
        return {DENY, ASK, REWRITE, STOP} & set(use.effects)
    if hook.event == ev.SESSION_START:  # a run that is stopped here never takes its first prompt
        return {STOP} & set(use.effects) if use.certain else set()
    redacts = use.certain and hook.event in (*ev.RESULT_EVENTS, ev.BEFORE_MODEL)
    return {REPLACE, REWRITE} & set(use.effects) if redacts else set()


def is_guard(hook: Hook, uses: Sequence[Use]) -> bool:
    judges = hook.type in NATIVE_TYPES or hook.on_failure == "block"
    always = judges and hook.event in ev.GUARD_EVENTS and hook.blocking and not hook.background
    return hook.enabled and (always or any(guarding(hook, use) for use in uses))


def payload_keys(hook: Hook) -> dict[str, str]:
    """Optional Event field -> the key under which this hook would read it."""
    wire = wire_for(hook.speaks)
    keys = {"result": wire.result_key, **wire.keys, **wire.event_keys.get(hook.event, {})}
    keys |= provider(hook.agent).payload_keys
    return {name: key.rpartition(".")[2] for name, key in keys.items() if hook.event in OPTIONAL_FIELDS.get(name, ())}


def mentions(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def names_tool(text: str, name: str) -> bool:
    """In quotes, a comparison or a pattern, not as a word of a sentence."""
    return name in text and bool(
        re.search(rf"""(?m)(["'|(^]|^\s*(?=\w+[|)])|[=~] |\bin ){re.escape(name)}(\\?["']|[|)$]| +[]|])""", text)
    )
