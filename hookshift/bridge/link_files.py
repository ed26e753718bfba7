"""Where git makes no symbolic links, as is usual on Windows, a clone has a small file that holds each link's path."""

from __future__ import annotations

import os

_LONGEST = 4096


def linked_folder(file: str, root: str) -> str | None:
    """The folder inside `root` that such a file names."""
    if not os.path.isfile(file) or os.path.islink(file):
        return None
    with open(file, "rb") as link:
        path = link.read(_LONGEST).decode(errors="replace").rstrip("\r\n")
    folder = os.path.normpath(os.path.join(os.path.dirname(file), path))
    is_inside = folder.startswith(os.path.normpath(root) + os.sep)
    return folder if path.startswith("../") and is_inside and os.path.isdir(folder) else None
