"""Paths as agents spell them, with forward slashes on every system."""

from __future__ import annotations

import posixpath


def slashed(path: str) -> str:
    """Turns `C:\\a` and `/c:/a` into `C:/a`; a POSIX path stays as it is."""
    drive = path[1:] if path[:1] == "/" else path
    if drive[:1].isalpha() and drive[1:3] in (":\\", ":/"):
        return drive[0].upper() + drive[1:].replace("\\", "/")
    return path


def absolute(path: str, base: str) -> str:
    path, base = slashed(path), slashed(base)
    if base[1:3] == ":/":
        path = path.replace("\\", "/")
    if path[1:3] != ":/":
        path = posixpath.join(base, path)
    # normpath keeps two leading slashes, which would hide the path from a prefix test.
    return posixpath.normpath(path[1:] if path[:2] == "//" and base[1:3] != ":/" else path)


def relative(path: str, base: str) -> str:
    """Relative to `base` when it lies inside; else unchanged."""
    base = slashed(base).rstrip("/")
    if path == base:
        return "."
    return path[len(base) + 1 :] if base and path.startswith(base + "/") else path
