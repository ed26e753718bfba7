"""What hookshift asks a target to register, and the files and entries that the target answers with."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

from ...canonical.hook import Hook
from ...canonical.note import Note
from .layout import FOLDER
from .project import USER, Project

STARTER = f"{FOLDER}/run.py"
BROKEN = "hookshift: the bridge did not run, so its hooks did not either. Check python3, then run hookshift sync."
_START = re.compile(r"\.hookshift/run\.py\\?[\"']? [a-z-]+ [\w.]+(?![\w.]| --package=)")


def starts_bridge(text: str) -> bool:
    """A package's entry starts a bridge of its own, and is to a project what any plugin's hook is."""
    return bool(_START.search(text))


class Entry(NamedTuple):
    """One native event that is to start the bridge."""

    native: str
    tools: list[str] | None  # None for every tool
    mcp: bool
    seconds: float  # how long the agent is to wait
    closed: bool  # deny when the bridge cannot run
    remembers: bool = False  # the bridge needs the session's conversation


class PlainEntry(NamedTuple):
    """A hook that is registered in the agent's own way, without the bridge."""

    native: str
    matcher: str | None
    hook: Hook


class Request(NamedTuple):
    project: Project
    marker: str  # the empty file by which an upward search knows this project
    windows: bool
    entries: list[Entry]
    plain: list[PlainEntry]
    comments: list[str]
    needs_one_command: bool = False  # some agent that runs these entries has `one_command`

    @property
    def starter(self) -> str:
        if self.project.package:
            return f'"{self.project.package.placeholder}/{STARTER}"'
        return f"~/{STARTER}" if self.project.scope == USER else STARTER

    @property
    def label(self) -> str:
        """Tells these entries from those of the other scope, and of any package."""
        return self.project.package.name if self.project.package else f"hookshift-{self.project.scope}"

    @property
    def find_project(self) -> str:
        """Shell text that climbs to the project's root, for agents that start hooks in a subfolder."""
        if self.project.scope == USER:
            return ""
        return f"until [ -e {self.marker} ] || [ . -ef .. ]; do cd -P .. || exit 1; done; "


class OwnedFile(NamedTuple):
    """A whole file. With `aside`, someone else's file of that name moves there and keeps running."""

    file: str
    text: str
    executable: bool = False
    aside: str | None = None


class JsonItem(NamedTuple):
    """An item of the list at `at`. A file that does not exist yet starts as `seed`."""

    file: str
    at: tuple[str, ...]
    value: dict[str, Any]
    seed: str = "{}"


class TomlItem(NamedTuple):
    file: str
    at: tuple[str, ...]
    value: dict[str, Any]


Registration = OwnedFile | JsonItem | TomlItem | Note


def render(template: Path, **values: Any) -> str:
    from jinja2 import StrictUndefined, Template

    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    text: str = Template(template.read_text("utf-8"), undefined=StrictUndefined, **options).render(values)
    return text
