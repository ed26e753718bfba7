from __future__ import annotations

import json

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


class ClaudeCode(Driver):
    binary = "claude"

    def launch(self, stage: Stage) -> Launch:
        approval = (
            ["--allowedTools", "Bash,Read,Write,Edit,mcp__notes"]
            if stage.approved
            else ["--permission-mode", "default"]
        )
        servers = ["--mcp-config", json.dumps(stage.servers())] if stage.mcp else []
        env = {
            "ANTHROPIC_BASE_URL": stage.url,
            "ANTHROPIC_API_KEY": SCRIPTED,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        return Launch(["-p", stage.prompt, *approval, *servers], env)

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def read(self, path: str) -> Call:
        return Call("Read", {"file_path": path})

    def write(self, path: str, content: str) -> Call:
        return Call("Write", {"file_path": path, "content": content})

    def edit(self, path: str, old: str, new: str) -> Call:
        return Call("Edit", {"file_path": path, "old_string": old, "new_string": new})

    def mcp(self, text: str) -> Call:
        return Call("mcp__notes__add_note", {"text": text})


DRIVER = ClaudeCode()
