"""Where a plugin goes when hookshift adopts it."""

from __future__ import annotations


def aside(path: str) -> str:
    """A name beside it, so that its imports still resolve, with a suffix that no agent loads."""
    stem, _, suffix = path.rpartition(".")
    return f"{stem}.original.m{suffix[-2:]}"
