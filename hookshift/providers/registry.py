"""Every provider, by name. A provider's modules load on first use."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from pathlib import Path

from ..canonical.errors import HookshiftError, near_miss
from .project import PROJECT, USER, Project, git_root
from .provider import Provider

_FOLDER = Path(__file__).parent
# Each folder with a config.py is a provider. These are formats, and the others are agents.
FORMATS = ("canonical", "hif", "cline-policy")
NAMES = tuple(sorted(each.parent.name.replace("_", "-") for each in _FOLDER.glob("*/config.py")))
AGENTS = tuple(name for name in NAMES if name not in FORMATS)


def provider(name: str) -> Provider:
    if name not in NAMES:
        raise HookshiftError(f"unknown agent {name!r}.{near_miss(name, list(AGENTS))} Agents: {', '.join(AGENTS)}.")
    found: Provider = import_module(f"{__package__}.{name.replace('-', '_')}.config").PROVIDER
    return found


def agents() -> list[Provider]:
    return [provider(name) for name in AGENTS]


@cache
def guests_of(name: str) -> list[Provider]:
    """The agents that load this one's files too. Importing every provider to ask would slow each conversion."""
    configs = {agent: _FOLDER / agent.replace("-", "_") / "config.py" for agent in AGENTS}
    naming = (agent for agent, config in configs.items() if f'"{name}"' in config.read_text("utf-8"))
    return [each for each in map(provider, naming) if name in each.also_loads]


def open_project(folder: str | os.PathLike[str] | None = None, scope: str = PROJECT) -> Project:
    """Without a folder: the git root, else the current folder."""
    if scope == USER:
        variables = {top: where for each in agents() for top, where in each.home_variables.items()}
        moved = {top: Path(os.environ[name], below) for top, (name, below) in variables.items() if os.environ.get(name)}
        return Project(Path.home(), USER, moved)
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
    from shutil import which

    places = (project, open_project(scope=USER))
    return [
        each
        for each in agents()
        if any(place.path(sign).exists() for place in places for sign in each.signs)
        or (each.binary and which(each.binary))
    ]
