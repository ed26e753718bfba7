"""What a provider declares beyond its wire's event and tool tables."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .event import EVENTS

FIRES, TOOLS = "fires", "tools"
EVERY_EVENT = tuple(EVENTS)


class Caveat(NamedTuple):
    """An event or effect that works, but not on every host or not quite as elsewhere."""

    events: tuple[str, ...]
    effect: str  # or FIRES, for when and where the event fires; TOOLS, for which hosts have `kinds`; or an Event field
    text: str
    remedy: str = ""
    hosts: tuple[str, ...] = ()  # those of `Capabilities.hosts` that it concerns; none for all
    absent: bool = False  # on those hosts it does not work at all
    # Which hooks it concerns: those that watch one of these tools, read this `Event` field, or lack this event.
    kinds: tuple[str, ...] = ()
    reading: str = ""
    unless_on: str = ""


@dataclass(frozen=True)
class Capabilities:
    version: str | None  # the version that was run; None when all is from documentation
    caveats: tuple[Caveat, ...] = ()
    # The optional `Event` fields that its payloads fill, each with the events that do.
    supplies: dict[str, tuple[str, ...]] = field(default_factory=dict)
    start_causes: tuple[str, ...] = ("start",)
    # How long the agent waits at most, by native event; "" stands for all others.
    patience: dict[str, float] = field(default_factory=dict)
    handler_types: dict[str, tuple[str, ...]] = field(default_factory=dict)  # beyond commands, with their events
    steps: tuple[str, ...] = ()  # what the user must do before a new hook runs
    project_gaps: tuple[str, ...] = ()  # where it loads no project hooks
    gaps: tuple[str, ...] = ()  # what no entry can close
    hosts: dict[str, str] = field(default_factory=dict)  # where its engines differ: each one, with its evidence
    retired_tools: tuple[str, ...] = ()  # names that matchers still list, and that no longer match anything

    @property
    def evidence(self) -> str:
        return f"run at {self.version}" if self.version else "from documentation, not run"
