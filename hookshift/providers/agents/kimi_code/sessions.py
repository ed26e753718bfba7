"""Kimi Code's index of its sessions, which has what its payloads lack: a session's own folder, and its record."""

from __future__ import annotations

import os

from ....bridge.text.values import json_object, string


def indexed(session: str, key: str) -> str:
    """Empty for a session that the index does not have."""
    home = os.environ.get("KIMI_CODE_HOME") or os.path.expanduser("~/.kimi-code")
    try:
        with open(os.path.join(home, "session_index.jsonl"), encoding="utf-8", errors="replace") as index:
            lines = [line for line in index if f'"sessionId":"{session}"' in line]
    except OSError:
        return ""
    return string(json_object(lines[-1]), key) if lines else ""
