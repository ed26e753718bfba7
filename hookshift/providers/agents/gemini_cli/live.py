from __future__ import annotations

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class GeminiCli(Driver):
    binary = "gemini"

    def launch(self, stage: Stage) -> Launch:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        stage.configure(".gemini/settings.json", settings | stage.servers())
        env = {
            "GOOGLE_GEMINI_BASE_URL": stage.url,
            "GEMINI_API_KEY": SCRIPTED,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        mode = "yolo" if stage.approved else "default"
        return Launch(["-p", stage.prompt, "--model", "gemini-2.5-pro", "--approval-mode", mode], env)

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write_file", {"file_path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("replace", {"file_path": path, "instruction": "Replace it.", "old_string": old, "new_string": new})

    def mcp(self, text: str) -> Call:
        return Call("mcp_notes_add_note", {"text": text})


DRIVER = GeminiCli()
