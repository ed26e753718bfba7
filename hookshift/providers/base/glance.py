"""A look at a file that may be anyone's."""

from __future__ import annotations

from .project import Project


def glance(project: Project, file: str) -> str:
    """Enough of a file to tell whose it is. What is wrong with it is said when it is read."""
    try:
        with project.path(file).open("rb") as opened:
            return opened.read(1 << 18).decode(errors="replace")
    except (OSError, ValueError):
        return ""
