from __future__ import annotations

import json

from ...base.driver import MCP_SERVER, SCRIPTED, Call, Driver, Launch, Stage


class OpenCode(Driver):
    binary = "opencode"
    prefix = "OPENCODE"  # of its variables

    def launch(self, stage: Stage) -> Launch:
        endpoint = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{stage.url}/v1", "apiKey": SCRIPTED},
            "models": {SCRIPTED: {}},
        }
        config = {
            "provider": {SCRIPTED: endpoint},
            "model": f"{SCRIPTED}/{SCRIPTED}",
            "share": "disabled",
            "mcp": {MCP_SERVER: {"type": "local", "command": stage.mcp}} if stage.mcp else {},
            "permission": {} if stage.approved else {"bash": "ask"},
        }
        env = {
            f"{self.prefix}_CONFIG_CONTENT": json.dumps(config),
            f"{self.prefix}_DISABLE_AUTOUPDATE": "1",
            f"{self.prefix}_DISABLE_MODELS_FETCH": "1",
            f"{self.prefix}_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",  # else it waits to install its plugin SDK into each config folder
        }
        return Launch(["run", stage.prompt], env)

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read", {"filePath": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write", {"filePath": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"filePath": path, "oldString": old, "newString": new})

    def mcp(self, text: str) -> Call:
        return Call("notes_add_note", {"text": text})


DRIVER = OpenCode()
