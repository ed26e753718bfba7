"""What both ways of running a hook's process have to agree on. Few calls need it, so `process` imports it late."""

from __future__ import annotations

import os
import time

from ..canonical.decision import Answer
from .text.values import json_object

_AFTER_AN_ANSWER = 0.5  # seconds for the rest of the output, once what has come is an answer in itself


def program(name: str, cwd: str, env: dict[str, str]) -> str:
    """The file of that name on the hook's own PATH. The system would look on the bridge's."""
    if os.path.dirname(name) or env.get("PATH") == os.environ.get("PATH"):
        return name
    from shutil import which

    folders = [os.path.join(cwd, folder) for folder in env.get("PATH", "").split(os.pathsep)]
    return which(name, path=os.pathsep.join(folders)) or name


def lingered(so_far: Answer, exited: float, deadline: float, linger: float) -> Answer | None:
    """The answer of a hook that has exited with its output still open. None while more is to be awaited."""
    now = time.monotonic()
    if now >= exited + linger:
        return so_far
    if now < min(deadline, exited + _AFTER_AN_ANSWER):
        return None
    if (so_far.code == 2 and so_far.stderr) or json_object(so_far.stdout) is not None:
        return so_far
    return Answer(so_far.stdout, so_far.stderr, None) if now >= deadline else None
