"""A tool's result in the shape that Claude Code gives it. A key whose value no other agent reports is left empty."""

from __future__ import annotations

from ....bridge.text.values import text_blocks
from ....canonical import tool as kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....canonical.event import Event

_OF_A_CHANGE: dict[str, Any] = {"structuredPatch": [], "originalFile": None, "userModified": False}


def response(event: Event) -> Any:
    call = event.calls[0]
    if call.kind == kind.SHELL:
        # All that other agents report of a command in the background is their own notice of its start.
        stdout = "" if call.options.get(kind.BACKGROUND) else event.result.removesuffix("\n")
        return {"stdout": stdout, "stderr": "", "interrupted": False, "isImage": False, "noOutputExpected": False}
    if call.kind == kind.READ:
        lines = {"numLines": event.result.count("\n") + 1, "startLine": call.options.get(kind.FIRST_LINE, 1)}
        file = {"filePath": call.args.get("path"), "content": event.result, **lines, "totalLines": 0}
        return {"type": "text", "file": file}
    if call.kind == kind.EDIT:
        path, old, new = (call.args.get(arg, "") for arg in ("path", "old", "new"))
        every = bool(call.options.get(kind.EVERY_MATCH))
        return {"filePath": path, "oldString": old, "newString": new, "replaceAll": every, **_OF_A_CHANGE}
    if call.kind in kind.CHANGE_KINDS:
        written = {"filePath": call.args.get("path"), "content": call.args.get("content", "")}
        return {"type": "create", **written, **_OF_A_CHANGE}
    if call.kind in (kind.SEARCH, kind.FIND):
        return {"content": text_blocks(event.result), "filenames": [], "numFiles": 0}
    return text_blocks(event.result) if call.kind == kind.MCP else {"content": text_blocks(event.result)}
