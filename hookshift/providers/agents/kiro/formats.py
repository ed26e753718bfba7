"""Kiro's hook formats, each put into the keys of one handler."""

from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import listed, mapping, present, string

Handler = dict[str, Any]

_OLD_EVENTS = {
    "fileEdited": "PostFileSave",
    "fileCreated": "PostFileCreate",
    "fileDeleted": "PostFileDelete",
    "promptSubmit": "UserPromptSubmit",
    "agentStop": "Stop",
    "preToolUse": "PreToolUse",
    "postToolUse": "PostToolUse",
    "userTriggered": "Manual",
}
_TYPES = {"agent": "prompt", "askAgent": "prompt", "runCommand": "command", "shell": "command"}


def flattened(hook: Handler, action_key: str = "action") -> Handler:
    """With the keys of its action beside its own."""
    action = mapping(hook, action_key)
    kind = present(type=_TYPES.get(string(action, "type"), action.get("type")))
    return {**{key: value for key, value in hook.items() if key != action_key}, **action, **kind}


def from_editor_file(data: Handler) -> tuple[str, Handler]:
    """The event and handler of a file that is one hook, as the 0.x editor wrote them."""
    native = string(data, "when", "type") or string(data, "trigger", "type") or string(data, "trigger")
    handler = flattened(data, "then" if "then" in data else "action")
    paths = [_path_regex(str(each)) for each in listed(data, "when", "patterns")]
    matcher = "|".join(paths or map(str, listed(data, "when", "toolTypes")))
    kept = {key: value for key, value in handler.items() if key not in ("when", "trigger", "version")}
    return _OLD_EVENTS.get(native, native), {**kept, **present(matcher=matcher)}


def _path_regex(pattern: str) -> str:
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|[*?])", pattern)
    return "(^|/)" + "".join(wildcards.get(part) or re.escape(part) for part in parts) + "$"
