"""A look at a file that may be anyone's."""

from __future__ import annotations

from functools import lru_cache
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
    """What a JSON or TOML file holds; nothing where it is absent or broken. Callers share it, so none may change it."""
    try:
        text = project.text(file)
        if not text:
            return {}
        return data_in(text, file)
    except (HookshiftError, ValueError):
        return {}


@lru_cache(maxsize=16)  # one run looks at the same settings many times
def data_in(text: str, file: str) -> dict[str, Any]:
    """As `glance_at_data`, but a text that is broken is an error."""
    return mapping(toml_text.load(text, file) if file.endswith(".toml") else Document(text, file).root.value)
