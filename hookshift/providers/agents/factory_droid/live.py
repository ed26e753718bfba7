from __future__ import annotations

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class FactoryDroid(Driver):
    binary = "droid"

    def launch(self, stage: Stage) -> Launch:
        model = {
            "model": SCRIPTED,
            "baseUrl": f"{stage.url}/v1",
            "apiKey": SCRIPTED,
            "provider": "generic-chat-completion-api",
        }
        stage.configure(".factory/settings.json", {"customModels": [model], "cloudSessionSync": False})
        stage.configure(".factory/mcp.json", stage.servers(type="stdio"))
        approval = ["--auto", "high" if stage.approved else "low"]
        return Launch(
            ["exec", *approval, "--model", f"custom:{SCRIPTED}", stage.prompt],
            {"FACTORY_DROID_AUTO_UPDATE_ENABLED": "false"},
        )

    def shell(self, command: str) -> Call:
        return Call(
            "Execute", {"command": command, "summary": "run it", "riskLevel": "medium", "riskLevelReason": "it writes"}
        )

    def read(self, path: str) -> Call:
        return Call("Read", {"file_path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("Create", {"file_path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("Edit", {"file_path": path, "old_str": old, "new_str": new})

    def mcp(self, text: str) -> Call:
        return Call("notes___add_note", {"text": text})


DRIVER = FactoryDroid()
