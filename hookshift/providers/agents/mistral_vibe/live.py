from __future__ import annotations

import json

import tomli_w

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class MistralVibe(Driver):
    binary = "vibe"

    def launch(self, stage: Stage) -> Launch:
        servers = stage.servers(transport="stdio")["mcpServers"]
        config = {
            "active_model": SCRIPTED,
            "enable_update_checks": False,
            "enable_telemetry": False,
            "providers": [{"name": SCRIPTED, "api_base": f"{stage.url}/v1", "api_key_env_var": "MISTRAL_API_KEY"}],
            "models": [{"name": SCRIPTED, "provider": SCRIPTED, "alias": SCRIPTED}],
            "mcp_servers": [{"name": name, **server} for name, server in servers.items()],
        }
        stage.write(".vibe/config.toml", tomli_w.dumps(config))
        approval = ["--auto-approve"] if stage.approved else []
        return Launch(["--trust", *approval, "-p", stage.prompt], {"MISTRAL_API_KEY": SCRIPTED})

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read_file", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write_file", {"path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"file_path": path, "old_string": old, "new_string": new})

    def mcp(self, text: str) -> Call:
        """MCP tools are reachable only from a script."""
        code = f"async function main() {{ return await tools.mcp_notes.add_note({json.dumps({'text': text})}); }}"
        return Call("run_typescript", {"code": code})


DRIVER = MistralVibe()
