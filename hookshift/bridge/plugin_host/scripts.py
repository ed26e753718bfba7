"""Gives Node the host's scripts as files, which in a project lie inside the bundle."""

from __future__ import annotations

import os

from .. import state

_HOST = "hookshift/bridge/plugin_host/host.mjs"


def identity() -> str:
    """Tells this bridge from any other version. It is empty in the installed package, which has no bundle."""
    return str(getattr(__spec__.loader, "identity", ""))


def host_script() -> str:
    """They are written anew for every host, so that a damaged copy is never run."""
    if not identity():
        return os.path.join(os.path.dirname(os.path.abspath(__file__)), "host.mjs")
    folder = state.path_of("scripts", identity())
    for name, text in vars(__spec__.loader)["files"].items():
        if name.endswith(".mjs"):
            path = os.path.join(folder, name)
            scratch = f"{path}.{os.getpid()}"
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(scratch, "wb") as file:
                file.write(text.encode())
            os.replace(scratch, path)  # another session's host may be reading it
    return os.path.join(folder, _HOST)
