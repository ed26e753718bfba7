"""The answers that a hook gives and the payload fields that it reads, as far as its text shows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..canonical import event as ev
from ..canonical.decision import ASK, DENY, EFFECTS, REPLACE, REWRITE, STOP
from ..canonical.hook import Hook
from ..canonical.tool import BUILT_IN
from ..providers.provider import EXIT_2, Word, native_of
from ..providers.registry import provider
from ..providers.wire import wire_for
from .built_in import POLICY, verdicts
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


MESSAGE = "message"  # text for the user: no effect on the run, but not every agent shows it

_PLAIN_EXIT_2 = re.compile(r"[eE]xit\W{0,3}2\b|exitCode\s*=\s*2\b|\breturn 2\b")
_SOME_STATUS = re.compile(r"(?<!indent=)(?<![\w.$-])2(?![\w.>])|\$\?|returncode|\.status\b")


class Use(NamedTuple):
    word: Word
    effects: tuple[str, ...]  # in its own agent
    certain: bool


class Traits(NamedTuple):
    """All that an assessment takes from a hook's text. Hooks that agree in this and in their settings fare alike."""

    uses: tuple[Use, ...]
    opaque: bool
    fields: frozenset[str]  # the optional Event fields that it reads
    kinds: tuple[str, ...]  # those of the tools that it tests for by name
    reads_command: bool
    code: str  # only for a hook that does without the bridge


def traits_of(hook: Hook, usage: Usage) -> Traits:
    wire, code = wire_for(hook.speaks), usage.code
    native = native_of(wire, hook) if hook.event in ev.EVENTS else ""
    tested = f"{code}\n'{(hook.condition or '').partition('(')[0]}'"
    tools = [tool for tool in wire.tools if tool.kind in BUILT_IN] if hook.event in ev.TOOL_EVENTS else []
    return Traits(
        tuple(answers_used(hook, native, usage)),
        usage.opaque,
        frozenset(name for name, key in payload_keys(hook).items() if reads_key(code, key)),
        tuple(dict.fromkeys(tool.kind for tool in tools if names_tool(tested, tool.name))),
        reads_key(code, "command"),
        "" if hook.bridge else code,
    )


def answers_used(hook: Hook, native: str, usage: Usage) -> list[Use]:
    if hook.type == POLICY:
        return [
            Use(word, (word.field,), True) for word in provider(hook.agent).words if word.field in verdicts(hook.extra)
        ]
    if not native or hook.type in NATIVE_TYPES:
        return []
    has_exit = hook.type == "command" and not usage.hides_exit
    words = [word for word in provider(hook.agent).words if has_exit or not word.code]
    words = [word for word in words if word.own_on in ("", native)]
    shown = [word for word in words if _needed_text(word) in usage.code and word.occurs_in(usage.code)]
    doubted = [word for word in shown if word == EXIT_2 and not _PLAIN_EXIT_2.search(usage.code)]
    uses: dict[str, Use] = {}
    # What prints a JSON answer is not also plain text, so those words go first.
    for word in sorted((word for word in shown if word not in doubted), key=_is_plain):
        effects = _effects_for(hook, native, word)
        # An exit code or plain text that means nothing on this event is no answer at all.
        is_answer = _adds(uses, effects) if _is_plain(word) else effects or word.remark or word.stdout
        is_answer = effects if hook.type == "plugin" else is_answer  # the rest of the file is for other events
        if is_answer and not (word.field in uses and (uses[word.field].effects or not effects)):
            uses[word.field] = Use(word, effects, True)
    # Any program may print something, and a computed exit code may come to 2.
    possible = [*doubted] * bool(doubted and _SOME_STATUS.search(usage.code)) + [*filter(_is_plain, words)]
    for word in words if usage.opaque else possible:
        effects = _effects_for(hook, native, word)
        if _adds(uses, effects) and effects != (MESSAGE,):
            uses[word.field] = Use(word, effects, False)
    return list(uses.values())


@cache
def _needed_text(word: Word) -> str:
    """What a script must hold for the word to occur. Looking for that is many times faster than its regex."""
    literal = re.match(r"(?:\\b)?(\w{3,})(?![\w?*{])[^|]*\Z", word.patterns[0]) if word.patterns else None
    return literal[1] if literal else ""


def _is_plain(word: Word) -> bool:
    return bool(word.stdout) and not word.stdout.startswith(("{", "["))


def _adds(uses: dict[str, Use], effects: tuple[str, ...]) -> bool:
    return bool(set(effects) - {effect for use in uses.values() for effect in use.effects})


def _effects_for(hook: Hook, native: str, word: Word) -> tuple[str, ...]:
    effects = effects_of(hook.speaks, native, word)
    return (*effects, STOP) if hook.cancel == STOP and DENY in effects and STOP not in effects else effects


@cache
def effects_of(speaks: str, native: str, word: Word) -> tuple[str, ...]:
    wire = wire_for(speaks)
    decision = wire.read(sample_event(wire, native), word.sample(native))
    effects = tuple(effect for effect in EFFECTS if effect in decision.effects())
    return effects or ((MESSAGE,) if decision.message and word.stdout.startswith("{") else ())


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
    keys |= provider(hook.agent).payload_words
    return {name: key.rpartition(".")[2] for name, key in keys.items() if hook.event in OPTIONAL_FIELDS.get(name, ())}


def mentions(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def names_tool(text: str, name: str) -> bool:
    """In quotes, a comparison or a pattern, not as a word of a sentence."""
    return name in text and bool(
        re.search(rf"""(?m)(["'|(^]|^\s*(?=\w+[|)])|[=~] |\bin ){re.escape(name)}(\\?["']|[|)$]| +[]|])""", text)
    )


def reads_key(text: str, key: str) -> bool:
    """As a member or in quotes, not as a word of a sentence."""
    name = re.escape(key)
    return key in text and bool(re.search(rf"""\.{name}\b|["']{name}\\?["']|[{{,]\s*{name}\s*[,}}:]""", text))
