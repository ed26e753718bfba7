from __future__ import annotations

import json

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class QwenCode(Driver):
    binary = "qwen"

    def launch(self, stage: Stage) -> Launch:
        settings = {
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False},
            "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
        }
        stage.configure(".qwen/settings.json", settings)
        mode = "yolo" if stage.approved else "default"
        arguments = [stage.prompt, "--auth-type", "openai", "--model", SCRIPTED, "--approval-mode", mode]
        if stage.mcp:
            arguments += ["--mcp-config", json.dumps(stage.servers())]
        return Launch(arguments, {"OPENAI_BASE_URL": f"{stage.url}/v1", "OPENAI_API_KEY": SCRIPTED})

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write_file", {"file_path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"file_path": path, "old_string": old, "new_string": new})

    def mcp(self, text: str) -> Call:
        return Call("mcp__notes__add_note", {"text": text})


DRIVER = QwenCode()
