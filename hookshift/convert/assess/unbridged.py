"""What differs for a hook that the target runs by itself, with nothing to translate for it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...bridge.wire.lookup import wire_for
from ...canonical.decision import ALLOW, DENY, Answer
from ...canonical.event import BEFORE_PROMPT
from ...canonical.hook import KEY_OF
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ...canonical.tool import SHELL
from ...formats.text import series
from ..place.matched_tools import sample_event
from ..place.placement import NATIVE_TYPES
from ..scripts.reading import reads_key
from . import features
from .hook_in_target import HookInTarget
from .outcomes import does, lead

REMEDY = "Convert without --no-bridge, or remove its `bridge: false`."
_FOLDERS = ("plugin_root", "project_dir", "scripts_dir")
_SETTINGS = ("condition", "args", "cwd", "env", "once", "background", "shell", *_FOLDERS)


def differences(of: HookInTarget) -> Iterator[Note]:
    if of.hook.type == "command":
        yield from _settings_variables(of)
    if of.source is of.target or not of.placement.native:
        if of.hook.type not in NATIVE_TYPES:
            yield from _ignored_settings(of, _FOLDERS)
        return
    if of.hook.type in NATIVE_TYPES:
        message = f"{of.target.title} runs this {of.hook.type} handler itself, on its own payload."
        yield of.note("handler-type", APPROXIMATED, message, "type")
    else:
        yield from _answers(of)
        yield from _without_an_answer(of)
        yield from _input(of)
        yield from _optional_fields(of)
    yield from _ignored_settings(of, _SETTINGS)


def _settings_variables(of: HookInTarget) -> Iterator[Note]:
    """A program that the hook starts may read those that its own text does not name."""
    missing = [name for name in of.hook.settings_env if name not in of.hook.env]
    named = [name for name in missing if features.mentions(of.traits.code, name)]
    origin = f"which came from {of.source.title}'s settings"
    for name in named:
        message = f"It reads {name}, {origin}, and which a plain entry does not set."
        yield of.note("settings-env", NOT_PORTABLE, message, name, REMEDY, lost=True)
    if others := [name for name in missing if name not in named]:
        message = f"A plain entry does not set {series(others, 'or')}, {origin}."
        yield of.note("settings-env", NOT_PORTABLE, message, "settings_env", REMEDY)


def _ignored_settings(of: HookInTarget, names: tuple[str, ...]) -> Iterator[Note]:
    is_native = of.hook.type in NATIVE_TYPES
    remedy = REMEDY if of.placement.native else None
    if is_native:
        remedy = "Rewrite it as a command."
    for name in (name for name in names if getattr(of.hook, name) and not of.target.has_setting(name)):
        message = f"{of.target.title}'s entries have no such setting, so it is ignored."
        lost = not is_native and name in ("args", "cwd", *_FOLDERS)
        yield of.note("protocol", NOT_PORTABLE, message, KEY_OF[name], remedy, lost)


def _answers(of: HookInTarget) -> Iterator[Note]:
    for use in of.uses:
        honoured = features.effects_of(of.target.name, of.placement.plain[0].native, use.pattern)
        if missing := [effect for effect in use.effects if effect not in honoured]:
            lost = bool(features.guarding(of.hook, use) & set(missing)) and DENY not in honoured
            doings = series([does(effect, of.hook.event) for effect in missing], "or")
            message = f"{lead(use)} no longer {doings}: {of.target.title} does not read this answer that way."
            yield of.note("protocol", NOT_PORTABLE, message, use.pattern.field, REMEDY, lost, is_guess=not use.certain)
        elif extra := [effect for effect in honoured if effect not in use.effects]:
            message = f"{lead(use)} now also {series([does(effect, of.hook.event) for effect in extra])}."
            yield of.note("protocol", APPROXIMATED, message, use.pattern.field, REMEDY, is_guess=not use.certain)
        elif use.certain:
            yield of.note("answer", TRANSLATED, f"{of.target.title} reads it the same way.", use.pattern.field)


def _without_an_answer(of: HookInTarget) -> Iterator[Note]:
    """Some agents take a timeout for a denial, or silence for an approval."""
    source, target, title = wire_for(of.hook.speaks), of.target.wire, of.target.title
    own, sent = sample_event(source, of.placement.native), sample_event(target, of.placement.plain[0].native)
    timed_out, silent = Answer(code=None), Answer()
    denied, denies = source.parse_answer(own, timed_out).verdict, target.parse_answer(sent, timed_out).verdict
    if denied != denies:
        message = f"In {title}, a run that times out {'counts' if denies == DENY else 'no longer counts'} as a denial."
        yield of.note("protocol", APPROXIMATED, message, "timeout", REMEDY)
    approved, approves = source.parse_answer(own, silent).verdict, target.parse_answer(sent, silent).verdict
    if ALLOW in (approved, approves) and approved != approves:
        message = f"In {title}, an exit with 0 {'approves' if approves == ALLOW else 'no longer approves'} the call."
        yield of.note("protocol", NOT_PORTABLE, message, "exit 0", REMEDY, lost=approves == ALLOW)


def _input(of: HookInTarget) -> Iterator[Note]:
    """The keys, tool names and variables that the hook's text relies on, and that the target does not send."""
    source, target, code, title = wire_for(of.hook.speaks), of.target.wire, of.traits.code, of.target.title
    absent: dict[str, bool] = {}  # -> whether a guard cannot judge without it
    used = []
    kinds = [name for name in of.placement.matched.own_kinds if any(tool.kind == name for tool in target.tools)]
    for kind in kinds or [SHELL]:
        own = sample_event(source, of.placement.native, kind)
        sent = sample_event(target, of.placement.plain[0].native, kind)
        payload, given = source.write_event(own), {*_keys(target.write_event(sent)), *target.environment(sent)}
        vital = {*_leading_to(payload, "sample"), *_leading_to(payload, own.tool_name)}
        if own.name == BEFORE_PROMPT:
            vital.add(source.event_keys.get(own.name, {}).get("prompt", ""))
        keys = {key: key in vital for key in sorted(set(_keys(payload)) - given)}
        used += [key for key in keys if reads_key(code, key)]
        for name in (name for name in (*source.environment(own), *source.plugin_variables) if name not in given):
            if features.mentions(code, name):
                has_default = re.search(rf"""{name}(:?-|["'],|["']?[])]*\s*(or\b|\|\||\?\?))""", code)
                keys[name] = not has_default and name not in source.session_variables
                used.append(name)
        if own.tool_name != sent.tool_name:
            keys[own.tool_name] = True
            # A script that knows both names needs no translation.
            knows_own, knows_sent = (features.names_tool(code, event.tool_name) for event in (own, sent))
            if knows_own and not knows_sent:
                used.append(own.tool_name)
        absent |= {name: is_vital or absent.get(name, False) for name, is_vital in keys.items()}
    optional = features.payload_keys(of.hook).values()
    for name in (name for name in dict.fromkeys(used) if name not in optional):
        message = f"The hook relies on {name}, which {title} does not send."
        yield of.note("protocol", NOT_PORTABLE, message, name, REMEDY, lost=absent[name])
    unknown = [name for name, is_vital in absent.items() if is_vital and name not in used]
    if unknown and of.traits.opaque:
        message = f"{title} does not send {series(unknown, 'or')}."
        yield of.note("protocol", APPROXIMATED, message, "payload", REMEDY, lost=True, is_guess=True)


def _optional_fields(of: HookInTarget) -> Iterator[Note]:
    theirs = features.payload_keys(replace(of.hook, speaks=of.target.name))
    for name, key in features.payload_keys(of.hook).items():
        if name in of.traits.fields and theirs.get(name) != key:
            message = f"The hook relies on {key}, which {of.target.title} does not send."
            yield of.note("protocol", NOT_PORTABLE, message, key, REMEDY, lost=name == "result")
        elif name in of.traits.fields:
            yield of.payload_note(name, key)


def _leading_to(value: Any, text: str) -> Iterator[str]:
    """The keys on the way to each place where a payload holds this text."""
    if not (isinstance(value, dict) and text):
        return
    for key, inner in value.items():
        if text in str(inner):
            yield key
            for item in inner if isinstance(inner, list) else [inner]:
                yield from _leading_to(item, text)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        yield from _keys(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item)
