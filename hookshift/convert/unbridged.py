"""What differs for a hook that the target runs by itself, with nothing to translate for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..canonical.decision import DENY
from ..canonical.hook import KEY_OF
from ..canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..formats.text import series
from ..providers.wire import wire_for
from . import features
from .fates import does
from .placement import NATIVE_TYPES
from .watching import sample_event

if TYPE_CHECKING:
    from .assess import Assessment

_REMEDY = "Convert without --no-bridge."
_SETTINGS = ("condition", "args", "cwd", "env", "once", "background", "shell", "plugin_root", "project_dir")


def differences(of: Assessment) -> Iterator[Note]:
    if of.source is of.target:
        return
    if of.hook.type in NATIVE_TYPES:
        message = f"{of.target.title} runs this {of.hook.type} handler itself, on its own payload."
        yield of.note("handler-type", APPROXIMATED, message, "type")
        return
    yield from _answers(of)
    yield from _input(of)
    taken = getattr(of.target, "fields", {}).values()
    for name in (name for name in _SETTINGS if getattr(of.hook, name) and name not in taken):
        message = f"{of.target.title}'s entries have no such setting, so it is ignored."
        yield of.note("protocol", NOT_PORTABLE, message, KEY_OF[name], _REMEDY, lost=name in ("args", "cwd"))


def _answers(of: Assessment) -> Iterator[Note]:
    for use in of.uses:
        honoured = features.effects_of(of.target.name, of.placement.plain[0].native, use.word)
        lead = "It" if use.certain else "The hook may use this. If so, it"
        if missing := [effect for effect in use.effects if effect not in honoured]:
            lost = bool(features.guarding(of.hook, use) & set(missing)) and DENY not in honoured
            doings = series([does(effect, of.hook.event) for effect in missing], "or")
            message = f"{lead} no longer {doings}: {of.target.title} does not read this answer that way."
            yield of.note("protocol", NOT_PORTABLE, message, use.word.field, _REMEDY, lost)
        elif extra := [effect for effect in honoured if effect not in use.effects]:
            message = f"{lead} now also {series([does(effect, of.hook.event) for effect in extra])}."
            yield of.note("protocol", APPROXIMATED, message, use.word.field, _REMEDY)
        elif use.certain:
            yield of.note("answer", TRANSLATED, f"{of.target.title} reads it the same way.", use.word.field)


def _input(of: Assessment) -> Iterator[Note]:
    """The keys, tool names and variables that the hook's text relies on, and that the target does not send."""
    source, target = wire_for(of.hook.speaks), of.target.wire
    absent: dict[str, None] = {}
    kinds = [name for name in of.placement.watch.own_kinds if any(tool.kind == name for tool in target.tools)]
    for kind in kinds or [""]:
        own = sample_event(source, of.placement.native, kind or "shell")
        sent = sample_event(target, of.placement.plain[0].native, kind or "shell")
        expected = {*_keys(source.encode(own)), *source.environment(own), *source.plugin_variables, own.tool_name}
        given = {*_keys(target.encode(sent)), *target.environment(sent), sent.tool_name}
        absent |= dict.fromkeys(sorted(expected - given - {""}))
    used = [name for name in absent if features.mentions(of.usage.text, name)]
    for name in used:
        message = f"The hook relies on {name}, which {of.target.title} does not send."
        yield of.note("protocol", NOT_PORTABLE, message, name, _REMEDY, lost=True)
    if absent and of.usage.opaque and not used:
        message = f"The hook may use {series(list(absent), 'or')}, which {of.target.title} does not send."
        yield of.note("protocol", APPROXIMATED, message, "payload", _REMEDY, lost=True)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _keys(inner)
