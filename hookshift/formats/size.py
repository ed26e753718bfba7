"""Limits on a document's shape. A parser spends hundreds of bytes on a value that takes two in the file."""

from __future__ import annotations

from ..canonical.errors import HookshiftError

MAX_DEPTH = 100
MAX_VALUES = 250_000


def too_deep(file: str, line: int | None = None) -> HookshiftError:
    return HookshiftError(f"nested more than {MAX_DEPTH} levels deep", file, line)


def too_many_values(file: str) -> HookshiftError:
    return HookshiftError(f"holds more than {MAX_VALUES:,} values; move the bulk of them to another file", file)


def refuse_too_many(text: str, separators: str, file: str) -> None:
    """For a parser that cannot be stopped half-way: each separator may start a value."""
    if sum(map(text.count, separators)) > MAX_VALUES:
        raise too_many_values(file)
