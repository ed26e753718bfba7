"""Paths as agents spell them, with forward slashes on every system."""

from __future__ import annotations

import os
import posixpath
import sys


def slashed(path: str) -> str:
    """Turns `C:\\a`, `/c:/a` and their long form into `C:/a`; a POSIX path stays as it is."""
    if sys.platform == "win32" and path.startswith("\\\\"):
        return absolute(path, path)
    drive = path[1:] if path[:1] == "/" else path
    if drive[:1].isalpha() and drive[1:3] in (":\\", ":/"):
        return drive[0].upper() + drive[1:].replace("\\", "/")
    return path


def absolute(path: str, base: str) -> str:
    if sys.platform == "win32" or base.startswith("\\\\") or slashed(base)[1:3] == ":/":
        from . import windows_paths

        return windows_paths.absolute(path, base)
    path = slashed(path)
    if path[1:3] != ":/":
        path = posixpath.join(base, path)
    # normpath keeps two leading slashes, which would hide the path from a prefix test.
    return posixpath.normpath(path[1:] if path[:2] == "//" else path)


def meanings_of(path: str) -> list[str]:
    """An absolute path with `/~/` in it has two, since some agents expand a leading `~` themselves."""
    return [path, os.path.expanduser(path[path.rindex("/~/") + 1 :])] if "/~/" in path else [path]


def relative(path: str, base: str) -> str:
    """Relative to `base` when it lies inside; else unchanged."""
    base = slashed(base).rstrip("/")
    start = path[: len(base)]
    if sys.platform == "win32" or base[1:2] == ":":  # case makes no difference there
        start, base = start.lower(), base.lower()
    if start != base:
        return path
    rest = path[len(start) :]
    if not rest:
        return "."
    return rest[1:] if base and rest.startswith("/") else path
