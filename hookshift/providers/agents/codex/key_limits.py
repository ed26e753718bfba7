"""The payload keys that Codex's hooks do not get exactly so in any other agent."""

from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.capability import KeyLimit

KEY_LIMITS = (
    KeyLimit("workspace_cwd parent_tool_use_id", ev.TOOL_EVENTS, kind.CHANGE_KINDS),
    KeyLimit("tool_input.description", (ev.PERMISSION,), (kind.SHELL,)),
)
