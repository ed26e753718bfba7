"""Gives Node the host's scripts as files, which in a project lie inside the bundle."""

from __future__ import annotations

import os

from .. import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOST = "hookshift/bridge/plugin_host/host.mjs"


def identity() -> str:
    """Tells this bridge from any other version. It is empty in the installed package, which has no bundle."""
    return str(getattr(__spec__.loader, "identity", ""))


def host_script() -> str:
    """A damaged copy is never run, and a sound one is not written again, for which a full disk has no room."""
    if not identity():
        return os.path.join(os.path.dirname(os.path.abspath(__file__)), "host.mjs")
    folder = state.path_of("scripts", identity())
    importer: Any = __spec__.loader
    for name, text in importer.files.items():
        path = os.path.join(folder, name)
        if name.endswith(".mjs") and not _holds(path, text):
            scratch = f"{path}.{os.getpid()}"
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(scratch, "wb") as file:
                file.write(text.encode())
            os.replace(scratch, path)  # another session's host may be reading it
    return os.path.join(folder, _HOST)


def _holds(path: str, text: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read() == text.encode()
    except OSError:
        return False
