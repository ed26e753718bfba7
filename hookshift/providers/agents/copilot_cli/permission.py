"""The vocabulary of permissionRequest: every change to a file is an `edit` with a diff, and MCP is `server/tool`."""

from __future__ import annotations

from ....bridge.text.paths import absolute
from ....bridge.text.values import string
from ....bridge.wire.tools import exact_mcp_call
from ....canonical.event import Event
from ....canonical.tool import CHANGE_KINDS, DELETE, EDIT, MCP, WRITE, ToolCall

_MODES = {WRITE: "create file mode 100644\n", DELETE: "deleted file mode 100644\n"}


def calls_in(event: Event) -> list[ToolCall]:
    """Empty for a tool that is spelled as in the other events."""
    server, slash, name = event.tool_name.partition("/")
    if slash:
        return [exact_mcp_call(server, name, event.tool_input)]
    path = string(event.tool_input, "file_path")
    if not path:
        return []
    head, _, hunks = string(event.tool_input, "diff").partition("\n@@")
    old, new = ("\n".join(line[1:] for line in hunks.split("\n")[1:] if line[:1] == mark) for mark in "-+")
    kind = next((kind for kind, mode in _MODES.items() if f"\n{mode[:12]}" in head), EDIT)
    texts = {WRITE: {"content": new}, EDIT: {"old": old, "new": new}, DELETE: {}}[kind]
    return [ToolCall(kind, {"path": absolute(path, event.cwd), **texts}, name="edit")]


def request_for(call: ToolCall) -> dict[str, object]:
    """The payload keys that differ from the other events."""
    if call.kind == MCP:
        return {"toolName": f"{call.server}/{call.name}"}
    if call.kind not in CHANGE_KINDS:
        return {}
    path, old, new = call.args.get("path", ""), call.args.get("old"), call.args.get("new", call.args.get("content"))
    removed, added = (str(text or "").splitlines() for text in (old, new))
    head = f"\ndiff --git a{path} b{path}\n{_MODES.get(call.kind, '')}--- a{path}\n+++ b{path}\n"
    body = [
        f"@@ -1,{len(removed)} +1,{len(added)} @@",
        *("-" + line for line in removed),
        *("+" + line for line in added),
    ]
    return {"toolName": "edit", "toolInput": {"file_path": path, "diff": head + "\n".join(body) + "\n"}}
