"""The names under which each agent that we run is published, and the releases of it that were run."""

from __future__ import annotations

from typing import NamedTuple

from .base.provider import Provider


class Published(NamedTuple):
    npm: tuple[str, ...] = ()
    pypi: str = ""
    version_folders: tuple[str, ...] = ()  # its installers give each release an entry there, named by its version
    other_lines: tuple[str, ...] = ()  # what was run of other majors than that of `Capabilities.version`


PUBLISHED = {
    "claude-code": Published(
        ("@anthropic-ai/claude-code",), version_folders=("claude/versions", "Caskroom/claude-code")
    ),
    "cline": Published(("cline", "@cline/cli"), other_lines=("2.18.0",)),
    "cline-plugin": Published(("cline", "@cline/cli")),
    "codebuddy": Published(("@tencent-ai/codebuddy-code",)),
    "codex": Published(("@openai/codex",), version_folders=("Caskroom/codex",)),
    "copilot-cli": Published(("@github/copilot",)),
    "factory-droid": Published(("droid",)),
    "gemini-cli": Published(("@google/gemini-cli",)),
    "kilo": Published(("@kilocode/cli",)),
    "kimi-code": Published(("@moonshot-ai/kimi-code",)),
    "letta-code": Published(("@letta-ai/letta-code",)),
    "mistral-vibe": Published(pypi="mistral-vibe"),
    "opencode": Published(("opencode-ai", "@opencode/cli"), other_lines=("2.2.5",)),
    "openhands": Published(pypi="openhands"),
    "pi": Published(("@earendil-works/pi-coding-agent",)),
    "qwen-code": Published(("@qwen-code/qwen-code",)),
}


def published(agent: Provider) -> Published:
    return PUBLISHED.get(agent.name, Published())


def versions_run(agent: Provider) -> list[str]:
    """One for each major."""
    version = agent.capabilities.version
    return [version, *published(agent).other_lines] if version else []
