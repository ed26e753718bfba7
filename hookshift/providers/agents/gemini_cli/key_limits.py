"""The payload keys that Gemini CLI's hooks do not get exactly so in any other agent."""

from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.capability import KeyLimit

KEY_LIMITS = (
    KeyLimit("mcp_context.command mcp_context.args", ev.TOOL_EVENTS, (kind.MCP,)),
    KeyLimit("tool_input.delay_ms", ev.TOOL_EVENTS, (kind.SHELL,)),
    KeyLimit("tool_input.exclude_pattern tool_input.names_only", ev.TOOL_EVENTS, (kind.SEARCH,)),
    KeyLimit("tool_input.case_sensitive tool_input.ignore", ev.TOOL_EVENTS, (kind.FIND,)),
    KeyLimit(
        "llm_request.config.temperature llm_request.config.topP llm_request.config.topK",
        (ev.BEFORE_MODEL, ev.AFTER_MODEL),
    ),
    KeyLimit(
        "llm_request.messages.role llm_request.messages.content",
        (ev.BEFORE_MODEL, ev.AFTER_MODEL),
        text="The messages are the target's, without Gemini CLI's opening one. After the reply there may be none.",
    ),
    KeyLimit("tool_response.error.type", (ev.TOOL_FAILURE,), text="It is `execution_failed`, whatever the cause."),
    KeyLimit(
        "tool_response.llmContent",
        ev.RESULT_EVENTS,
        (kind.SHELL,),
        "It holds the output and the exit code, but not the line that names the process group.",
    ),
    KeyLimit(
        "tool_response.returnDisplay",
        (ev.AFTER_TOOL,),
        (kind.SHELL,),
        "It holds the output, but for a command in the background it holds the target's own notice.",
    ),
    KeyLimit(
        "tool_response.returnDisplay", (ev.AFTER_TOOL,), (kind.READ,), "It is empty, also after a read of some lines."
    ),
    KeyLimit(
        "tool_response.returnDisplay.isNewFile tool_response.returnDisplay.originalContent",
        (ev.AFTER_TOOL,),
        (kind.WRITE,),
        "It describes a write as that of a new file, since the old text is gone by then.",
    ),
)
