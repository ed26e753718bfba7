from __future__ import annotations

import base64
import json

from ...base.driver import MCP_SERVER, SCRIPTED, Call, Launch, Stage
from ..claude_code.live import ClaudeCode

_AGENT = f"agent-local-{SCRIPTED}"
_BACKEND = ".letta/lc-local-backend"  # the local one needs no account
_MODEL = "openrouter/openai/gpt-4o"  # it takes only a model that it knows, but from any address


class LettaCode(ClaudeCode):
    binary = "letta"

    def launch(self, stage: Stage) -> Launch:
        # MCP servers belong to one agent, which therefore has to exist beforehand.
        agent = {"id": _AGENT, "name": SCRIPTED, "system": "Do the task.", "tags": [], "model": _MODEL}
        agent_file = base64.urlsafe_b64encode(_AGENT.encode()).decode().rstrip("=")
        model_settings = {"context_window_limit": 128_000, "provider_type": "openrouter"}
        stage.write(f"{_BACKEND}/agents/{agent_file}.json", json.dumps({**agent, "model_settings": model_settings}))
        servers = list(stage.servers(name=MCP_SERVER, transport="stdio")["mcpServers"].values())
        settings = {"agentId": _AGENT, "baseUrl": f"local:{stage.home / _BACKEND}", "mcpServers": servers}
        stage.configure(".letta/settings.json", {"agents": [settings]})
        approval = ["--yolo"] if stage.approved else ["--permission-mode", "standard"]
        arguments = ["--backend", "local", "--agent", _AGENT, "--toolset", "default", *approval, "-p", stage.prompt]
        model = {"OPENROUTER_BASE_URL": f"{stage.url}/v1", "OPENROUTER_API_KEY": SCRIPTED}
        return Launch(arguments, {**model, "DISABLE_AUTOUPDATER": "1", "LETTA_CODE_TELEM": "0"})

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command, "description": "Run it"})

    def mcp(self, text: str) -> Call:
        """The model reaches MCP tools only from a script."""
        return Call("CodeMode", {"code": f"return await tools.mcp__notes__add_note({json.dumps({'text': text})})"})


DRIVER = LettaCode()
