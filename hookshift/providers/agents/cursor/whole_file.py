"""Cursor shows whole files: an edit arrives as a write of the new text, and a read comes with the content."""

from __future__ import annotations

import os

from ....canonical.tool import EDIT, ToolCall

_MOST = 16 << 20


def text_on_disk(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read(_MOST).decode(errors="replace")
    except OSError:
        return ""


def with_edit(write: ToolCall) -> list[ToolCall]:
    """A write over an existing file may be either, so the guards of both get to judge it."""
    old = text_on_disk(write.args["path"]) if write.readable else None
    if old is None:
        return [write]
    args = {"path": write.args["path"], "old": old, "new": write.args.get("content", "")}
    return [write, ToolCall(EDIT, args, {"path": write.slots["path"]}, name=write.name)]
