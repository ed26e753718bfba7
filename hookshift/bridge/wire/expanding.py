"""Some agents expand a file tool's path only after its hooks have run. A guard has to judge the real one."""

from __future__ import annotations

import os

from ..text.values import string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event


def with_real_path(event: Event, *, expands_variables: bool = False) -> Event:
    """The event, with the home folder in place of a leading `~` in its `file_path`."""
    path = given = string(event.tool_input, "file_path")
    if path.startswith("~/"):
        path = os.path.expanduser(path)
    if expands_variables and "$" in path:
        path = os.path.expandvars(path)
    return event if path == given else event.but(tool_input={**event.tool_input, "file_path": path})
