"""The working folder of a hook whose own agent starts it wherever its shell is."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event


def folder_of_the_call(event: Event) -> str:
    """Such a shell returns to the project when it has left it."""
    folder, root = os.path.normpath(event.cwd), os.path.normpath(event.root)
    return folder if folder.startswith(root + os.sep) and os.path.isdir(folder) else event.root
