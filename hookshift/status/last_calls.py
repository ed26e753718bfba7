"""When an agent last called the bridge, by the marks that the bridge leaves."""

from __future__ import annotations

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..bridge.routes import CALLS, call_mark
from ..providers.base.layout import FOLDER
from ..providers.base.project import Project
from ..providers.base.provider import Provider


class LastCalls(NamedTuple):
    has_entry: bool  # one of its own, that starts the bridge
    is_recorded: bool  # else the lack of a time shows nothing
    through: dict[str, datetime]  # by the agent whose entry it ran


def last_calls(project: Project, agent: Provider, has_entry: bool) -> LastCalls:
    folder, through = project.path(FOLDER), {}
    for owner in (agent.name, *agent.also_loads):
        with suppress(OSError):
            mark = os.stat(call_mark(str(folder), agent.name, owner))
            through[owner] = datetime.fromtimestamp(mark.st_mtime, UTC)
    return LastCalls(has_entry, _takes_marks(folder / CALLS), through)


def _takes_marks(marks: Path) -> bool:
    if os.path.lexists(marks):
        return not marks.is_symlink() and marks.is_dir() and os.access(marks, os.W_OK)
    return not marks.parent.exists() or os.access(marks.parent, os.W_OK)
