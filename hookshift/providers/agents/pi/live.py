from __future__ import annotations

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class Pi(Driver):
    binary = "pi"

    def launch(self, stage: Stage) -> Launch:
        endpoint = {
            "baseUrl": f"{stage.url}/v1",
            "api": "openai-completions",
            "apiKey": SCRIPTED,
            "models": [{"id": SCRIPTED}],
        }
        stage.configure(".pi/agent/models.json", {"providers": {SCRIPTED: endpoint}})
        if stage.mcp:
            stage.configure(".pi/agent/mcp.json", stage.servers(exposure="direct"))
        # --approve trusts the project for this run. Tools need no approval in Pi.
        return Launch(["--approve", "--offline", "--model", f"{SCRIPTED}/{SCRIPTED}", "-p", stage.prompt])

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})

    def read(self, path: str) -> Call:
        return Call("read", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("write", {"path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]})

    def mcp(self, text: str) -> Call:
        return Call("mcp__notes__add_note", {"text": text})


DRIVER = Pi()
