"""The agents that hookshift knows: each folder of `agents/`, and those that other packages add."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..bridge.wire.lookup import ADDED_WIRES
from ..canonical.errors import HookshiftError
from .base.added import added_agents
from .base.provider import Provider

if TYPE_CHECKING:
    from .base.driver import Driver
    from .base.package import PackageFormat


def _folders_with(group: str, file: str) -> tuple[str, ...]:
    folders = Path(__file__).with_name(group).iterdir()
    return tuple(sorted(folder.name.replace("_", "-") for folder in folders if (folder / file).is_file()))


_BUILT_IN = _folders_with("agents", "config.py")
RUNNABLE = _folders_with("agents", "live.py")  # the built-in agents that have a live driver
PACKAGED = _folders_with("agents", "package.py")  # and those whose installable package can be written
ADDED = added_agents(taken=(*_BUILT_IN, *_folders_with("interchange", "config.py"), "all"))
AGENTS = tuple(sorted({*_BUILT_IN, *ADDED}))
ADDED_WIRES.update({name: f"{added.package}.wire" for name, added in ADDED.items() if not added.fault})


@cache
def agent(name: str) -> Provider:
    """Its modules load on first use."""
    if name in ADDED:
        return ADDED[name].provider()
    found: Provider = import_module(f"{_package_of(name)}.config").PROVIDER
    return found


def agents() -> list[Provider]:
    return [agent(name) for name in AGENTS]


def is_runnable(name: str) -> bool:
    return ADDED[name].driver() is not None if name in ADDED else name in RUNNABLE


def driver(name: str) -> Driver:
    if name in ADDED and (added := ADDED[name].driver()):
        return added
    if name not in RUNNABLE:
        raise HookshiftError(f"{name} cannot be run against a scripted model. These can: {', '.join(RUNNABLE)}.")
    found: Driver = import_module(f"{_package_of(name)}.live").DRIVER
    return found


def package_format(name: str) -> PackageFormat:
    if name not in PACKAGED:
        raise HookshiftError(f"no package can be made for {name}. These take one: {', '.join(PACKAGED)}.")
    found: PackageFormat = import_module(f"{_package_of(name)}.package").FORMAT
    return found


def _package_of(name: str) -> str:
    return f"{__package__}.agents.{name.replace('-', '_')}"
