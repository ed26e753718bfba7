"""The agents that hookshift knows. Each folder of `agents/` is one, and its modules load on first use."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from ..canonical.errors import HookshiftError
from .base.driver import Driver
from .base.provider import Provider

_FOLDER = Path(__file__).with_name("agents")
AGENTS = tuple(sorted(each.parent.name.replace("_", "-") for each in _FOLDER.glob("*/config.py")))
RUNNABLE = tuple(sorted(each.parent.name.replace("_", "-") for each in _FOLDER.glob("*/live.py")))


def agent(name: str) -> Provider:
    found: Provider = import_module(f"{_package_of(name)}.config").PROVIDER
    return found


def agents() -> list[Provider]:
    return [agent(name) for name in AGENTS]


def driver(name: str) -> Driver:
    if name not in RUNNABLE:
        raise HookshiftError(f"{name} cannot be run against a scripted model. These can: {', '.join(RUNNABLE)}.")
    found: Driver = import_module(f"{_package_of(name)}.live").DRIVER
    return found


def _package_of(name: str) -> str:
    return f"{__package__}.agents.{name.replace('-', '_')}"
