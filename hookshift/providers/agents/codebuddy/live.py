from __future__ import annotations

import json

from ...base.driver import SCRIPTED, Call, Launch, Stage
from ..claude_code.live import ClaudeCode


class CodeBuddy(ClaudeCode):
    binary = "codebuddy"

    def launch(self, stage: Stage) -> Launch:
        url = f"{stage.url}/v1/chat/completions"
        model = {"id": SCRIPTED, "apiKey": SCRIPTED, "url": url, "supportsToolCall": True}
        stage.configure(".codebuddy/models.json", {"models": [model]})
        approval = ["-y"] if stage.approved else ["--permission-mode", "default"]
        arguments = ["-p", stage.prompt, "--model", SCRIPTED, *approval]
        if stage.mcp:
            arguments += ["--mcp-config", json.dumps(stage.servers())]
        return Launch(arguments, {"DISABLE_AUTOUPDATER": "1", "DISABLE_TELEMETRY": "1"})

    def mcp(self, text: str) -> Call:
        """The model is offered MCP tools only through this one."""
        return Call("DeferExecuteTool", {"toolName": "mcp__notes__add_note", "params": {"text": text}})


DRIVER = CodeBuddy()
