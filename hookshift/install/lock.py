"""One writer at a time in a project."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..bridge import state
from ..bridge.locking import locked
from ..canonical.errors import HookshiftError
from ..providers.base.project import Project

_MAX_WAIT = 60  # seconds


@contextmanager
def only_writer(project: Project) -> Iterator[None]:
    with ExitStack() as held:
        try:
            # Outside the project, where a refused command would otherwise leave a trace.
            held.enter_context(locked(state.path_of("lock", str(project.root)), time.monotonic() + _MAX_WAIT))
        except TimeoutError:
            raise HookshiftError(f"another hookshift has been writing for {_MAX_WAIT} s", str(project.root)) from None
        except OSError as error:
            raise HookshiftError(f"cannot take the lock: {error}") from None
        yield
