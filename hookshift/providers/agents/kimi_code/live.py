from __future__ import annotations

import json

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class KimiCode(Driver):
    binary = "kimi"
    linger = 0.5

    def launch(self, stage: Stage) -> Launch:
        stage.write(".kimi-code/mcp.json", json.dumps(stage.servers()))
        # The model comes from the environment, so config.toml, which holds the hooks, is left alone.
        env = {
            "KIMI_MODEL_NAME": SCRIPTED,
            "KIMI_MODEL_PROVIDER_TYPE": "openai",
            "KIMI_MODEL_BASE_URL": f"{stage.url}/v1",
            "KIMI_MODEL_API_KEY": SCRIPTED,
            "KIMI_CODE_NO_AUTO_UPDATE": "1",
            "KIMI_DISABLE_TELEMETRY": "1",
        }
        return Launch(["-p", stage.prompt], env)

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def read(self, path: str) -> Call:
        return Call("Read", {"path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("Write", {"path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("Edit", {"path": path, "old_string": old, "new_string": new})

    def mcp(self, text: str) -> Call:
        return Call("mcp__notes__add_note", {"text": text})


DRIVER = KimiCode()
