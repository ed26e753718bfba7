"""Caveats that hold for several agents."""

from ...canonical import event as ev
from ...canonical.capability import FIRES, Caveat
from ...canonical.decision import REWRITE
from ...canonical.tool import SHELL

NOISY_SHELL_VOIDS_REWRITE = Caveat(
    (ev.BEFORE_TOOL,), REWRITE, "the original call runs if a start-up file such as ~/.bashrc prints anything"
)


def not_headless(*events: str) -> Caveat:
    return Caveat(events, FIRES, "it does not fire in a headless run")


def no_exit_code(agent: str) -> Caveat:
    text = f"it also fires for a command that failed, as {agent} reports no exit code"
    return Caveat((ev.AFTER_TOOL,), FIRES, text, kinds=(SHELL,), unless_on=ev.TOOL_FAILURE)
