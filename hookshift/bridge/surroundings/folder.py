"""The working folder of a hook whose own agent starts it wherever its shell is.

It is a module of its own so that a call in the project's root does not have to load it.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event


def folder_of_the_call(event: Event) -> str:
    """The project's root stands in for a folder outside it, as such a shell returns there."""
    folder, root = os.path.normpath(event.cwd), os.path.normpath(event.root)
    return folder if folder.startswith(root + os.sep) and os.path.isdir(folder) else event.root
