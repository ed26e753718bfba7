"""The calls and results of the classic tools, which no table describes."""

from __future__ import annotations

from ....bridge.text.values import mapping, number_after, parsed, string
from ....bridge.wire.tools import exact_mcp_call
from ....canonical import tool as kind
from ....canonical.event import TOOL_FAILURE
from ....canonical.tool import ToolCall
from .tools import EXITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....bridge.wire.tools import Tool
    from ....canonical.event import Event

_SUCCEEDED, _FAILED = "Command executed successfully (exit code 0).", "Command failed with exit code "
_OUTPUT = "\nOutput:\n"
_ERROR_START, _ERROR_END = "The tool execution failed with the following error:\n<error>\n", "\n</error>"


def calls(event: Event, tool: Tool | None) -> list[ToolCall]:
    given = dict(mapping(event.tool_input))
    if event.tool_name == "use_mcp_tool":
        server, name = string(given, "server_name"), string(given, "tool_name")
        return [exact_mcp_call(server, name, parsed(given.get("arguments", {})))]
    if event.tool_name == "attempt_completion" and string(given, "command"):
        return [ToolCall(kind.SHELL, {"command": given["command"]}, name=event.tool_name)]
    if tool is None:
        return [ToolCall(kind.OTHER, given, name=event.tool_name)]
    if given.get("path") == "" and "absolutePath" in given:
        del given["path"]  # Cline then takes the other one
    lines = {key: int(given[key]) for key in ("start_line", "end_line") if string(given, key).isdecimal()}
    found = tool.parse_input({**given, **lines}, event.cwd)
    if tool.kind != kind.EDIT:
        return found
    from .diff import parse

    edits = parse(string(given, "diff"))
    return [ToolCall(kind.EDIT, {**found[0].args, "old": old, "new": new}, name=tool.name) for old, new in edits]


def as_sdk_item(tool: Tool | None, result: str) -> Json:
    """A result as the SDK would give it. The payload calls every call a success, so only this text tells."""
    of = tool.kind if tool else kind.OTHER
    if result.startswith(_ERROR_START):
        return {"error": result.removeprefix(_ERROR_START).removesuffix(_ERROR_END), "success": False}
    status, _, output = result.partition(_OUTPUT)
    if of == kind.SHELL and status.startswith(_FAILED):
        return {"result": output, "error": f"{EXITED}{number_after(_FAILED, status)}", "success": False}
    if of == kind.SHELL and status.startswith("Command executed"):
        return {"result": output}
    # An edit that does not fit its file has no result at all.
    return {"result": result, "success": bool(result) or of != kind.EDIT}


def result_text(event: Event) -> str:
    """A result as classic Cline words it, which is the reverse of `as_sdk_item`."""
    if event.name == TOOL_FAILURE and not event.exit_code:
        return f"{_ERROR_START}{event.result}{_ERROR_END}"
    if event.calls[0].kind != kind.SHELL:
        return event.result
    status = f"{_FAILED}{event.exit_code}." if event.exit_code else _SUCCEEDED
    output = event.result.strip()
    return f"{status}{_OUTPUT}{output}" if output else status
