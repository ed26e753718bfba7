"""The agents that hookshift knows: each folder of `agents/`, and those that other packages add."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..bridge.wire.lookup import ADDED_WIRES
from ..canonical.errors import HookshiftError
from .base.provider import Provider

if TYPE_CHECKING:
    from .base.added import AddedAgent
    from .base.driver import Driver
    from .base.package import PackageFormat


def _folders_with(group: str, file: str) -> tuple[str, ...]:
    folders = Path(__file__).with_name(group).iterdir()
    return tuple(sorted(folder.name.replace("_", "-") for folder in folders if (folder / file).is_file()))


_BUILT_IN = _folders_with("agents", "config.py")
RUNNABLE = _folders_with("agents", "live.py")  # the built-in agents that have a live driver
PACKAGED = _folders_with("agents", "package.py")  # and those whose installable package can be written
FORMATS = _folders_with("interchange", "config.py")  # hooks can be written in these, and no agent loads them
_RESERVED = (*_BUILT_IN, *FORMATS, "all")
_STARTING_NO_HOOK = dict.fromkeys(("continue", "continue-cli"), "Continue's CLI 1.5.47")


@cache
def _added() -> dict[str, AddedAgent]:
    """Entry points are read on first use, as a command that names only built-in agents does not need them."""
    from .base.added import added_agents

    found = added_agents(taken=_RESERVED)
    ADDED_WIRES.update({name: f"{added.package}.wire" for name, added in found.items() if not added.fault})
    return found


@cache
def _added_providers() -> dict[str, Provider]:
    providers = {name: added.provider() for name, added in _added().items()}
    for name, provider in providers.items():
        for host in provider.also_loads:
            if host not in _BUILT_IN or not agent(host).has_guests:
                raise _added()[name].error(f"its also_loads names {host}, whose files hookshift does not share")
    return providers


def added_agent(name: str) -> AddedAgent | None:
    return None if name in _RESERVED else _added().get(name)


def is_agent(name: str) -> bool:
    return name in _BUILT_IN or added_agent(name) is not None


def refuse_if_hookless(name: str) -> None:
    """A package may still add such an agent, once a later release of it runs hooks."""
    if name in _STARTING_NO_HOOK and not is_agent(name):
        raise HookshiftError(
            f"{_STARTING_NO_HOOK[name]} starts no hook at all, even one in its own settings, "
            f"so {name} can be neither a target nor a source."
        )


def agent_names() -> list[str]:
    return sorted({*_BUILT_IN, *_added()})


@cache
def agent(name: str) -> Provider:
    """Its modules load on first use."""
    if name not in _BUILT_IN:
        return _added_providers()[name]
    found: Provider = import_module(f"{_package_of(name)}.config").PROVIDER
    return found


def agents() -> list[Provider]:
    return sorted([*map(agent, _BUILT_IN), *_added_providers().values()], key=lambda each: each.name)


def is_runnable(name: str) -> bool:
    added = added_agent(name)
    return added.driver() is not None if added else name in RUNNABLE


def driver(name: str) -> Driver:
    if (added := added_agent(name)) and (own := added.driver()):
        return own
    if name not in RUNNABLE:
        refuse_if_hookless(name)
        raise HookshiftError(f"{name} cannot be run against a scripted model. These can: {', '.join(RUNNABLE)}.")
    found: Driver = import_module(f"{_package_of(name)}.live").DRIVER
    return found


def package_format(name: str) -> PackageFormat:
    if name not in PACKAGED:
        refuse_if_hookless(name)
        raise HookshiftError(f"no package can be made for {name}. These take one: {', '.join(PACKAGED)}.")
    found: PackageFormat = import_module(f"{_package_of(name)}.package").FORMAT
    return found


def _package_of(name: str) -> str:
    return f"{__package__}.agents.{name.replace('-', '_')}"
