"""Why a guard cannot refuse anything even in its own agent. In doubt, a guard counts as alive."""

from __future__ import annotations

import re
from functools import cache

from ...bridge.wire.base import Wire
from ...bridge.wire.lookup import wire_for
from ...bridge.wire.tools import Tool
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.hook import MATCHING_ALL, Hook
from ...canonical.note import APPROXIMATED, Note
from ...formats.text import series
from ...providers.base.provider import EXIT_2, AnswerPattern, fault, native_of
from ...providers.catalogue import agents
from ...providers.registry import provider
from ..place.matched_tools import borrowed_tools, matched_tools, sample_event
from ..scripts.hook_code import HookCode
from .refusal_signs import exits_2_unheard, first_attempt, heeded

_READS_EVENT_NAME = re.compile(r"(?i)hook_?(event_?)?name\\?[\"']?\s*[^:\s\"'\\]|argv\[|\$\{?1\b")
# A tool's arguments under the names that scripts give them, and then the way into one of them.
_ARGUMENTS = r"(?i:\b(?:tool_?)?(?:input|args|parameters|params))"
_INTO = r"""(?:\\?["']\]|\\?["'], *\{\}\))?(?:\??\.get\(\\?["']|\[\\?["']|\??\.)"""
_SEARCHES_EVERYTHING = re.compile(r"stringify\((?!\{)|dumps\((?!\{)|\.(values|entries|items)\(|tostring|tojson")
_TOOL_NAME_IS = r"""(?i:\btool_?(?:name)?)[\]})"' ]*(?:[!=]==?|=) *\\?["']([\w.-]+)\\?["']"""
_INPUT_VARIABLE = re.compile(r"\$\{?((?:[A-Z]+_)?(?:TOOL_INPUT|TOOL_NAME|FILE_PATHS?)\w*)")
_READS_INPUT = re.compile(r"\b(cat|read|stdin)\b|(^|[;&(]|\bif) *(jq|grep)\b")
_JUDGED_ARGUMENTS = {"command": (kind.SHELL,), "path": kind.FILE_KINDS}


def is_wholly_dead(hook: Hook, hook_code: HookCode) -> bool:
    note = why_dead(hook, hook_code)
    return note is not None and note.status != APPROXIMATED


def why_dead(hook: Hook, hook_code: HookCode) -> Note | None:
    """The note is `approximated` where only one of the guard's checks is dead."""
    is_awake = hook.enabled and hook.blocking and hook.type in ("command", "plugin") and hook.event in ev.EVENTS
    tried = first_attempt(hook, hook_code.uncommented) if is_awake and not hook_code.opaque else None
    if not tried:
        return None
    native = native_of(wire_for(hook.speaks), hook)
    found = _never_asked(hook, native) or _unset_variable(hook, hook_code)
    if not found and hook.type == "command":
        found = _unheeded(hook, native, hook_code, tried)
    if found or hook.event not in (ev.BEFORE_TOOL, ev.PERMISSION):
        return found
    return _unsent_tool(hook, hook_code.uncommented) or _unsent_key(hook, native, hook_code.uncommented)


def _dead(hook: Hook, cause: str, remedy: str, field: str) -> Note:
    return fault("dead-guard", f"It is dead in {provider(hook.agent).title} itself: {cause}.", remedy, field)


def _partly_dead(hook: Hook, cause: str, remedy: str, field: str) -> Note:
    message = f"One of its checks is dead in {provider(hook.agent).title} itself: {cause}."
    return Note("dead-guard", APPROXIMATED, message, field, remedy=remedy)


def _never_asked(hook: Hook, native: str) -> Note | None:
    wire = wire_for(hook.speaks)
    if not hook.condition or hook.event in ev.TOOL_EVENTS or wire.holds(hook.condition, sample_event(wire, native)):
        return None
    return _dead(hook, f"its `if` tests a tool call, and {native} has none", "Remove `if`.", "if")


def _unset_variable(hook: Hook, hook_code: HookCode) -> Note | None:
    names = input_variables(hook)
    if not names or hook_code.scripts or _READS_INPUT.search(hook.run):
        return None
    return _dead(hook, f"it tests only ${names[0]}, which is never set", "Read the JSON on standard input.", "run")


def input_variables(hook: Hook) -> list[str]:
    """The variables in which its command expects the tool's input, and which nobody sets."""
    names = dict.fromkeys(_INPUT_VARIABLE.findall(hook.run))
    unset = [name for name in names if not re.search(rf"\b{name}=|\bread\b[^;|]*\b{name}\b", hook.run)]
    return [name for name in unset if name not in hook.env and name not in wire_for(hook.speaks).event_variables]


def _unheeded(hook: Hook, native: str, hook_code: HookCode, tried: AnswerPattern) -> Note | None:
    code, is_gate = hook_code.uncommented, hook.event in ev.GUARD_EVENTS
    is_heeded = any(heeded(hook, native, code))
    if is_gate and hook.background and not _READS_EVENT_NAME.search(code):
        return _dead(hook, "nothing waits for the verdict of an async hook", "Remove `async`.", "async")
    if is_gate and hook_code.hides_exit and is_heeded and all(each.code for each in heeded(hook, native, code)):
        cause = "the end of its command hides the exit status by which it refuses"
        return _dead(hook, cause, "Let the command end with the script.", "run")
    fails_closed = "block" in (hook.on_failure, hook.on_timeout)
    if is_gate and not fails_closed and exits_2_unheard(hook, native, hook_code):
        cause = "it exits 2 with nothing on standard error, which refuses nothing"
        has_other_answers = any(each != EXIT_2 for each in heeded(hook, native, code))
        remedy = "Write the reason to standard error before it exits."
        return (_partly_dead if has_other_answers else _dead)(hook, cause, remedy, EXIT_2.field)
    # A script that serves several events may well refuse on another one.
    if is_heeded or fails_closed or _READS_EVENT_NAME.search(code):
        return None
    remedy = "Use an answer that refuses there, or an event that can refuse."
    return _dead(hook, f"it answers with {tried.field}, which refuses nothing on {native}", remedy, tried.field)


def _unsent_tool(hook: Hook, code: str) -> Note | None:
    tested = set(re.findall(_TOOL_NAME_IS, code))
    if not tested or not tested <= borrowed_tools(hook.speaks).keys():
        return None
    own = [tool for wire in _wires(hook) for tool in wire.tools]
    if any(_is_quoted(name, code) for tool in own for name in (tool.name, *tool.aliases)):
        return None
    kinds = {borrowed_tools(hook.speaks)[name] for name in tested}
    meant = list(dict.fromkeys(tool.name for tool in wire_for(hook.speaks).tools if tool.kind in kinds))
    remedy = f"Test for {series(meant, 'or')}." if meant else "Test for a tool that the agent has."
    cause = f"it tests for {series(sorted(tested))}, and no tool has such a name"
    refuses_any_tool = first_attempt(hook, re.split(_TOOL_NAME_IS, code)[0])  # before it has asked which it is
    return (_partly_dead if refuses_any_tool else _dead)(hook, cause, remedy, min(tested))


def _is_quoted(name: str, code: str) -> bool:
    return bool(re.search(rf"""(?i)["'|(]{re.escape(name)}\\?["'|)]""", code))


def _unsent_key(hook: Hook, native: str, code: str) -> Note | None:
    wire = wire_for(hook.speaks)
    matched = matched_tools(hook, native, wire)
    may_see_others = hook.matcher not in MATCHING_ALL and (matched.is_open or matched.names_mcp or matched.other_names)
    if may_see_others or "mcp" in code.lower() or _SEARCHES_EVERYTHING.search(code):
        return None  # the keys of such a tool are not known
    tools = [tool for each in _wires(hook) for tool in each.tools if tool.kind in matched.own_kinds]
    tools = [tool for tool in tools if _is_quoted(tool.name, code)] or tools
    own = {key for tool in tools for key in _keys_of(tool)}
    read = set(re.findall(rf"{_ARGUMENTS}{_INTO}(\w+)", code))
    # `input` is a key of some tools, but far more often the name of all the arguments.
    read |= {key for key in own - {"input"} if re.search(rf"""[."'{{,]\s*{re.escape(key)}\b""", code)}
    if read <= own:
        return None
    for argument, kinds in _JUDGED_ARGUMENTS.items():
        meant = [tool for tool in tools if tool.kind in kinds] or tools
        unsent = sorted(read & _spellings_of(argument) - own)
        if not (meant and unsent) or any(read.intersection(_keys_of(tool)) for tool in meant):
            continue
        cause = f"it reads {unsent[0]}, which the input of {meant[0].name} does not have"
        remedy = f"That input has {series(_keys_of(meant[0]))}."
        return (_partly_dead if read & own else _dead)(hook, cause, remedy, unsent[0])
    return None


def _wires(hook: Hook) -> tuple[Wire, ...]:
    """Its dialect was inferred, so what any dialect of its agent sends counts."""
    return wire_for(hook.speaks), wire_for(hook.agent)


def _keys_of(tool: Tool) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", " ".join([*tool.keys.values(), *tool.fixed]))))


@cache
def _spellings_of(argument: str) -> frozenset[str]:
    """The keys under which some agent sends it."""
    tools = [tool for each in agents() for tool in each.wire.tools if tool.kind in _JUDGED_ARGUMENTS[argument]]
    return frozenset(re.findall(r"\w+", " ".join(tool.keys.get(argument, "") for tool in tools)))
