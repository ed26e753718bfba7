"""Finds a wire by name. Only that wire's module is imported, so a hook call loads two wires and not twenty."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .base import Wire

_INTERCHANGE = ("canonical", "hif")
# Agent -> module, for agents that other packages add. The catalogue fills it, so in a project's bridge it stays empty.
ADDED_WIRES: dict[str, str] = {}


def wire_module(name: str) -> str:
    return ADDED_WIRES.get(name) or built_in_module(name)


def built_in_module(name: str) -> str:
    group = "interchange" if name in _INTERCHANGE else "agents"
    return f"{__name__.partition('.')[0]}.providers.{group}.{name.replace('-', '_')}.wire"


def wire_for(speaks: str) -> Wire:
    """The wire of `agent` or `agent/dialect`."""
    name, _, dialect = speaks.partition("/")
    wire: Wire = __import__(wire_module(name), fromlist=["WIRES"]).WIRES[dialect]
    return wire
