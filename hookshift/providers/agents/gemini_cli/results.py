"""A tool's result in the shape that Gemini CLI gives it. A key whose value no other agent reports is left empty."""

from __future__ import annotations

import os

from ....canonical import event as ev
from ....canonical import tool as kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_COUNTS = [
    f"{who}_{what}_{unit}" for who in ("model", "user") for what in ("added", "removed") for unit in ("lines", "chars")
]


def response(event: Event) -> Json:
    call = event.calls[0]
    if event.name == ev.TOOL_FAILURE and not event.exit_code:
        error = {"message": event.result, "type": "execution_failed"}
        return {"llmContent": event.result, "returnDisplay": event.result, "error": error}
    if call.kind == kind.SHELL:
        output = event.result.removesuffix("\n")
        exit_code = f"\nExit Code: {event.exit_code}" if event.exit_code else ""
        return {"llmContent": f"Output: {output or '(empty)'}{exit_code}", "returnDisplay": output}
    if call.kind == kind.MCP:
        return {"llmContent": [{"text": event.result}], "returnDisplay": event.result}
    if call.kind in kind.CHANGE_KINDS:
        return {"llmContent": event.result, "returnDisplay": _change(call)}
    return {"llmContent": event.result, "returnDisplay": event.result}


def _change(call: kind.ToolCall) -> Json:
    path = call.args.get("path", "")
    return {
        "fileDiff": "",
        "fileName": os.path.basename(path),
        "filePath": path,
        "originalContent": "",
        "newContent": call.args.get("content", ""),
        "diffStat": dict.fromkeys(_COUNTS, 0),
        "isNewFile": False,
        "isBuildFile": False,
    }
