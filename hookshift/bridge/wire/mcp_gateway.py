"""For agents whose model calls every MCP tool through one tool."""

from __future__ import annotations

from ...canonical.tool import MCP, ToolCall, UnreadableCall
from ..text.values import dig, parsed, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class McpGateway:
    """One tool through which the model calls any MCP tool. `server`, `tool` and `arguments` are its keys."""

    def __init__(self, name: str, *, server: str, tool: str, arguments: str) -> None:
        self.name = name
        self.server = server
        self.tool = tool
        self.arguments = arguments

    def parse_input(self, given: Any) -> ToolCall:
        server, name = string(given, self.server), string(given, self.tool)
        made = ToolCall if server and name else UnreadableCall
        return made(MCP, parsed(dig(given, self.arguments)) or {}, server=server, name=name).but(has_exact_names=True)

    def write_input(self, call: ToolCall) -> dict[str, Any]:
        return {self.server: call.server, self.tool: call.name, self.arguments: call.args}
