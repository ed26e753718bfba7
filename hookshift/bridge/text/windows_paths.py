"""One spelling for each of the many that Windows, and the shells on it, have for a file."""

from __future__ import annotations

import os
import posixpath

_DEVICE_PREFIXES = ("//?/", "//./", "/??/")
_THIS_MACHINE = ("localhost", "127.0.0.1")


def absolute(path: str, base: str) -> str:
    """As `C:/a` or `//server/share/a`."""
    base = _rooted(base, "") or base
    path = _rooted(path, base) or posixpath.join(base, path.replace("\\", "/"))
    top, rest = _split(path)
    parts = [part if part in (".", "..") else _real_name(part) for part in rest.split("/")]
    return top + posixpath.normpath("/" + "/".join(filter(None, parts)))


def _real_name(name: str) -> str:
    """Windows ignores dots and spaces at the end, and after a colon comes one of the file's streams."""
    return name.partition(":")[0].rstrip(". ")


def _rooted(given: str, base: str) -> str | None:
    """With its drive or server. None for a path that starts from the working folder."""
    path = given.replace("\\", "/")
    if path.startswith(_DEVICE_PREFIXES):
        path = "/" + path[7:] if path[4:8].upper() == "UNC/" else path[4:]
    if path.startswith("//"):
        server, share, rest = [*path[2:].split("/", 2), "", ""][:3]
        is_own = server.lower() in (*_THIS_MACHINE, os.environ.get("COMPUTERNAME", "").lower())
        return f"{share[0].upper()}:/{rest}" if is_own and share[1:] == "$" else path
    path = path[1:] if path.startswith("/") and _has_drive(path[1:]) else path
    if _has_drive(path):
        drive = path[:2].upper()
        start = drive if path[2:3] == "/" or not base.startswith(drive) else base
        return f"{start}/{path[2:].lstrip('/')}"
    if not path.startswith("/"):
        return None
    return (_from_a_posix_shell(path, base) if given.startswith("/") else None) or _split(base)[0] + path


def _from_a_posix_shell(path: str, base: str) -> str | None:
    """Git's shell spells C:/p as /c/p. To other programs, /p/a is the folder p on the current drive."""
    letter, _, rest = path.removeprefix("/cygdrive").removeprefix("/mnt")[1:].partition("/")
    if len(letter) != 1 or not letter.isalpha():
        return None
    on_that_drive = f"{letter.upper()}:/{rest}"
    top_of_base = (base + "/")[:5].lower()
    is_own_folder = top_of_base[2:] == path[:3].lower() and not on_that_drive.lower().startswith(top_of_base)
    return None if is_own_folder else on_that_drive


def _has_drive(path: str) -> bool:
    return path[:1].isalpha() and path[1:2] == ":"


def _split(path: str) -> tuple[str, str]:
    """The drive or share, and the rest."""
    if path.startswith("//"):
        top = "/".join(path.split("/")[:4])
        return top, path[len(top) :]
    return (path[:2], path[2:]) if _has_drive(path) else ("", path)
