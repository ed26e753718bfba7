from __future__ import annotations

from ...base.driver import MCP_SERVER, SCRIPTED, Call, Driver, Launch, Stage
from .diff import render

_SETTINGS = ".cline/data/settings"


class ClassicCline(Driver):
    """The CLI up to 2.x, which has the engine of the Legacy extension."""

    binary = "cline"
    linger = 1.5
    finish = Call("attempt_completion", {"result": "done"})
    # After a hook's cancel. Its output is no sign: that drops a message which shares its millisecond with another.
    waiting_signs = {".cline/data/tasks/*/ui_messages.json": '"ask":"resume_task"'}

    def launch(self, stage: Stage) -> Launch:
        model = "claude-sonnet-4-5"  # one that it does not know has to write its calls as XML
        state = {
            "actModeApiProvider": "openai",
            "actModeOpenAiModelId": model,
            "planModeApiProvider": "openai",
            "planModeOpenAiModelId": model,
            "openAiBaseUrl": f"{stage.url}/v1",
            "welcomeViewCompleted": True,
            "telemetrySetting": "disabled",
            "enableCheckpointsSetting": False,
        }
        stage.configure(".cline/data/globalState.json", state)
        stage.configure(".cline/data/secrets.json", {"openAiApiKey": SCRIPTED})
        stage.configure(f"{_SETTINGS}/cline_mcp_settings.json", stage.servers())
        approval = ["--yolo"] if stage.approved else []
        arguments = ["--act", "--json", *approval, "--max-consecutive-mistakes", "500", stage.prompt]
        return Launch(arguments, {"CLINE_NO_AUTO_UPDATE": "1"})

    def shell(self, command: str) -> Call:
        return Call("execute_command", {"command": command, "requires_approval": False})

    def read(self, path: str) -> Call:
        return Call("read_file", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write_to_file", {"absolutePath": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("replace_in_file", {"absolutePath": path, "diff": render(old, new)})

    def mcp(self, text: str) -> Call:
        """The model is offered a random key for the server, and Cline takes its name too."""
        return Call(f"{MCP_SERVER}0mcp0add_note", {"text": text})


class Cline(Driver):
    binary = "cline"
    linger = 1.5
    other_majors = {"2": ClassicCline()}

    def launch(self, stage: Stage) -> Launch:
        name = "openai-compatible"
        model = {"provider": name, "apiKey": SCRIPTED, "model": SCRIPTED, "baseUrl": f"{stage.url}/v1"}
        saved = {"settings": model, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        stage.configure(
            f"{_SETTINGS}/providers.json", {"version": 1, "lastUsedProvider": name, "providers": {name: saved}}
        )
        stage.configure(f"{_SETTINGS}/cline_mcp_settings.json", stage.servers())
        env = {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",
            "CLINE_PLUGIN_IMPORT_TIMEOUT_MS": "30000",  # a busy machine misses the default 4 s
        }
        # Without --act the run ends only on submit_and_exit; without --retries, three denials in a row abort it.
        return Launch(["--act", "--auto-approve", str(stage.approved).lower(), "--retries", "500", stage.prompt], env)

    def shell(self, command: str) -> Call:
        return Call("run_commands", {"commands": [command]})

    def read(self, path: str) -> Call:
        return Call("read_files", {"files": [{"path": path}]})

    def write(self, path: str, content: str) -> Call:
        """Cline refuses this form when the file exists."""
        return Call("editor", {"path": path, "new_text": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("editor", {"path": path, "old_text": old, "new_text": new})

    def mcp(self, text: str) -> Call:
        return Call("notes__add_note", {"text": text})


DRIVER = Cline()
