"""How a real agent is run for one turn against a scripted model. Each provider's live.py states its own way."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...formats.jsonc import Document

SCRIPTED = "scripted"  # the name of the model, and the dummy key
MCP_SERVER = "notes"


@dataclass(frozen=True)
class Call:
    """A tool call as the agent's model writes it. A text in place of arguments is a free-form input.

    `says` is the text of the reply ahead of the call. Without a name there is no call, and the reply ends the turn.
    `numbers` holds the arguments that only an earlier result can supply, each as a regex whose group finds it there.
    """

    name: str
    arguments: dict[str, Any] | str
    namespace: str | None = None
    says: str = ""
    numbers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    """Where a turn takes place."""

    home: Path
    project: Path
    url: str
    prompt: str
    mcp: list[str] | None = None  # the command of the MCP server
    approved: bool = True  # else a shell command needs an approval that nobody is there to give

    def servers(self, **more: Any) -> dict[str, Any]:
        servers = {MCP_SERVER: {"command": self.mcp[0], "args": self.mcp[1:], **more}} if self.mcp else {}
        return {"mcpServers": servers}

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, "utf-8")

    def configure(self, name: str, settings: dict[str, Any]) -> None:
        """Keeps the file's other keys, which can hold user-scope hooks."""
        file = self.home / name
        present = Document(file.read_text("utf-8"), name).root.value if file.exists() else {}
        self.write(name, json.dumps(present | settings))


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    env: dict[str, str] = field(default_factory=dict)


class Driver:
    """`shell`, `read`, `write`, `edit` and `mcp` spell a call for this agent. Paths are absolute."""

    binary = ""
    version_label = ""  # the text ahead of its version, where `--version` prints other versions first
    linger = 0.0  # seconds for the hooks that it starts detached, on its way out
    finish: Call | None = None  # the call that ends a turn, where a reply in plain text does not
    # Where it may wait for a user instead of exiting: a pattern of new files in its home, and the text that says so.
    waiting_signs: Mapping[str, str] = {}
    other_majors: Mapping[str, Driver] = {}  # by major version, the releases that start or spell calls in another way

    def launch(self, stage: Stage) -> Launch:
        """Sets the throw-away home up, trusting the stage's project and nothing else."""
        raise NotImplementedError

    def shell(self, command: str) -> Call:
        raise NotImplementedError

    def read(self, path: str) -> Call:
        raise NotImplementedError

    def write(self, path: str, content: str) -> Call:
        raise NotImplementedError

    def edit(self, path: str, old: str, new: str) -> Call:
        raise NotImplementedError

    def mcp(self, text: str) -> Call:
        raise NotImplementedError
