"""A file of JSON lines that the bridge appends to over many calls, any of which may be killed half-way."""

from __future__ import annotations

import os

from ...text.fastjson import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...wire.base import Json


def extend(path: str, size: int, lines: Iterable[Json]) -> int:
    """Appends to the first `size` bytes, and drops whatever followed them. Returns the new size."""
    with open(path, "ab") as file:
        if file.tell() != size:
            file.truncate(size)
        for line in lines:
            size += file.write(f"{dumps(line)}\n".encode(errors="replace"))
    return size


def lines_between(path: str, start: int, end: int) -> Iterator[tuple[Json, int]]:
    """Each with the position that follows it."""
    if start < end:
        with open(path, "rb") as file:
            file.seek(start)
            while start < end:
                line = file.readline()
                start += len(line)
                yield loads(line.decode()), start


def holds(path: str, size: int) -> bool:
    """False when a hook, or a cleaner of temporary files, has cut it short."""
    return not size or (os.path.isfile(path) and os.path.getsize(path) >= size)
