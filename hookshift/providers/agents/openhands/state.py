"""What OpenHands keeps in the user's home, and a hook's payload does not say."""

from __future__ import annotations

import os

from ....bridge.text.values import json_object, mapping
from ....bridge.wire.tools import exact_mcp_call
from ....canonical.tool import MCP, ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json


def state_folder() -> str:
    return os.environ.get("OPENHANDS_PERSISTENCE_DIR") or os.path.expanduser("~/.openhands")


def read_object(path: str) -> Json:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return json_object(file.read()) or {}
    except OSError:
        return {}


def mcp_call(name: str, arguments: object) -> ToolCall:
    """The server's name stands before the tool's only while several servers are enabled."""
    configured = mapping(read_object(os.path.join(state_folder(), "mcp.json")), "mcpServers")
    servers = [server for server, settings in configured.items() if mapping(settings).get("enabled", True)]
    if len(servers) == 1:
        return exact_mcp_call(servers[0], name, arguments)
    fitting = [server for server in servers if name.startswith(f"{server}_")]
    if not fitting:
        return ToolCall(MCP, arguments, name=name)
    call = ToolCall(MCP, arguments, server=fitting[0], name=name.removeprefix(f"{fitting[0]}_"))
    return call.but(has_exact_names=len(fitting) == 1)
