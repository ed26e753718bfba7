"""Finds what reads and what writes an agent's transcript: READER and WRITER, in conversation.py beside its wire."""

from __future__ import annotations

from ...wire.lookup import built_in_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .reader import Reader
    from .writer import Writer


def format_module(agent: str) -> str:
    """There may be no such module."""
    return f"{built_in_module(agent).rpartition('.')[0]}.conversation"


def reader_of(agent: str) -> type[Reader] | None:
    return getattr(_module(agent), "READER", None)


def writer_of(agent: str) -> type[Writer] | None:
    return getattr(_module(agent), "WRITER", None)


def _module(agent: str) -> object:
    name = format_module(agent)
    try:
        return __import__(name, fromlist=["READER"])
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            return None
        raise
