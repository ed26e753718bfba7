"""Which tools and which session starts a hook watches, worked out by its own agent's rules."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from ...bridge.text.patterns import is_word
from ...bridge.wire.base import Wire
from ...bridge.wire.counterparts import counterpart
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.event import Event
from ...canonical.hook import Hook
from ...canonical.tool import ToolCall
from ...providers.catalogue import agents
from ...providers.registry import provider

_ARGS = ("command", "path", "content", "old", "new", "pattern", "url", "query", "prompt")


@cache
def sample_event(wire: Wire, native: str, of: str = kind.SHELL, variant: str = "", text: str = "sample") -> Event:
    """An event as a hook of this wire would be shown it. It is shared, so it is never changed."""
    event = Event(wire.events[native].names[0], native=native, root="/project", cwd="/project", session="session")
    if event.name not in ev.TOOL_EVENTS:
        return event
    call = ToolCall(of, {**dict.fromkeys(_ARGS, text), "path": f"/project/{text}"}, variant=variant)
    return event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))


@dataclass
class MatchedTools:
    kinds: list[str] = field(default_factory=list)  # what the bridge must show it, in whichever agent
    own_kinds: list[str] = field(default_factory=list)  # the built-in ones that its own agent has
    tools: list[str] = field(default_factory=list)  # the target's built-in tools among them
    other_names: list[str] = field(default_factory=list)  # that stand for no kind
    counterparts: dict[str, str] = field(default_factory=dict)  # its agent's tools of no kind -> the target's
    names_mcp: bool = False
    is_open: bool = False  # it may match tools that nobody has listed
    resolved: dict[str, bool] = field(default_factory=dict)  # spares the bridge the regex


def matched_tools(hook: Hook, native: str, target: Wire) -> MatchedTools:
    """The result is shared among hooks that match alike, so it is never changed."""
    return _matched_tools(hook.speaks, hook.matcher, tuple(hook.tools or ()), native, target)


@lru_cache(maxsize=4096)
def _matched_tools(speaks: str, matcher: str | None, tools: tuple[str, ...], native: str, target: Wire) -> MatchedTools:
    hook = Hook("", "", speaks=speaks, matcher=matcher, tools=list(tools) if tools else None)
    wire, matched = wire_for(hook.speaks), MatchedTools()
    limit = wire.events[native].kinds
    for of, theirs, is_own, shown_as in _built_in_calls(wire, target):
        if (limit and of not in limit) or (hook.tools and of not in hook.tools):
            continue
        if is_own and any(_matches_kind(hook, wire, native, of, each, matched) for each in shown_as):
            if any(tool.kind == of for tool in wire.tools):
                matched.own_kinds.append(of)
        elif hook.matcher:
            # The hook is shown the target's own name where its agent has none, or is the target.
            by_name = not is_own or target.agent == wire.agent
            theirs = tuple(name for name in theirs if by_name and _matches(wire, hook.matcher, name, native))
            if not theirs:
                continue
        matched.kinds.append(of)
        matched.tools += theirs
    _add_unlisted(hook, wire, native, matched)
    _add_counterparts(hook, wire, native, target, matched)
    matched.kinds = [of for of in dict.fromkeys(matched.kinds) if not limit or of in limit]
    matched.own_kinds = list(dict.fromkeys(matched.own_kinds))
    matched.tools = list(dict.fromkeys(matched.tools))
    return matched


class _BuiltInCall(NamedTuple):
    """One kind of call, as a hook's own agent and the target know it."""

    kind: str
    target_names: tuple[str, ...]
    is_own: bool  # the hook's agent has a tool for it
    shown_as: tuple[str, ...]  # the variants as which the hook may be shown it


@cache
def _built_in_calls(wire: Wire, target: Wire) -> list[_BuiltInCall]:
    variants = {(tool.kind, tool.variant) for tool in (*wire.tools, *target.tools) if tool.kind in kind.BUILT_IN}
    calls = []
    for of, variant in sorted(variants | {(of, "") for of in kind.BUILT_IN}):
        call = ToolCall(of, {}, variant=variant)
        names = tuple(tool.name for tool in target.tools if (tool.kind, tool.variant) == (of, variant))
        twins = wire.twins_for(call) if target.agent != wire.agent else []
        shown_as = (variant, *(twin.own_variant for twin in twins))
        calls.append(_BuiltInCall(of, names, wire.tool_for(call) is not None, shown_as))
    return calls


def _matches_kind(hook: Hook, wire: Wire, native: str, of: str, variant: str, matched: MatchedTools) -> bool:
    if not hook.matcher:
        return True
    subject = _fixed_subject(wire, native, of, variant)
    if subject is None:
        return True
    matched.resolved[subject] = _matches(wire, hook.matcher, subject, native)
    return matched.resolved[subject]


@cache
def _fixed_subject(wire: Wire, native: str, of: str, variant: str) -> str | None:
    """None where the matcher is ignored, or tested against an argument."""
    subject, other = (wire.subject(sample_event(wire, native, of, variant, text)) for text in ("one", "two"))
    return subject if subject == other else None


@lru_cache(maxsize=256)
def _matches(wire: Wire, matcher: str, subject: str, native: str) -> bool:
    """Each target asks the same."""
    return wire.matches(matcher, subject, native)


def _add_unlisted(hook: Hook, wire: Wire, native: str, matched: MatchedTools) -> None:
    """MCP tools, and tools of no kind."""
    if hook.tools:
        matched.names_mcp = any(name.partition(":")[0] == kind.MCP for name in hook.tools)
        matched.other_names = [name for name in hook.tools if name.partition(":")[0] not in (*kind.BUILT_IN, kind.MCP)]
        _add_unlisted_kinds(matched, is_exact=True)
        return
    named = _named_tools(hook, wire) if wire.subject(sample_event(wire, native)) is not None else None
    names, is_exact = named or ([], False)
    matched.is_open = named is None
    known = {name for tool in wire.tools if tool.kind != kind.OTHER for name in (tool.name, *tool.aliases)}
    for name in (name for name in names if name not in known):
        is_mcp = wire.parse_calls(Event(ev.BEFORE_TOOL, tool_name=name))[0].kind == kind.MCP or not is_word(name, "-")
        if is_mcp:
            matched.names_mcp = True
        else:
            matched.other_names.append(name)
    _add_unlisted_kinds(matched, is_exact)


def _add_counterparts(hook: Hook, wire: Wire, native: str, target: Wire, matched: MatchedTools) -> None:
    if not hook.matcher or hook.tools or wire.agent == target.agent:
        return
    for tool in wire.tools:
        theirs = counterpart(tool, target)
        if theirs and _matches(wire, hook.matcher, tool.name, native):
            matched.counterparts[tool.name] = theirs.name
            matched.tools.append(theirs.name)
            matched.kinds.append(kind.OTHER)
            own_names = wire.names_with_aliases(tool.name)
            matched.other_names = [name for name in matched.other_names if name not in own_names]


def _add_unlisted_kinds(matched: MatchedTools, is_exact: bool) -> None:
    """Unless the hook names its tools exactly, it may match a tool of either kind."""
    if matched.names_mcp or not is_exact:
        matched.kinds.append(kind.MCP)
    if matched.other_names or not is_exact:
        matched.kinds.append(kind.OTHER)


def _named_tools(hook: Hook, wire: Wire) -> tuple[list[str], bool] | None:
    if not hook.matcher:
        return None
    parts = [part.lstrip("^") for part in hook.matcher.split("|")]
    only_mcp_is_open = wire.mcp_prefix and all(is_word(part) or part.startswith(wire.mcp_prefix) for part in parts)
    named = provider(hook.agent).named_tools(hook.matcher)
    return named or ((parts, False) if only_mcp_is_open and "(" not in hook.matcher else None)


def existing_kinds(wire: Wire) -> set[str]:
    """The kinds of tool that an agent has."""
    return {tool.kind for tool in wire.tools} | {kind.MCP}


def reported_kinds(wire: Wire, natives: Iterable[str]) -> set[str]:
    """The kinds of tool whose calls it reports on any of these events."""
    existing = existing_kinds(wire)
    return existing & {of for native in natives for of in wire.events[native].kinds or existing}


@cache
def borrowed_tools(speaks: str) -> dict[str, str]:
    """The other agents' built-in tools that this one does not have by that name, with their kinds."""
    own = {name for tool in wire_for(speaks).tools for name in (tool.name, *tool.aliases)}
    tools = [tool for each in agents() for tool in each.wire.tools]
    return {tool.name: tool.kind for tool in tools if tool.kind in kind.BUILT_IN and tool.name not in own}


def dead_names(hook: Hook, matched: MatchedTools) -> list[str]:
    """An unlisted name may be a real tool of the hook's agent, unless it is retired or a built-in one of another."""
    if hook.tools or not matched.other_names:
        return []
    known = {*borrowed_tools(hook.speaks), *provider(hook.agent).capabilities.retired_tools}
    return [name for name in matched.other_names if name in known]


def matches_nothing(hook: Hook, native: str) -> bool:
    """Whether no tool of its own agent can fit its matcher."""
    if not hook.matcher:
        return False
    matched = matched_tools(hook, native, wire_for(hook.speaks))
    if matched.tools or matched.own_kinds or matched.names_mcp:
        return False
    is_expression = re.search(r"==|&&|\w\([^|?]*[:* /][^|]*\)$", hook.matcher)
    is_dead = matched.other_names and dead_names(hook, matched) == matched.other_names
    return bool(is_expression or is_dead or misspelt_tools(hook))


def misspelt_tools(hook: Hook) -> list[str]:
    """Its agent's tools that the matcher names but for case, width, a stray full stop or two swapped letters."""
    meant = unicodedata.normalize("NFKC", hook.matcher or "").lower().strip(" .,;").split("|")
    meant += [swapped for name in meant for swapped in _with_neighbours_swapped(name)]
    tools = wire_for(hook.speaks).tools
    return list(dict.fromkeys(tool.name for tool in tools if tool.kind != kind.OTHER and tool.name.lower() in meant))


def _with_neighbours_swapped(name: str) -> list[str]:
    return [name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in range(len(name) - 1)]


def matched_starts(hook: Hook, native: str) -> list[str]:
    wire = wire_for(hook.speaks)
    events = [Event(ev.SESSION_START, native=native, cause=cause) for cause in ev.START_CAUSES]
    subjects = {event.cause: wire.subject(event) for event in events if wire.fires(event)}
    return [
        cause
        for cause, subject in subjects.items()
        if not hook.matcher or subject is None or wire.matches(hook.matcher, subject, native)
    ]
