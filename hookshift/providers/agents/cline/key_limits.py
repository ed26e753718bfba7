"""The payload keys that Cline's hooks do not get exactly so in any other agent."""

from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.capability import KeyLimit

_AS_IN_THE_EXTENSION = "It is there as in Cline's extension, though the CLI leaves it out."

KEY_LIMITS = (
    KeyLimit(
        "tool_result.output.result postToolUse.result",
        ev.RESULT_EVENTS,
        (kind.SHELL,),
        "No `[stderr]` line sets off what the command printed there.",
        speaks="cline/sdk",
    ),
    KeyLimit("model.slug", text=_AS_IN_THE_EXTENSION, speaks="cline/sdk"),
    KeyLimit(
        "taskStart.taskMetadata.taskId taskStart.taskMetadata.initialTask",
        (ev.SESSION_START,),
        text=_AS_IN_THE_EXTENSION,
        speaks="cline/sdk",
    ),
    KeyLimit(
        "taskComplete.taskMetadata.taskId taskComplete.taskMetadata.result",
        (ev.AGENT_STOP,),
        text=_AS_IN_THE_EXTENSION,
        speaks="cline/sdk",
    ),
)
