"""What the file of a finished call shows, for a hook whose own agent reports more of it than the target does."""

from __future__ import annotations

import os

from ...canonical.tool import EDIT, FIRST_LINE, LINE_COUNT, READ, WRITE, FileText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.tool import ToolCall

_MOST_BYTES = 1_000_000


def with_file_text(call: ToolCall, result: str) -> ToolCall:
    text = _text_of(call.args["path"]) if call.kind in (READ, WRITE, EDIT) and call.readable else None
    if text is None:
        return call
    if call.kind == READ:
        return call.but(file=FileText(text, read=_part_read(call, text, result)))
    return call.but(file=FileText(text, before=_before_the_edit(call, text) if call.kind == EDIT else None))


def _text_of(path: str) -> str | None:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return None
        with open(path, encoding="utf-8", newline="") as file:
            return file.read()
    except (OSError, ValueError):
        return None


def _part_read(call: ToolCall, text: str, result: str) -> str | None:
    """Only lines that the result holds too, so that what an earlier hook has redacted does not come back."""
    first = max(call.options.get(FIRST_LINE, 1), 1) - 1
    lines = text.split("\n")[first:][: call.options.get(LINE_COUNT)]
    position = 0
    for line in lines:
        found = result.find(line.removesuffix("\r"), position)
        if found < 0:
            return None
        position = found + len(line.removesuffix("\r"))
    return "\n".join(lines)


def _before_the_edit(call: ToolCall, text: str) -> str | None:
    """An edit can be undone only where its new text stands once."""
    old, new = call.args.get("old"), call.args.get("new")
    if old is None or not new or new not in text or text.find(new) != text.rfind(new):
        return None
    return text.replace(new, old)
