"""The keys of a handler that change nothing about what the hook does."""

from __future__ import annotations

import re

_LABELS = ("description", "comment", "id", "name", "event", "statusMessage")
# Installers mark their own entries. Any other unknown key may be a setting of a newer agent, so it is not passed over.
_MARKER = re.compile(r"(?i)[_$]|x-|(managed|generated|installed|created)[_-]?by$|(marker|source|owner|tags?)$")
_OFF_BY_DEFAULT = ("show_output", "sequential", "asyncRewake", "once")


def why_cosmetic(key: str, value: object) -> str | None:
    if key in _LABELS:
        return "It is only a label"
    if _MARKER.match(key):
        return "It is only a marker"
    return "It is switched off" if key in _OFF_BY_DEFAULT and value is False else None
