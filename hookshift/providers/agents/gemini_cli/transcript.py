"""Gemini CLI's transcript, the only place where it tells of the paths that it refuses before any hook runs."""

from __future__ import annotations

import os

from ....bridge.text.values import json_object, listed, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json

_REFUSAL = "Path not in workspace: "  # also said of .env, .git and node_modules inside the workspace


def refused_calls(path: str) -> Iterator[tuple[Json, str]]:
    """Each with its reason. A message is written again whenever it changes, so a call may come more than once."""
    if not os.path.isfile(path):  # opening a pipe would hold up the agent
        return
    with open(path, encoding="utf-8", errors="replace") as lines:
        calls = [call for line in lines if _REFUSAL in line for call in listed(json_object(line), "toolCalls")]
    for call in calls:
        reason = string(call, "result", 0, "functionResponse", "response", "error")
        if reason.startswith(_REFUSAL) and string(call, "id") and string(call, "name"):
            yield call, reason
