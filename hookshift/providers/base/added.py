"""Agents that other packages add.

An entry point in the group `hookshift.agents` has the agent's name, and its value is a Python package that is laid
out like a folder of `agents/`: `config.py`, `wire.py` and, for live runs, `live.py`.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from typing import TypeVar

from ...bridge.wire.base import Wire
from ...canonical.errors import HookshiftError
from .driver import Driver
from .provider import Provider

GROUP = "hookshift.agents"
_NAME = re.compile(r"[a-z][a-z0-9-]*")  # it goes into file names, module names and shell commands
_PACKAGE = re.compile(r"\w+(\.\w+)*")
Member = TypeVar("Member")


@dataclass(frozen=True)
class AddedAgent:
    name: str
    package: str
    distribution: str  # what pip calls it
    fault: str = ""  # why its entry point cannot be used

    def provider(self) -> Provider:
        if self.fault:
            raise self.error(self.fault)
        wire = self._member("wire", "WIRES", dict).get("")
        if not isinstance(wire, Wire) or wire.agent != self.name:
            raise self.error(f'{self.package}.wire.WIRES[""] must be a Wire whose agent is {self.name!r}')
        provider = self._member("config", "PROVIDER", Provider)
        if provider.name != self.name:
            raise self.error(f"{self.package}.config.PROVIDER is named {provider.name!r}")
        return provider

    def driver(self) -> Driver | None:
        self.provider()  # says what is wrong, if the package is broken
        return self._member("live", "DRIVER", Driver) if find_spec(f"{self.package}.live") else None

    def error(self, cause: str) -> HookshiftError:
        message = f"the package {self.distribution} cannot add the agent {self.name!r}: {cause}"
        return HookshiftError(message, detail=f"Correct or uninstall {self.distribution}.")

    def _member(self, module: str, name: str, expected: type[Member]) -> Member:
        try:
            member = getattr(import_module(f"{self.package}.{module}"), name, None)
        except Exception as error:  # someone else's code may raise anything
            raise self.error(f"importing {self.package}.{module} raised {type(error).__name__}: {error}") from error
        if not isinstance(member, expected):
            raise self.error(f"{self.package}.{module}.{name} must be a {expected.__name__}")
        return member


def added_agents(taken: Collection[str]) -> dict[str, AddedAgent]:
    """By name. It imports none of them and raises nothing: a faulty one says so when it is first used."""
    found: dict[str, AddedAgent] = {}
    for entry in entry_points(group=GROUP):
        added = AddedAgent(entry.name, entry.value, entry.dist.name if entry.dist else entry.value)
        found[entry.name] = replace(added, fault=_fault(entry, taken, found.get(entry.name)))
    return found


def _fault(entry: EntryPoint, taken: Collection[str], earlier: AddedAgent | None) -> str:
    if entry.name in taken:
        return "hookshift itself uses that name"
    if earlier:
        return f"the package {earlier.distribution} adds it too"
    if not _NAME.fullmatch(entry.name):
        return "a name starts with a lower-case letter, and holds only such letters, digits and hyphens"
    if not _PACKAGE.fullmatch(entry.value):
        return f"its entry point must name a Python package, not {entry.value!r}"
    return ""
