"""What the bridge keeps for one target: its compiled routes, `.hookshift/routes/AGENT.json`, and its last call."""

from __future__ import annotations

import os

from .text.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire.base import Json

VERSION = 1
KEEPS_STOP, KEEPS_TEXTS = "stop", "texts"  # what the bridge hands from one event to a later one
EXIT_CODE_TOO = "--exit-code"  # the entry that passes this relays a denial by exit code
CALLS = "__pycache__"  # every release has told git to ignore this folder, and `uninstall` removes it


def load_routes(folder: str, agent: str) -> Json:
    with open(os.path.join(folder, "routes", f"{agent}.json"), "rb") as file:
        routes: Json = loads(file.read().decode())
    if routes["version"] > VERSION:
        raise ValueError(f"routes/{agent}.json has format version {routes['version']}; this bridge reads {VERSION}")
    return routes


def call_mark(folder: str, caller: str, entry: str) -> str:
    """An empty file, whose time is that of an agent's last call through the entry of `entry`, its own or another's.

    The folder's inode is in its name, so a copy of the project does not take the mark for its own.
    """
    return f"{folder}/{CALLS}/called.{caller}.{entry}.{os.stat(folder).st_ino}"


def mark_call(folder: str, caller: str, entry: str) -> None:
    """It opens no file that exists and writes no byte, so it cannot wait. Where it fails, the call goes unrecorded."""
    try:
        mark = call_mark(folder, caller, entry)
        try:
            os.utime(mark)
        except OSError:
            _new_mark(mark)
    except OSError:
        pass


def _new_mark(mark: str) -> None:
    if os.path.islink(os.path.dirname(mark)):
        return  # a link in a cloned project must not lead the writing elsewhere
    if os.path.lexists(mark):
        os.unlink(mark)  # it is another user's
    os.close(os.open(mark, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
