"""Some agents expand a file tool's path only after its hooks have run. A guard has to judge the real one."""

from __future__ import annotations

import os

from ..text.values import string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def with_real_path(given: Any, key: str, *, expands_variables: bool) -> Any:
    """A tool's input, with the home folder in place of a leading `~` in the path under `key`."""
    path = string(given, key)
    if path == "~" or path.startswith("~/"):
        path = os.path.expanduser(path)
    if expands_variables:
        path = os.path.expandvars(path)
    return {**given, key: path} if path else given
