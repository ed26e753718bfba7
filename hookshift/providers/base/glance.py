"""A look at a file that may be anyone's."""

from __future__ import annotations

from typing import Any

from ...bridge.text.values import mapping
from ...canonical.errors import HookshiftError
from ...formats import toml_text
from ...formats.jsonc import Document
from .project import Project


def glance(project: Project, file: str) -> str:
    """Enough of a file to tell whose it is. What is wrong with it is said when it is read."""
    try:
        with project.path(file).open("rb") as opened:
            return opened.read(1 << 18).decode(errors="replace")
    except (OSError, ValueError):
        return ""


def glance_at_data(project: Project, file: str) -> dict[str, Any]:
    """What a JSON or TOML file holds; nothing where it is absent or broken."""
    try:
        text = project.text(file)
        if not text:
            return {}
        return mapping(toml_text.load(text, file) if file.endswith(".toml") else Document(text, file).root.value)
    except (HookshiftError, ValueError):
        return {}
