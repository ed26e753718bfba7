"""For the agents that load a project's hooks only from the root of its git repository."""

from __future__ import annotations

from ...canonical.note import Note
from .project import PROJECT, Project, git_root
from .provider import fault


def nested(title: str, project: Project) -> list[Note]:
    if project.scope != PROJECT or git_root(project.root) in (None, project.root):
        return []
    message = f"{title} loads hooks from the root of the git repository, which lies above this project."
    return [fault("nested-project", message, "Install the hooks at the repository's root.")]
