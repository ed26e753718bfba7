"""The entries that a target holds now. A plan keeps their text, as an agent may stop trusting one that changes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...bridge.text.values import listed, mapping, parsed
from ...canonical.errors import HookshiftError
from ...providers.base.layout import routes_file
from ...providers.base.project import Project
from ...providers.base.provider import Found, Provider, native_of

LEAST_WAIT = 60
HEAD_START = 2  # seconds by which the bridge answers before the agent stops waiting


@dataclass
class StandingEntries:
    """Both tables are by native event."""

    waits: dict[str, int] = field(default_factory=dict)
    found: dict[str, Found] = field(default_factory=dict)

    @classmethod
    def read(cls, project: Project, target: Provider) -> StandingEntries:
        routes = mapping(parsed(project.text(routes_file(target.name))))
        waits = {native: wait for native, event in mapping(routes, "events").items() if (wait := _wait_of(event))}
        files = [file for file in target.files(project) if file in listed(routes, "files")] if routes else []
        return cls(waits, {native_of(target.wire, each.hook): each for each in _bridge_entries(project, target, files)})

    def in_order(self, native: str, tools: Iterable[str]) -> list[str]:
        """Each tool once: those that the entry's matcher names as it names them, and then the others."""
        matcher = self.found[native].hook.matcher if native in self.found else None
        named = re.findall(r"[\w.-]+", (matcher or "").replace("\\", ""))
        return sorted(dict.fromkeys(tools), key=lambda tool: named.index(tool) if tool in named else len(named))


def _wait_of(event: object) -> int | None:
    """Routes name the agent's wait only where it does not follow from the bridge's own seconds."""
    wait, seconds = mapping(event).get("wait"), mapping(event).get("seconds")
    if wait is None and isinstance(seconds, int | float):
        wait = seconds + HEAD_START
    return round(wait) if isinstance(wait, int | float) and LEAST_WAIT <= wait < math.inf else None


def _bridge_entries(project: Project, target: Provider, files: list[str]) -> Iterator[Found]:
    for file in files:
        try:
            yield from (each for each in target.read(project, file).found if each.is_bridge)
        except HookshiftError:
            continue  # the step that edits this file reports it
