"""Every provider, by name: the agents and the interchange formats. A provider's modules load on first use."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from shutil import which

from ..canonical.errors import HookshiftError, near_miss
from .base.project import PROJECT, USER, Project, git_root
from .base.provider import Provider
from .catalogue import FORMATS, agent, agent_names, agents, is_agent, refuse_if_hookless


def provider_names() -> list[str]:
    return sorted((*agent_names(), *FORMATS))


def is_provider(name: str) -> bool:
    return name in FORMATS or is_agent(name)


def provider(name: str) -> Provider:
    if is_agent(name):
        return agent(name)
    if name not in FORMATS:
        refuse_if_hookless(name)
        known = agent_names()
        raise HookshiftError(f"unknown agent {name!r}.{near_miss(name, known)} Agents: {', '.join(known)}.")
    found: Provider = import_module(f"{__package__}.interchange.{name.replace('-', '_')}.config").PROVIDER
    return found


def also_loaded_by(name: str) -> list[Provider]:
    """The agents that load this one's hook files too."""
    return [each for each in agents() if name in each.also_loads] if provider(name).has_guests else []


def open_home(among: Iterable[Provider]) -> Project:
    """The user's home, with the folders of these agents where their variables put them."""
    moved = {name: place for each in among for name, place in each.moved_folders().items()}
    inner_folders_first = dict(sorted(moved.items(), reverse=True))
    return Project(Path.home(), USER, inner_folders_first)


def open_project(folder: str | os.PathLike[str] | None = None, scope: str = PROJECT) -> Project:
    """Without a folder: the git root, else the current folder."""
    if scope == USER:
        return open_home(agents())
    if scope != PROJECT:
        raise HookshiftError(f"unknown scope {scope!r}: use project or user")
    root = Path(folder).resolve() if folder else git_root(Path.cwd()) or Path.cwd()
    if not root.is_dir():
        raise HookshiftError("is not a folder", str(folder))
    return Project(root)


def target(name: str) -> Provider:
    found = provider(name)
    if not found.is_target:
        raise HookshiftError(f"hooks cannot be installed in {name}")
    return found


def agents_in_use(project: Project) -> list[Provider]:
    """Those with a folder in the project or the home, or a program on PATH."""
    places = (project, open_project(scope=USER))
    return [
        each
        for each in agents()
        if any(place.path(path).exists() for place in places for path in each.detect_paths)
        or (each.binary and which(each.binary))
    ]
