"""Which keys of a hook's payload a target cannot fill truly.

It asks the wires: an event in which everything is known is written for the hook, once as it is, and once after the
target's wire has carried it. A key that changes on the way is not supplied; one that never changes is a stand-in.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ...bridge.selection import shown
from ...bridge.wire.base import Wire
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.event import Event
from ...canonical.note import APPROXIMATED, NOT_PORTABLE
from ...canonical.tool import FileText, ToolCall
from ...providers.base.provider import Provider
from ...providers.registry import provider
from ..place.memory import LEARNABLE, learns_exactly

# The Event fields that not every agent fills, each with the events on which it means something.
OPTIONAL_FIELDS = {
    **dict.fromkeys(("model", "transcript", "mode"), tuple(ev.EVENTS)),
    "call_id": ev.TOOL_EVENTS,
    "result": ev.RESULT_EVENTS,
    "reply": (*ev.STOP_EVENTS, ev.AFTER_MODEL),
    "messages": (ev.BEFORE_MODEL, ev.AFTER_MODEL),
    "usage": (*ev.STOP_EVENTS, ev.AFTER_MODEL, ev.SESSION_END),
}
_TEXT_FIELDS = ("session", "transcript", "model", "mode", "prompt", "reply", "text", "call_id", "turn", "subagent_type")
_ARGUMENTS = {
    kind.SHELL: ("command", "description"),
    kind.READ: ("path",),
    kind.WRITE: ("path", "content"),
    kind.EDIT: ("path", "old", "new"),
    kind.DELETE: ("path",),
    kind.SEARCH: ("pattern", "path"),
    kind.FIND: ("pattern", "path"),
    kind.WEB_SEARCH: ("query",),
    kind.WEB_FETCH: ("url", "prompt"),
    kind.AGENT: ("description", "prompt", "type"),
    kind.MCP: ("any_argument",),
}
_BLOCK_TAGS = (".type", ".role")  # they say what a part of a result or a message is
_FILE_KINDS = (kind.READ, kind.WRITE, kind.EDIT)
_FROM_THE_FILE = "It is worked out from the file as the call left it, which does not always show it."
_TIME = re.compile(r"\d{4}-\d\d-\d\dT.*|\d{13}")
_CAUSES = {ev.SESSION_START: "start", ev.SESSION_END: "exit", ev.NOTIFICATION: "permission_prompt"}

Keys = dict[str, list[Any]]  # a dotted path, without positions in lists -> the values there


class Gap(NamedTuple):
    status: str
    text: str  # a sentence on what the hook finds there
    is_missing: bool = False


def _keys_in(value: Any) -> Keys:
    keys: Keys = {}
    for path, leaf in _leaves(value, ""):
        keys.setdefault(path, []).append(leaf)
    return keys


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value:
        for inner in value:
            yield from _leaves(inner, path)
    else:
        yield path, value


def kinds_on(event: str) -> tuple[str, ...]:
    return tuple(_ARGUMENTS) if event in ev.TOOL_EVENTS else ("",)


@cache
def known_keys(speaks: str, native: str) -> frozenset[str]:
    """Every key that a hook on this event may find in its own agent."""
    wire, keys = wire_for(speaks), set[str]()
    for name in _names(wire, native):
        for of in kinds_on(name):
            keys |= {*_written(wire, native, _full_event(name, of)), *_limits(speaks, name, of)}
    return frozenset(keys)


@cache
def file_keys(speaks: str, native: str) -> frozenset[str]:
    """Those that the bridge fills from the file of a finished call."""
    wire = wire_for(speaks)
    kinds = _FILE_KINDS if ev.AFTER_TOOL in _names(wire, native) else ()
    return frozenset(key for of in kinds for key in _from_the_file(wire, native, _full_event(ev.AFTER_TOOL, of)))


def _from_the_file(wire: Wire, native: str, event: Event) -> set[str]:
    if not event.calls or not event.calls[0].file:
        return set()
    own, bare = (_written(wire, native, each) for each in (event, event.but(calls=(event.calls[0].but(file=None),))))
    return {key for key, values in own.items() if values != bare.get(key) and not _is_time(values)}


def _is_time(values: list[Any]) -> bool:
    return bool(_TIME.fullmatch(str(values[0])))


@cache
def gaps(speaks: str, native: str, target: Provider, name: str, reported_as: str, of: str) -> dict[str, Gap | None]:
    """The gap of each key, or None where it is true, for one kind of call on the event of this canonical name.

    The hook's agent calls that event `native`, and the target calls it `reported_as`.
    """
    wire, full = wire_for(speaks), _full_event(name, of)
    own, sent = (_written(wire, native, each) for each in (full, _carried(full, speaks, target, reported_as)))
    from_the_file = _from_the_file(wire, native, full)
    reworded = _written(wire, native, full.but(result="other\nwords\nhere"))
    source = provider(wire.agent)
    is_plain = of in target.capabilities.plain_results and (name == ev.AFTER_TOOL or of == kind.SHELL)
    found: dict[str, Gap | None] = {}
    for key, values in own.items():
        found[key] = None
        if _is_time(values):
            continue
        if key in _stand_ins(speaks):
            found[key] = Gap(NOT_PORTABLE, f"It always holds a stand-in: only {source.title} knows the true value.")
        elif values != sent.get(key):
            lack = "holds a stand-in" if key in sent else "is missing"
            found[key] = Gap(NOT_PORTABLE, f"It {lack}: {target.title} does not report it.", key not in sent)
        elif key in from_the_file:
            found[key] = Gap(APPROXIMATED, _FROM_THE_FILE)
        elif values != reworded.get(key) and not is_plain:
            found[key] = Gap(APPROXIMATED, f"It comes from {target.title}'s result, which is in its own words.")
    missing = {key: gap for key, gap in found.items() if gap and gap.is_missing}
    return found | _limits(speaks, name, of) | missing


@cache
def names_holding(speaks: str, native: str, field: str) -> frozenset[str]:
    """The last part of each key of this event's payload that holds this text field of the Event."""
    wire = wire_for(speaks)
    events = [_full_event(name, kinds_on(name)[0]) for name in _names(wire, native)]
    keys = [
        key
        for event in events
        for key, values in _written(wire, native, event).items()
        if getattr(event, field) in values
    ]
    return frozenset(key.rpartition(".")[2] for key in keys)


def _limits(speaks: str, event: str, of: str) -> dict[str, Gap]:
    source, found = provider(wire_for(speaks).agent), dict[str, Gap]()
    for limit in source.capabilities.key_limits:
        if event in limit.events and (not limit.kinds or of in limit.kinds) and limit.speaks in ("", speaks):
            missing = Gap(NOT_PORTABLE, f"It is missing: only {source.title} has it.", is_missing=True)
            found |= dict.fromkeys(limit.keys.split(), Gap(APPROXIMATED, limit.text) if limit.text else missing)
    return found


@cache
def _stand_ins(speaks: str) -> frozenset[str]:
    """The keys that hold one value whatever happened."""
    wire, seen = wire_for(speaks), dict[str, set[str]]()
    for native in wire.events:
        for name in _names(wire, native):
            for event in (_full_event(name, of, other) for of in kinds_on(name) for other in (False, True)):
                for key, values in _written(wire, native, event).items():
                    if not _is_time(values):
                        seen.setdefault(key, set()).add(repr(values))
    constants = provider(wire.agent).capabilities.constant_keys
    fixed = [key for key, values in seen.items() if len(values) == 1]
    return frozenset(key for key in fixed if key not in constants and not key.endswith(_BLOCK_TAGS))


def _names(wire: Wire, native: str) -> tuple[str, ...]:
    names = wire.events[native].names if native in wire.events else ()
    return (*names, ev.TOOL_FAILURE) if wire.exit_is_success and names == (ev.AFTER_TOOL,) else names


def _written(wire: Wire, native: str, event: Event) -> Keys:
    event = event.but(native=native)
    if event.calls and event.calls[0].kind != kind.MCP and not wire.tool_for(event.calls[0]):
        return {}
    return _keys_in(wire.write_event(shown(wire, event, event.calls[0]) if event.calls else event))


@cache
def _full_event(name: str, of: str, other: bool = False) -> Event:
    """An event of which everything is known. The `other` one differs from it in every value."""
    word, number = ("second", 5) if other else ("sample", 3)
    root = f"/{word}"
    event = Event(name, root=root, cwd=root, **{field: f"{word}{field}" for field in _TEXT_FIELDS})
    event = event.but(cause=word if other else _CAUSES.get(name, "auto"), repeated=not other, rounds=int(not other))
    event = event.but(subagent=f"{word}agent", messages=({"role": word, "content": word},))
    event = event.but(usage={"input_tokens": number, "output_tokens": number}, duration_ms=number)
    if not of:
        return event
    args = {arg: f"{word}{arg}" for arg in _ARGUMENTS[of]}
    spelt = {"path": f"{root}/{word}", "url": f"https://{word}.test", "content": f"{word}\n"}
    args |= {arg: text for arg, text in spelt.items() if arg in args}
    call = ToolCall(of, args, server=f"{word}server", name=f"{word}tool")
    call.options = {
        **dict.fromkeys((kind.EVERY_MATCH, kind.IGNORE_CASE), not other),
        kind.BACKGROUND: other,  # such a command has no output yet
        **dict.fromkeys((kind.FIRST_LINE, kind.LINE_COUNT), number),
        kind.TIMEOUT: number * 1000,
        kind.FILE_FILTER: word,
    }
    if name == ev.AFTER_TOOL and of in _FILE_KINDS:
        lines = f"{word} line\n" * number
        call.file = FileText(f"{lines}{lines}new\n", before=f"{lines}{lines}{lines}", read=lines)
    failed = name == ev.TOOL_FAILURE and of == kind.SHELL
    result = f"{word}\nresult" if other else word
    cwd = f"{root}/folder" if of == kind.SHELL else root
    return event.but(calls=(call,), cwd=cwd, result=result, exit_code=number if failed else 0)


def _carried(event: Event, speaks: str, target: Provider, native: str) -> Event:
    """What is left of the event once the target has reported it."""
    wire, told = target.wire, event.but(native=native)
    told = shown(wire, told, told.calls[0]) if told.calls else told
    parsed = wire.parse_event(native, wire.write_event(told), event.root)
    heard = next((each for each in parsed if each.name == event.name), parsed[-1])
    # What a wire's keys can hold is not always what its agent puts there.
    optional = {
        field: getattr(event if event.name in target.capabilities.supplies.get(field, ()) else Event, field)
        for field in OPTIONAL_FIELDS
    }
    learnt = [field for field in LEARNABLE if learns_exactly(speaks, target, field, event.name)]
    optional |= {field: getattr(event, field) for field in learnt}
    calls = tuple(call.but(file=event.calls[0].file) for call in heard.calls)
    is_mistaken = event.name == ev.TOOL_FAILURE and event.name not in wire.events[native].names
    return heard.but(name=ev.AFTER_TOOL if is_mistaken else event.name, calls=calls, **optional)
