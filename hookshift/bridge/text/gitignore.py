"""File patterns as a `.gitignore` has them, but ignoring case."""

from __future__ import annotations

import os

from .paths import absolute, slashed
from .patterns import glob


def names_of(path: str) -> set[str]:
    """A file that is reached through a link has two."""
    try:
        return {path, slashed(os.path.realpath(path))}
    except ValueError:  # a NUL
        return {path}


def covers_file(patterns: list[str], folder: str, names: set[str]) -> bool:
    """Whether the patterns of a `.gitignore` in `folder` would cover a file by one of its absolute names."""
    for start in {each.lower().rstrip("/") + "/" for each in names_of(folder)}:
        for name in (each.lower() for each in names):
            if name[1:3] == ":/" and start[1:3] != ":/":
                name = f"/{name[0]}{name[2:]}"  # from the top, C:/a is /c/a
            if name.startswith(start) and _covers(patterns, name[len(start) :]):
                return True
    return False


def folder_named(name: str, root: str) -> str:
    return "/" if name == "/" else absolute(os.path.expanduser(name), root)


def _covers(patterns: list[str], path: str) -> bool:
    """The last pattern that fits decides, and a covered folder covers all that is in it."""
    globs = [(_as_glob(pattern.removeprefix("!")), not pattern.startswith("!")) for pattern in reversed(patterns)]
    if not any(glob(f"{pattern}/**", path) for pattern, _ in globs):
        return False
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        name = "/".join(parts[:depth])
        if next((covers for pattern, covers in globs if glob(pattern, name)), False):
            return True
    return False


def _as_glob(pattern: str) -> str:
    """A slash before its end ties a pattern to the folder. Without one it fits at any depth."""
    pattern = _without_escapes(pattern.lower()).rstrip("/")
    if pattern.endswith("/**"):
        pattern += "/*"  # what is in the folder, and not the folder
    return pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"


def _without_escapes(pattern: str) -> str:
    first, *escaped = pattern.replace("[^", "[!").split("\\")
    return first + "".join(f"[{part[0]}]{part[1:]}" if part.startswith(("*", "?", "[")) else part for part in escaped)
