"""How hookshift's Cline plugin shows its file hooks that it is running, so that each hook runs once.

Cline starts file hooks ahead of plugins, so the plugin speaks first: after each model reply it names the calls that
it is going to hear, and at set-up its other events. A plugin that fails to load, or is switched off, names nothing.
"""

from __future__ import annotations

from ....bridge.text.values import dig, listed, mapping, string
from ....canonical import event as ev

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_TWINS = {
    "PreToolUse": "beforeTool",
    "PostToolUse": "afterTool",
    **dict.fromkeys(("TaskStart", "TaskResume", "UserPromptSubmit"), "beforeRun"),
    **dict.fromkeys(("TaskComplete", "TaskCancel", "TaskError", "SessionShutdown"), "afterRun"),
}


def given(event: Event) -> dict[str, str]:
    """From the plugin's event. `listening` is the table that it loaded, which may be older than the routes."""
    listening, snapshot = mapping(event.payload, "listening"), mapping(event.payload, "snapshot")
    if event.native == "setup":
        return {f"session {event.session}": "\n".join(listening)}
    agent = f"agent {string(snapshot, 'agentId')}"
    if event.native != "afterModel":
        return {agent: ""} if event.native == "afterRun" else {}
    calls = [part for part in listed(event.payload, "assistantMessage", "content") if dig(part, "type") == "tool-call"]
    heard = [
        f"{hook} {snapshot.get('iteration')} {call.get('toolCallId')}"
        for hook in ("beforeTool", "afterTool")
        for call in calls
        if hook in listening and _watches(listening[hook], call.get("toolName"))
    ]
    return {agent: "\n".join(heard)}


def _watches(row: Json, tool: str) -> bool:
    return "tools" not in row or tool in row["tools"]


def awaited(event: Event) -> dict[str, str]:
    """From a file hook's event in the CLI."""
    twin = _TWINS.get(event.native, "")
    if event.name not in ev.TOOL_EVENTS:
        return {f"session {event.session}": twin} if twin else {}
    return {f"agent {string(event.payload, 'agent_id')}": f"{twin} {dig(event.payload, 'iteration')} {event.call_id}"}
