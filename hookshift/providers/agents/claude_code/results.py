"""A tool's result in the shape that Claude Code gives it. A key whose value no other agent reports is left empty."""

from __future__ import annotations

from ....bridge.text.values import text_blocks
from ....canonical import tool as kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event


def response(event: Event) -> Any:
    call = event.calls[0]
    if call.kind == kind.SHELL:
        # All that other agents report of a command in the background is their own notice of its start.
        stdout = "" if call.options.get(kind.BACKGROUND) else event.result.removesuffix("\n")
        return {"stdout": stdout, "stderr": "", "interrupted": False, "isImage": False, "noOutputExpected": False}
    if call.kind == kind.READ:
        return {"type": "text", "file": _read(call, event.result)}
    if call.kind == kind.EDIT:
        old, new = (call.args.get(arg, "") for arg in ("old", "new"))
        every = bool(call.options.get(kind.EVERY_MATCH))
        return {"oldString": old, "newString": new, "replaceAll": every, **_change(call)}
    if call.kind in kind.CHANGE_KINDS:
        return {"type": "create", "content": call.args.get("content", ""), **_change(call)}
    if call.kind in (kind.SEARCH, kind.FIND):
        return {"content": text_blocks(event.result), "filenames": [], "numFiles": 0}
    return text_blocks(event.result) if call.kind == kind.MCP else {"content": text_blocks(event.result)}


def _read(call: kind.ToolCall, result: str) -> Json:
    content = call.file.read if call.file and call.file.read is not None else result
    return {
        "filePath": call.args.get("path"),
        "content": content,
        "numLines": content.count("\n") + 1,
        "startLine": call.options.get(kind.FIRST_LINE, 1),
        "totalLines": call.file.now.count("\n") + 1 if call.file else 0,
    }


def _change(call: kind.ToolCall) -> Json:
    path = call.args.get("path")
    change: Json = {"filePath": path, "originalFile": None, "structuredPatch": [], "userModified": False}
    if not call.file or call.file.before is None:
        return change
    from ....bridge.text.hunks import hunks

    keys = ("oldStart", "oldLines", "newStart", "newLines", "lines")
    patch = [dict(zip(keys, (*each.old, *each.new, each.lines))) for each in hunks(call.file.before, call.file.now)]
    return {**change, "originalFile": call.file.before, "structuredPatch": patch}
