"""What the routes that are in a project now say, which holds until a plan has replaced them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath

from ...bridge.text.values import listed, mapping, parsed, string
from ...providers.base import layout
from ...providers.base.project import Project
from ...providers.registry import is_provider


def routed_agents(project: Project) -> tuple[set[str], set[str]]:
    """The targets that can call the bridge, and the agents whose dialects their hooks speak."""
    targets, sources = [], []
    for file in project.matching(layout.routes_file("*")):
        routes = mapping(parsed(project.text(file)))
        targets += [routes.get("agent"), *listed(routes, "guests")]
        for entry in mapping(routes, "events").values():
            sources += [str(mapping(hook).get("speaks")).partition("/")[0] for hook in listed(entry, "hooks")]
    return _known(targets), _known(sources)


def routed_hooks(project: Project) -> dict[str, list[str]]:
    """The names of the hooks that the bridge runs, by target."""
    routed = {}
    for agent in sorted(_known(PurePosixPath(file).stem for file in project.matching(layout.routes_file("*")))):
        events = mapping(parsed(project.text(layout.routes_file(agent))), "events")
        if names := [string(hook, "name") for entry in events.values() for hook in listed(entry, "hooks")]:
            routed[agent] = list(dict.fromkeys(names))
    return routed


def _known(names: Iterable[object]) -> set[str]:
    return {name for name in names if isinstance(name, str) and is_provider(name)}
