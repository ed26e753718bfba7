"""Where one hook goes in one target: under which native events, through the bridge or as a plain entry."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...bridge.wire.base import On
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.event import Event
from ...canonical.hook import Hook
from ...providers.base.provider import Provider, native_of
from ...providers.base.registration import PlainEntry
from ..manifest.built_in import EVERY_KIND, JOURNAL, journal_events
from ..manifest.hook_state import missing_key
from .matched_tools import MatchedTools, matched_starts, matched_tools

# The target itself has to run these; their keys are the same wherever they exist.
NATIVE_TYPES = {"prompt": ("prompt", "model"), "agent": ("prompt", "model"), "mcp_tool": ("server", "tool", "input")}


@dataclass
class Placement:
    hook: Hook
    target: Provider
    native: str = ""  # the event that it was written for
    on: list[str] = field(default_factory=list)  # canonical events
    matched: MatchedTools = field(default_factory=MatchedTools)
    natives: list[str] = field(default_factory=list)  # the target's events that stand for them
    plain: list[PlainEntry] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # what its text shows that it needs of the bridge
    needs: list[str] = field(default_factory=list)  # the Event fields that the bridge fills from the whole session
    sure_needs: list[str] = field(default_factory=list)  # those of them that its text shows it to read

    @property
    def is_bridged(self) -> bool:
        return bool(self.natives) and self.hook.bridge and self.hook.type not in NATIVE_TYPES

    @property
    def is_placed(self) -> bool:
        return self.is_bridged or bool(self.plain)

    def events(self) -> list[Event]:
        """Each way in which the target reports it."""
        reports = {native: self.target.wire.events[native] for native in self.natives}
        return [Event(name, native=native) for name in self.on for native, on in reports.items() if _reports(on, name)]


def place(hook: Hook, target: Provider) -> Placement:
    placement = Placement(hook, target)
    if hook.event not in ev.EVENTS:
        agent, _, native = hook.event.partition(":")
        if (
            agent == target.name
            and target.takes_own_event(native)
            and hook.enabled
            and not (hook.only_in or hook.within)
            and not missing_key(hook)
        ):
            placement.plain = [PlainEntry(native, hook.matcher, hook)]
        return placement
    if hook.type == JOURNAL:
        return _journal_placement(hook, target)
    wire = wire_for(hook.speaks)
    placement.native = native_of(wire, hook)
    placement.on = list(wire.events[placement.native].names)
    if wire.exit_is_success and placement.on == [ev.AFTER_TOOL]:
        placement.on.append(ev.TOOL_FAILURE)
    if hook.event in ev.TOOL_EVENTS:
        placement.matched = matched_tools(hook, placement.native, target.wire)
    if hook.enabled and not hook.only_in:
        placement.natives = _natives(placement)
    if placement.natives and not placement.is_bridged:
        placement.plain = _plain_entries(placement)
    return placement


def _journal_placement(hook: Hook, target: Provider) -> Placement:
    entries = {native: on for native, on in target.wire.events.items() if on.entry}
    heard = [name for name in journal_events(hook, target) if any(_reports(on, name) for on in entries.values())]
    natives = [native for native, on in entries.items() if any(_reports(on, name) for name in heard)]
    return Placement(hook, target, hook.event, heard, MatchedTools(list(EVERY_KIND), is_open=True), natives)


def _reports(on: On, event: str) -> bool:
    return event in on.names or event in on.also


def _natives(placement: Placement) -> list[str]:
    wire = placement.target.wire
    natives = [name for name, on in wire.events.items() if on.entry and any(_reports(on, e) for e in placement.on)]
    if placement.hook.event == ev.SESSION_START:
        starts = [Event(ev.SESSION_START, cause=cause) for cause in matched_starts(placement.hook, placement.native)]
        return [name for name in natives if any(wire.fires(start.but(native=name)) for start in starts)] or natives[:1]
    kinds = set(placement.matched.kinds)
    fitting = [name for name in natives if not wire.events[name].kinds or kinds & set(wire.events[name].kinds)]
    return fitting or natives[:1]


def _plain_entries(placement: Placement) -> list[PlainEntry]:
    hook, target, matched = placement.hook, placement.target, placement.matched
    runs_type = hook.type == "command" or hook.event in target.capabilities.handler_types.get(hook.type, ())
    if not (target.takes_plain_entries and runs_type) or missing_key(hook) or hook.within:
        return []
    if hook.agent == target.name and not hook.tools:
        return [PlainEntry(placement.native, hook.matcher, hook)]
    matcher = hook.matcher
    if hook.event in ev.TOOL_EVENTS:
        is_everything = matched.is_open and len(matched.kinds) > len(kind.BUILT_IN)
        matcher = None if is_everything else target.tool_filter(matched.tools + matched.other_names, matched.names_mcp)
        limits = [target.wire.events[native].kinds for native in placement.natives]
        is_limited = all(limit and kind.OTHER not in limit for limit in limits)
        if matcher is None and not is_everything and not is_limited:
            return []  # it would fire for tools that it never watched
    if hook.type in NATIVE_TYPES:
        kept = {key: value for key, value in hook.extra.items() if key in NATIVE_TYPES[hook.type]}
        hook = replace(hook, speaks=target.name, extra=kept)
    return [PlainEntry(native, matcher, hook) for native in placement.natives]
