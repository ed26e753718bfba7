"""An MCP server on stdio. Its one tool, add_note, appends a line to the file that is named on the command line."""

import json
import sys
from typing import Any

_SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def respond(method: str, params: dict[str, Any], file: str) -> dict[str, Any]:
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
        return {"result": {"protocolVersion": params["protocolVersion"], **about}}
    if method == "tools/list":
        return {"result": {"tools": [{"name": "add_note", "description": "Append a note.", "inputSchema": _SCHEMA}]}}
    if method == "tools/call":
        with open(file, "a", encoding="utf-8") as notes:
            notes.write(params["arguments"]["text"] + "\n")
        return {"result": {"content": [{"type": "text", "text": "noted"}]}}
    return {"error": {"code": -32601, "message": "no such method"}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = respond(request["method"], request.get("params", {}), sys.argv[1])
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
