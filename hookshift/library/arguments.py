"""What the public functions make of their arguments."""

from __future__ import annotations

import os
from pathlib import Path

from ..canonical.errors import HookshiftError
from ..convert.manifest.model import POSIX, WINDOWS

StrPath = str | os.PathLike[str]


def as_path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def checked_platform(platform: str | None) -> str | None:
    if platform not in (None, POSIX, WINDOWS):
        raise HookshiftError(f"unknown platform {platform!r}: use {POSIX} or {WINDOWS}")
    return platform
