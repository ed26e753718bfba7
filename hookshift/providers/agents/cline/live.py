from __future__ import annotations

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage

_SETTINGS = ".cline/data/settings"


class Cline(Driver):
    binary = "cline"
    linger = 1.5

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
