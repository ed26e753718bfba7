"""One writer at a time in a project."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..bridge import state
from ..bridge.locking import locked
from ..canonical.errors import HookshiftError
from ..providers.base.project import Project

PATIENCE = 60


@contextmanager
def only_writer(project: Project) -> Iterator[None]:
    with ExitStack() as held:
        try:
            # Outside the project, where a refused command would otherwise leave a trace.
            held.enter_context(locked(state.path_of("lock", str(project.root)), time.monotonic() + PATIENCE))
        except TimeoutError:
            raise HookshiftError(f"another hookshift has been writing for {PATIENCE} s", str(project.root)) from None
        except OSError as error:
            raise HookshiftError(f"cannot take the lock: {error}") from None
        yield
