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


# OpenCode 2 starts a turn before its MCP servers have connected. A real model would wait for their tools.
_AWAIT_MCP = """export default {
  id: "await-mcp",
  setup: async (ctx) => void (await ctx.session.hook("prompt", async () => {
    const isOffered = async () => (await ctx.tool.list()).some(({ id }) => id === "notes_add_note");
    while (!(await isOffered())) await new Promise((resolve) => setTimeout(resolve, 50));
  })),
};
"""


class OpenCode2(OpenCode):
    """It takes the settings of OpenCode 1. Its plugins run in a background service, which outlives the command."""

    linger = 0.5

    def launch(self, stage: Stage) -> Launch:
        if stage.mcp:
            stage.write(".config/opencode/plugins/await-mcp.js", _AWAIT_MCP)
        return super().launch(stage)

    def shell(self, command: str) -> Call:
        return Call("shell", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write", {"path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"path": path, "oldString": old, "newString": new})

    def mcp(self, text: str) -> Call:
        return Call("execute", {"code": f"return await tools.{MCP_SERVER}.add_note({json.dumps({'text': text})});"})


DRIVER = OpenCode()
DRIVER.other_majors = {"2": OpenCode2()}
