"""Appends to a private file of JSON lines. Only Windows needs a lock for that."""

from __future__ import annotations

import os
import time

from ..text.fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Json

SUFFIX = ".jsonl"
# A link in a cloned project must not lead the writing elsewhere, nor a pipe hold it up.
_WHERE_KNOWN = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def line_of(record: Json) -> bytes:
    return (dumps(record) + "\n").encode(errors="backslashreplace")


def append(folder: str, name: str, line: bytes, most_bytes: float) -> None:
    path = os.path.join(folder, name + SUFFIX)
    file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | _WHERE_KNOWN, 0o600)
    try:
        found = os.fstat(file)
        if found.st_mode & 0o077 and os.name != "nt":
            os.fchmod(file, 0o600)
        write_whole(file, line)
    finally:
        os.close(file)
    if found.st_size + len(line) >= most_bytes:
        try:
            _rotate(folder, name, most_bytes)
        except PermissionError:
            pass  # Windows renames no file that is open, so a later call does it


def write_whole(file: int, line: bytes) -> None:
    """One write to a file in append mode, which a POSIX system keeps whole among concurrent ones."""
    if os.name == "nt":
        from ..windows.appending import await_turn

        await_turn(file)
    os.write(file, line)


def _rotate(folder: str, name: str, most_bytes: float) -> None:
    # Under a new name each time, so that two calls that rotate at once overwrite nothing.
    path = os.path.join(folder, name)
    os.rename(path + SUFFIX, f"{path}.{time.time_ns():020}-{os.getpid()}{SUFFIX}")
    kept = 0
    for older in reversed(rotated(folder, name)):
        if kept >= most_bytes:
            os.unlink(older)
        else:
            kept += os.path.getsize(older)


def rotated(folder: str, name: str) -> list[str]:
    """Oldest first."""
    stamps = {file: file.removeprefix(name + ".").removesuffix(SUFFIX) for file in os.listdir(folder)}
    ours = [file for file, stamp in stamps.items() if file == f"{name}.{stamp}{SUFFIX}" and _is_stamp(stamp)]
    return [os.path.join(folder, file) for file in sorted(ours)]


def _is_stamp(text: str) -> bool:
    return text[20:21] == "-" and text.replace("-", "", 1).isdigit()
