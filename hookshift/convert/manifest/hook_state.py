"""Whether a hook of the manifest is complete, and whether it is still as it was imported."""

from __future__ import annotations

from dataclasses import replace

from ...bridge.text.values import string
from ...canonical.hook import Hook

# One malformed native entry can make an agent drop its whole settings file.
_NEEDED = {"prompt": ("prompt",), "agent": ("prompt",), "mcp_tool": ("server", "tool")}


def missing_key(hook: Hook) -> str | None:
    """A key that this type of handler cannot do without."""
    return next((key for key in _NEEDED.get(hook.type, ()) if not string(hook.extra, key)), None)


def is_unedited(hook: Hook) -> bool:
    """--no-bridge and --fail-closed are no edits."""
    if not hook.origin:
        return False
    as_imported = (replace(hook, bridge=True, on_failure=rule) for rule in (hook.on_failure, None))
    return any(each.fingerprint() == hook.origin.hash for each in as_imported)
