"""The payload keys that Claude Code's hooks do not get exactly so in any other agent."""

from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.capability import KeyLimit

_AFTER = (ev.AFTER_TOOL,)

KEY_LIMITS = (
    KeyLimit("tool_input.dangerouslyDisableSandbox", ev.TOOL_EVENTS, (kind.SHELL,)),
    KeyLimit("tool_input.pages", ev.TOOL_EVENTS, (kind.READ,)),
    KeyLimit("tool_input.output_mode", ev.TOOL_EVENTS, (kind.SEARCH,)),
    KeyLimit("tool_input.allowed_domains tool_input.blocked_domains", ev.TOOL_EVENTS, (kind.WEB_SEARCH,)),
    KeyLimit("tool_input.run_in_background", ev.TOOL_EVENTS, (kind.AGENT,)),
    KeyLimit("tool_response.backgroundTaskId tool_response.backgroundOutputPath", _AFTER, (kind.SHELL,)),
    KeyLimit(
        "tool_response.type tool_response.originalFile tool_response.structuredPatch",
        _AFTER,
        (kind.WRITE,),
        "It describes a write as that of a new file, since the old text is gone by then.",
    ),
)
