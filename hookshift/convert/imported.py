"""Holds the hooks of a printed manifest or a HIF file against the manifest's own checks."""

from __future__ import annotations

import math

from ..canonical.errors import HookshiftError
from ..canonical.hook import Hook
from ..formats.values import string
from ..providers.documents import DocumentFormat
from ..providers.project import Project
from ..providers.provider import Provider, Reading
from .built_in import POLICY

_NEEDED = {"prompt": ("prompt",), "agent": ("prompt",), "mcp_tool": ("server", "tool")}


def check(project: Project, source: Provider, reading: Reading) -> None:
    if not isinstance(source, DocumentFormat):
        return
    from .manifest_checks import first_fault

    for found in reading.found:
        hook = found.hook
        data = {POLICY: hook.extra} if hook.type == POLICY else {"hooks": [{"name": "unnamed", **hook.to_dict()}]}
        if fault := first_fault(data):
            raise HookshiftError(fault.cause, project.shown(found.file), found.line)
        if cause := _unwritable(hook):
            raise HookshiftError(cause, project.shown(found.file), found.line)


def _unwritable(hook: Hook) -> str | None:
    """One malformed native entry can make an agent drop its whole settings file."""
    if not math.isfinite(hook.timeout or 0):
        return "timeout is not a number of seconds"
    missing = [key for key in _NEEDED.get(hook.type, ()) if not string(hook.extra, key)]
    return f"this {hook.type} handler has no {missing[0]}" if missing else None
