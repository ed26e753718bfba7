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
        return {"llmContent": _untrusted(f"Output: {output or '(empty)'}{exit_code}"), "returnDisplay": output}
    if call.kind == kind.MCP:
        return {"llmContent": [{"text": _untrusted(event.result)}], "returnDisplay": event.result}
    if call.kind == kind.READ:
        read = call.file.read if call.file and call.file.read is not None else event.result
        return {"llmContent": read, "returnDisplay": ""}
    if call.kind in kind.CHANGE_KINDS:
        return {"llmContent": event.result, "returnDisplay": _change(call)}
    return {"llmContent": event.result, "returnDisplay": event.result}


def _untrusted(text: str) -> str:
    return f"<untrusted_context>\n{text}\n</untrusted_context>"


def _change(call: kind.ToolCall) -> Json:
    path, is_write = call.args.get("path", ""), call.kind == kind.WRITE
    change = {
        "fileDiff": "",
        "fileName": os.path.basename(path),
        "filePath": path,
        "originalContent": "",
        "newContent": call.file.now if call.file else call.args.get("content", ""),
        "diffStat": dict.fromkeys(_COUNTS, 0),
        "isNewFile": is_write,
        "isBuildFile": False,
    }
    if call.file and is_write:
        return change | _diff(change["fileName"], "", call.file.now, ("Original", "Written"))
    if call.file and call.file.before is not None:
        return change | _diff(change["fileName"], call.file.before, call.file.now, ("Current", "Proposed"))
    return change


def _diff(name: str, before: str, after: str, labels: tuple[str, str]) -> Json:
    from ....bridge.text.hunks import hunks

    lines = [f"Index: {name}", "=" * 67, f"--- {name}\t{labels[0]}", f"+++ {name}\t{labels[1]}"]
    counts = dict.fromkeys(_COUNTS, 0)
    for hunk in hunks(before, after):
        lines += ["@@ -{},{} +{},{} @@".format(*hunk.old, *hunk.new), *hunk.lines]
        for sign, what in (("+", "added"), ("-", "removed")):
            changed = [line[1:] for line in hunk.lines if line.startswith(sign)]
            counts[f"model_{what}_lines"] += len(changed)
            counts[f"model_{what}_chars"] += sum(map(len, changed))
    return {"fileDiff": "\n".join(lines) + "\n", "originalContent": before, "diffStat": counts}
