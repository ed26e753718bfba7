"""The little that the bridge remembers between calls, in a folder that only its owner can enter."""

from __future__ import annotations

import os


def folder() -> str:
    owner = os.getuid() if hasattr(os, "getuid") else 0
    path = os.path.join(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp", f"hookshift-{owner}")
    os.makedirs(path, 0o700, exist_ok=True)
    found = os.lstat(path)
    if found.st_uid != owner or (os.name != "nt" and found.st_mode & 0o077):
        raise PermissionError(f"{path} is not private to this user")
    return path


def path_of(*key: str) -> str:
    """The file for a key, named by a hash of it."""
    # Not hashlib, which takes longer to import than all the rest of a call.
    number = int.from_bytes("\0".join(key).encode(errors="replace"), "big") % ((1 << 96) - 17)
    return os.path.join(folder(), f"{number:024x}")


def recall(*key: str) -> str:
    try:
        with open(path_of(*key), "rb") as file:
            return file.read().decode()
    except OSError:
        return ""


def remember(text: str, *key: str) -> bool:
    """Stores the text, or with an empty one forgets it. False when that failed."""
    try:
        if text:
            with open(path_of(*key), "wb") as file:
                file.write(text.encode())
        else:
            os.unlink(path_of(*key))
    except OSError:
        return False
    return True


def counted(*key: str) -> int:
    """A count is kept in empty files, for which even a full disk has room."""
    count = 0
    try:
        while os.path.exists(path_of(str(count), *key)):
            count += 1
    except OSError:
        pass
    return count


def count_up(*key: str) -> bool:
    """False when that failed."""
    try:
        os.close(os.open(path_of(str(counted(*key)), *key), os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def reset(*key: str) -> None:
    for count in range(counted(*key)):
        remember("", str(count), *key)


def is_first(*key: str) -> bool:
    """True for one caller only, even in a race; and whenever nothing can be remembered."""
    try:
        os.close(os.open(path_of("first", *key), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return False
    except OSError:
        pass
    return True
