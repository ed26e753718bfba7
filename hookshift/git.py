"""Runs the user's own `git`."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from .canonical.errors import HookshiftError

# Git sets these for its own hooks, and they would turn a command to another repository than the one in `folder`.
_NAMING_A_REPOSITORY = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH"),
)
_NO_PROGRAMS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never")


def run(folder: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _NAMING_A_REPOSITORY}
    command = ["git", "-C", str(folder), *_NO_PROGRAMS, *arguments]
    try:
        return subprocess.run(command, input=given, env=environment, capture_output=True)
    except FileNotFoundError:
        raise HookshiftError("git is needed for this, and is not on PATH") from None


def answer(folder: Path, *arguments: str, given: bytes = b"") -> str | None:
    """None where git has none: outside a repository, for an unknown name, or where it is not installed."""
    try:
        done = run(folder, *arguments, given=given)
    except HookshiftError:
        return None
    return done.stdout.decode(errors="surrogateescape") if done.returncode == 0 else None
