"""Compiles one target's placements into its entries, and into the routes that the bridge reads."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...bridge.routes import KEEPS_STOP, KEEPS_TEXTS, VERSION
from ...bridge.text.values import present
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.hook import Hook
from ...formats.json_layout import laid_out
from ...providers.base.layout import pack_holding
from ...providers.base.provider import Provider
from ...providers.base.registration import Entry
from ...providers.registry import also_loaded_by, provider
from ..manifest.built_in import BUILT_IN_TYPES, EVERY_KIND, JOURNAL, route_settings
from .following import FollowThrough
from .memory import Remembering, remembering
from .placement import Placement
from .standing_entries import HEAD_START, LEAST_WAIT, StandingEntries

_NOT_FOR_THE_BRIDGE = ("event", "source_event", "async", "extra", "origin")
_NEW_WAIT = 3600  # the longest that no agent is known to warn of
_MOST_WAIT, _SPARE = 86_400, 10


@dataclass
class Routes:
    target: Provider
    scope: str
    placed: dict[str, list[Placement]] = field(default_factory=dict)  # by native event, in running order
    held: set[str] = field(default_factory=set)  # the hooks whose own agent still runs them
    standing: StandingEntries = field(default_factory=StandingEntries)
    may_raise_waits: bool = False
    following: dict[str, FollowThrough] = field(default_factory=dict)  # by hook name
    listening: dict[str, list[Placement]] = field(default_factory=dict)  # by native event: heard for another's sake

    def add(self, placement: Placement) -> None:
        for native in placement.natives:
            self.placed.setdefault(native, []).append(placement)

    def follow(self, hook: Hook, following: FollowThrough) -> None:
        self.following[hook.name] = following
        for placement in (*following.carriers, *following.barriers):
            for native in placement.natives:
                self.listening.setdefault(native, []).append(placement)

    def add_displaced(self, hook: Hook, native: str) -> None:
        """A hook that stood in our slot runs first, on all that the slot is sent."""
        on = self.target.wire.events[native]
        placement = Placement(hook, self.target, native, [*on.names, *on.also], natives=[native])
        placement.matched.kinds = list(EVERY_KIND)
        self.placed[native].insert(0, placement)

    @property
    def placements(self) -> list[Placement]:
        """A hook that goes under several events is among them once for each."""
        return [placement for placed in self.placed.values() for placement in placed]

    @property
    def guests(self) -> list[str]:
        return [
            each.name for each in also_loaded_by(self.target.name) if self.scope in each.also_loads[self.target.name]
        ]

    def entries(self) -> list[Entry]:
        events = self.target.wire.events
        ends = [name for name, on in events.items() if on.entry and ev.SESSION_END in (*on.names, *on.also)]
        heard = {*self.placed, *self.listening, *self.remembering.required}
        # The end of a session also ends its plugin host.
        return [self._entry(native) for native in events if native in heard or (self.has_plugins and native in ends)]

    @cached_property
    def remembering(self) -> Remembering:
        late = {name for name, following in self.following.items() if following.finishes_late}
        return remembering(self.target, self.placements, late)

    @property
    def has_plugins(self) -> bool:
        return any(each.hook.type == "plugin" for each in self.placements)

    def _entry(self, native: str) -> Entry:
        placed, event = self.placed.get(native, []), self.target.wire.events[native].names[0]
        all_matched = [each.matched for each in (*placed, *self.listening.get(native, []))]
        names = [name for matched in all_matched for name in matched.tools + matched.other_names]
        records_calls = event in ev.TOOL_EVENTS and native in self.remembering.required
        is_open = event not in ev.TOOL_EVENTS or records_calls or any(matched.is_open for matched in all_matched)
        return Entry(
            native,
            tools=None if is_open else self.standing.in_order(native, names),
            mcp=records_calls or any(kind.MCP in matched.kinds for matched in all_matched),
            seconds=min(max_wait(self.target, native), self._wait(native)),
            closed=event == ev.BEFORE_TOOL and any(hook.on_failure == "block" for hook in self._waited_for(native)),
            remembers=native in self.remembering.opens,
        )

    def _waited_for(self, native: str) -> list[Hook]:
        return [each.hook for each in self.placed.get(native, []) if not each.hook.background]

    def _wait(self, native: str) -> int:
        """A new entry has time to spare, so that it need not change when hooks are added."""
        kept = self.standing.waits.get(native)
        if kept and not (self.may_raise_waits and self.is_short_of_time(native, kept)):
            return kept
        return max(_NEW_WAIT, math.ceil(self._stated_seconds(native) + _SPARE))

    def _stated_seconds(self, native: str) -> float:
        return min(sum(hook.timeout or 0 for hook in self._waited_for(native)), _MOST_WAIT - _SPARE)

    def is_short_of_time(self, native: str, wait: float) -> bool:
        """Whether an entry with this timeout waits less long than its hooks ask for, and than the agent could."""
        return wait < max_wait(self.target, native) and bridge_seconds(wait) < self._stated_seconds(native)

    def _times(self, entry: Entry) -> dict[str, float]:
        """The bridge allows its hooks what they need, however long the agent would wait."""
        started = [hook for hook in self._waited_for(entry.native) if hook.type not in BUILT_IN_TYPES]
        needed = sum(hook.timeout or wire_for(hook.speaks).default_timeout for hook in started) + _SPARE
        allowed = min(entry.seconds, max(LEAST_WAIT, math.ceil(min(needed, _MOST_WAIT))))
        return {"seconds": bridge_seconds(allowed), **({"wait": entry.seconds} if allowed < entry.seconds else {})}

    def text(self, files: list[str]) -> str:
        head = {"version": VERSION, "agent": self.target.name, "scope": self.scope, "files": files}
        optional = {"guests": self.guests, "partner": self.target.partner, "plugins": self.has_plugins}
        optional["keeps"] = self._keeps()
        head |= {key: value for key, value in optional.items() if value}
        events = {}
        for entry in self.entries():
            placed = self.placed.get(entry.native, [])
            guards = any(each.hook.blocking and not each.hook.background for each in placed)
            hooks = [self._route(each) for each in placed]
            times = self._times(entry)
            _share_out(times["seconds"], hooks)
            events[entry.native] = {**times, "guards": guards, **self._memory_steps(entry), "hooks": hooks}
        return laid_out({**head, "events": events})

    def _keeps(self) -> list[str]:
        followed = self.following.values()
        wanted = {
            KEEPS_STOP: any(each.keeps_stop for each in followed),
            KEEPS_TEXTS: any(each.finishes_late or each.defers_context for each in followed),
        }
        return [name for name, is_wanted in wanted.items() if is_wanted]

    def _memory_steps(self, entry: Entry) -> dict[str, bool]:
        steps = {"remembers": entry.remembers, "forgets": entry.native in self.remembering.forgets}
        return {step: True for step, is_due in steps.items() if is_due}

    def _route(self, placement: Placement) -> dict[str, Any]:
        hook, origin = placement.hook, placement.hook.origin
        if hook.type in BUILT_IN_TYPES:
            head = {"name": hook.name, "type": hook.type, "on": placement.on, **present(within=hook.within)}
            return head | route_settings(hook, self.target)
        following = self.following.get(hook.name, FollowThrough())
        derived = {
            "native": placement.native,
            "background": hook.background,
            "in_order": hook.extra.get("sequential") is True,
            "cannot_refuse": following.cannot_refuse,
            "finishes_late": following.finishes_late,
            "on": placement.on,
            **dict.fromkeys(placement.flags, True),
            "needs": placement.needs,
            "resolved": placement.matched.resolved,
            "script": provider(hook.agent).script(hook),
            "pack": origin and pack_holding(origin.file),
            "held_by": origin and self._is_run_by_a_guest(hook.name, origin.agent) and [origin.agent, origin.file],
        }
        given = {key: value for key, value in hook.to_dict().items() if key not in _NOT_FOR_THE_BRIDGE}
        return given | {"kinds": placement.matched.kinds} | {key: value for key, value in derived.items() if value}

    def _is_run_by_a_guest(self, name: str, agent: str) -> bool:
        """Only an agent that loads these entries too could run a hook twice through them."""
        return name in self.held and agent in self.guests


def _share_out(seconds: float, hooks: list[dict[str, Any]]) -> None:
    """A hook that can finish late leaves half of the time to those that cannot."""
    started = [hook for hook in hooks if hook.get("type") != JOURNAL and not hook.get("background")]
    if not all(hook.get("finishes_late") for hook in started):
        for hook in (hook for hook in started if hook.get("finishes_late")):
            hook["leaves"] = round(seconds / 2, 2)


def max_wait(target: Provider, native: str) -> float:
    limits = target.capabilities.max_wait
    return limits.get(native, limits.get("", math.inf))


def bridge_seconds(agent_seconds: float) -> float:
    """The bridge has to answer before the agent stops waiting."""
    return round(agent_seconds - min(HEAD_START, agent_seconds / 6), 2)
