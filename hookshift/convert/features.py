"""The answers that a hook gives and the payload fields that it reads, as far as its text shows."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from ..canonical import event as ev
from ..canonical.decision import ASK, DENY, EFFECTS, REPLACE, REWRITE, STOP
from ..canonical.hook import Hook
from ..providers.provider import Word
from ..providers.registry import provider
from ..providers.wire import wire_for
from .placement import NATIVE_TYPES
from .usage import Usage
from .watching import sample_event

# The Event fields that not every agent fills, each with the events on which it means something.
OPTIONAL_FIELDS = {
    **dict.fromkeys(("model", "transcript", "mode"), tuple(ev.EVENTS)),
    "call_id": ev.TOOL_EVENTS,
    "result": ev.RESULT_EVENTS,
    "reply": (*ev.STOP_EVENTS, ev.AFTER_MODEL),
    "messages": (ev.BEFORE_MODEL, ev.AFTER_MODEL),
    "usage": (*ev.STOP_EVENTS, ev.AFTER_MODEL, ev.SESSION_END),
}


@dataclass(frozen=True)
class Use:
    word: Word
    effects: tuple[str, ...]  # in its own agent
    certain: bool


def answers_used(hook: Hook, native: str, usage: Usage) -> list[Use]:
    if not native or hook.type in NATIVE_TYPES:
        return []
    uses: dict[str, Use] = {}
    words = provider(hook.agent).words
    for word in (word for word in words if word.occurs_in(usage.text)):
        effects = effects_of(hook.speaks, native, word)
        # An exit code or plain text that means nothing on this event is no answer at all.
        is_answer = effects or word.remark or word.stdout.startswith("{")
        if is_answer and not (word.field in uses and (uses[word.field].effects or not effects)):
            uses[word.field] = Use(word, effects, True)
    for word in words if usage.opaque else ():
        effects = effects_of(hook.speaks, native, word)
        if set(effects) - {effect for use in uses.values() for effect in use.effects}:
            uses[word.field] = Use(word, effects, False)
    return list(uses.values())


@cache
def effects_of(speaks: str, native: str, word: Word) -> tuple[str, ...]:
    wire = wire_for(speaks)
    effects = wire.read(sample_event(wire, native), word.sample(native)).effects()
    return tuple(effect for effect in EFFECTS if effect in effects)


def guarding(hook: Hook, use: Use) -> set[str]:
    """The effects by which it refuses a tool or a prompt, or redacts what the model is sent."""
    if hook.background or not hook.blocking:
        return set()
    if hook.event in ev.GUARD_EVENTS:
        return {DENY, ASK, REWRITE, STOP} & set(use.effects)
    redacts = use.certain and hook.event in (*ev.RESULT_EVENTS, ev.BEFORE_MODEL)
    return {REPLACE, REWRITE} & set(use.effects) if redacts else set()


def is_guard(hook: Hook, uses: list[Use]) -> bool:
    judges = hook.type in NATIVE_TYPES or hook.on_failure == "block"
    always = judges and hook.event in ev.GUARD_EVENTS and hook.blocking and not hook.background
    return hook.enabled and (always or any(guarding(hook, use) for use in uses))


def payload_keys(hook: Hook) -> dict[str, str]:
    """Optional Event field -> the key under which this hook would read it."""
    wire = wire_for(hook.speaks)
    keys = {"result": wire.result_key, **wire.keys, **wire.event_keys.get(hook.event, {})}
    keys |= provider(hook.agent).payload_words
    return {name: key for name, key in keys.items() if hook.event in OPTIONAL_FIELDS.get(name, ())}


def mentions(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def reads_key(text: str, key: str) -> bool:
    """As a member or in quotes, not as a word of a sentence."""
    name = re.escape(key)
    return key in text and bool(re.search(rf"""\.{name}\b|["']{name}\\?["']|[{{,]\s*{name}\s*[,}}:]""", text))
