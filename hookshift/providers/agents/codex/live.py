from __future__ import annotations

import shlex

import tomli_w

from ...base.driver import SCRIPTED, Call, Driver, Launch, Stage


def _patch(*lines: str) -> Call:
    return Call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""]))


def _marked(sign: str, text: str) -> list[str]:
    return [sign + line for line in text.splitlines()]


class Codex(Driver):
    binary = "codex"

    def launch(self, stage: Stage) -> Launch:
        endpoint = {"name": SCRIPTED, "base_url": f"{stage.url}/v1", "wire_api": "responses", "env_key": "SCRIPTED_KEY"}
        profile = {
            "model": "gpt-5.5",  # newer models reach the same tools and hooks only through a JavaScript tool
            "model_provider": SCRIPTED,
            "approval_policy": "never" if stage.approved else "on-request",
            "model_providers": {SCRIPTED: endpoint},
            "projects": {str(stage.project): {"trust_level": "trusted"}},
            "mcp_servers": stage.servers(default_tools_approval_mode="approve" if stage.approved else "prompt")[
                "mcpServers"
            ],
        }
        # A profile leaves config.toml to user-scope hooks.
        stage.write(f".codex/{SCRIPTED}.config.toml", tomli_w.dumps(profile))
        sandbox = "danger-full-access" if stage.approved else "read-only"
        options = ["--skip-git-repo-check", "--sandbox", sandbox, "--dangerously-bypass-hook-trust"]
        return Launch(["exec", "--profile", SCRIPTED, *options, stage.prompt], {"SCRIPTED_KEY": SCRIPTED})

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command})

    def read(self, path: str) -> Call:
        """Codex has no tool that reads a file."""
        return self.shell(shlex.join(["cat", path]))

    def write(self, path: str, content: str) -> Call:
        return _patch(f"*** Add File: {path}", *_marked("+", content))

    def edit(self, path: str, old: str, new: str) -> Call:
        """`old` must be whole lines."""
        return _patch(f"*** Update File: {path}", "@@", *_marked("-", old), *_marked("+", new))

    def mcp(self, text: str) -> Call:
        return Call("add_note", {"text": text}, namespace="mcp__notes")


DRIVER = Codex()
