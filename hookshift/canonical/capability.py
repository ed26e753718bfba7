"""What a provider declares beyond its wire's event and tool tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .event import EVENTS
from .tool import MCP, SHELL

FIRES, TOOLS = "fires", "tools"
EVERY_EVENT = tuple(EVENTS)
COMMANDS_AND_MCP = (SHELL, MCP)


class Caveat(NamedTuple):
    """An event or effect that works, but not on every host or not quite as elsewhere."""

    events: tuple[str, ...]
    effect: str  # or FIRES, for when and where the event fires; TOOLS, for which hosts have `kinds`; or an Event field
    text: str
    remedy: str = ""
    surfaces: tuple[str, ...] = ()  # those of `Capabilities.surfaces` that it concerns; none for all
    absent: bool = False  # on those hosts it does not work at all
    loses_guards: bool = False  # those hosts are so common that a guard counts as lost
    # Which hooks it concerns: those that watch one of these tools, read this `Event` field, or lack this event.
    kinds: tuple[str, ...] = ()
    reading: str = ""
    unless_on: str = ""


class KeyLimit(NamedTuple):
    """Keys of an agent's payload that its hooks do not get exactly so in any other agent."""

    keys: str  # dotted paths, with spaces between them
    events: tuple[str, ...] = EVERY_EVENT
    kinds: tuple[str, ...] = ()  # the tools that it concerns; none for all
    text: str = ""  # a sentence on how they differ; none where they are missing
    speaks: str = ""  # the dialect that it concerns; none for all


class Habit(NamedTuple):
    """A way in which an agent's events fire or its answers work, and in which no other agent's do."""

    events: tuple[str, ...]
    text: str  # what holds for a hook that has left it: a clause on its firing, or a sentence on an effect
    speaks: str = ""  # the dialect that it concerns; none for all
    effect: str = FIRES


class Capabilities(NamedTuple):
    version: str | None  # the version that was run; None when all is from documentation
    caveats: tuple[Caveat, ...] = ()
    # The optional `Event` fields that its payloads fill, each with the events that do.
    supplies: Mapping[str, tuple[str, ...]] = {}
    # The tools whose result is their output and no more: no line numbers, no wrapper, no words of the agent.
    plain_results: tuple[str, ...] = ()
    habits: tuple[Habit, ...] = ()
    key_limits: tuple[KeyLimit, ...] = ()
    constant_keys: tuple[str, ...] = ()  # those to which the agent itself always gives the value that its wire does
    # It sets these for its hooks, but so may a user, which is why they stay for the hooks of other agents.
    general_variables: tuple[str, ...] = ()
    start_causes: tuple[str, ...] = ("start",)
    # How long the agent waits at most, by native event; "" stands for all others.
    max_wait: Mapping[str, float] = {}
    handler_types: Mapping[str, tuple[str, ...]] = {}  # beyond commands, with their events
    late_context: bool = False  # an async hook's context reaches the model when the hook ends
    steps: tuple[str, ...] = ()  # what the user must do before a new hook runs
    project_gaps: tuple[str, ...] = ()  # where it loads no project hooks
    gaps: tuple[str, ...] = ()  # what no entry can close
    windows_gaps: tuple[str, ...] = ()
    surfaces: Mapping[str, str] = {}  # where its engines differ: each one, with its evidence
    retired_tools: tuple[str, ...] = ()  # names that matchers still list, and that no longer match anything
    project_hides_user: bool = False  # where the project has a hook file, the user's is not loaded

    @property
    def evidence(self) -> str:
        return f"run at {self.version}" if self.version else "from documentation, not run"
