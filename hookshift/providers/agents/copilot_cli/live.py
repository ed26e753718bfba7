from __future__ import annotations

import json

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class CopilotCli(Driver):
    binary = "copilot"

    def launch(self, stage: Stage) -> Launch:
        arguments = ["-p", stage.prompt, "--trust-folder", "--no-auto-update"]
        if stage.approved:
            arguments.append("--allow-all-tools")
        if stage.mcp:
            arguments += ["--additional-mcp-config", json.dumps(stage.servers(type="local", tools=["*"]))]
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{stage.url}/v1",
            "COPILOT_PROVIDER_API_KEY": SCRIPTED,
            "COPILOT_MODEL": SCRIPTED,
        }
        return Launch(arguments, env)

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a command"})

    def read(self, path: str) -> Call:
        return Call("view", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("create", {"path": path, "file_text": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"path": path, "old_str": old, "new_str": new})

    def mcp(self, text: str) -> Call:
        return Call("notes-add_note", {"text": text})


DRIVER = CopilotCli()
