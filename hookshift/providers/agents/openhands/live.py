from __future__ import annotations

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage

_RISK = {"security_risk": "LOW"}  # its model rates every call


class OpenHands(Driver):
    binary = "openhands"
    version_label = "OpenHands CLI "

    def launch(self, stage: Stage) -> Launch:
        stage.configure(".openhands/mcp.json", stage.servers())
        model = {"LLM_MODEL": f"openai/{SCRIPTED}", "LLM_BASE_URL": f"{stage.url}/v1", "LLM_API_KEY": SCRIPTED}
        quiet = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "OPENHANDS_SUPPRESS_BANNER": "1"}
        # Its commands run in tmux. A server that is already up would run them outside the sandbox.
        places = {"TMUX_TMPDIR": str(stage.home)}
        return Launch(["--headless", "--override-with-envs", "--task", stage.prompt], model | quiet | places)

    def shell(self, command: str) -> Call:
        return Call("terminal", {"command": command, **_RISK})

    def read(self, path: str) -> Call:
        return Call("file_editor", {"command": "view", "path": path, **_RISK})

    def write(self, path: str, content: str) -> Call:
        return Call("file_editor", {"command": "create", "path": path, "file_text": content, **_RISK})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("file_editor", {"command": "str_replace", "path": path, "old_str": old, "new_str": new, **_RISK})

    def mcp(self, text: str) -> Call:
        return Call("add_note", {"text": text, **_RISK})


DRIVER = OpenHands()
