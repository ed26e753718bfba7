"""One writer at a time in a project."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..bridge import state
from ..canonical.errors import HookshiftError
from ..providers.project import Project

PATIENCE = 60


@contextmanager
def only_writer(project: Project) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        # Outside the project, where a refused command would otherwise leave a trace.
        lock = FileLock(state.path_of("lock", str(project.root)), timeout=PATIENCE).acquire()
    except Timeout:
        raise HookshiftError(f"another hookshift has been writing here for {PATIENCE} s", str(project.root)) from None
    except OSError as error:
        raise HookshiftError(f"cannot take the lock: {error}") from None
    with lock:
        yield
