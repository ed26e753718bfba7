"""Through a link, two agents may have one file. Each would then run, or drop, what was written for the other."""

from __future__ import annotations

import os
from pathlib import Path

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...providers.base.project import Project
from ...providers.catalogue import is_agent
from .target_plan import TargetPlan


def refuse(project: Project, targets: list[TargetPlan], hooks: list[Hook]) -> None:
    written = [(plan.target.name, file) for plan in targets for file in plan.files]
    read = {(hook.origin.agent, hook.origin.file) for hook in hooks if hook.origin and is_agent(hook.origin.agent)}
    users: dict[Path, list[tuple[str, str]]] = {}
    for agent, file in [*written, *sorted(read)]:
        users.setdefault(_real(project, file), []).append((agent, file))
    for agent, file in written:
        for other_agent, other_file in users[_real(project, file)]:
            if other_agent != agent and other_file != file:
                cause = f"is the same file as {project.shown(other_file)}, through a link. Give each agent its own."
                raise HookshiftError(cause, project.shown(file))


def _real(project: Project, file: str) -> Path:
    return Path(os.path.realpath(project.path(file)))
