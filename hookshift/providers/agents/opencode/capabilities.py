"""Where OpenCode 1 and 2 fall short, each in its own way."""

from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import FIRES, Caveat
from ....canonical.decision import ALLOW, ASK, CONTINUE, DENY
from .family import shared_capabilities

ONE, TWO = "1.x", "2.x"
VERSION_1, VERSION_2 = "1.19.5", "2.2.5"


def _in_1(event: str, effect: str, text: str, absent: bool = False) -> Caveat:
    return Caveat((event,), effect, f"in OpenCode 1 {text}", surfaces=(ONE,), absent=absent)


def _in_2(event: str, effect: str, text: str) -> Caveat:
    return Caveat((event,), effect, f"in OpenCode 2 {text}", surfaces=(TWO,))


CAPABILITIES = shared_capabilities(
    "OpenCode",
    "opencode",
    VERSION_1,
    "OpenCode 2 runs hooks in its background service, with the variables that this had when it started.",
)._replace(
    surfaces={ONE: f"run at {VERSION_1}", TWO: f"run at {VERSION_2}"},
    general_variables=("npm_config_user_agent", "NO_PROXY", "no_proxy"),
    project_gaps=("In OpenCode 2 the model can move its session out of the project, and so away from these hooks.",),
    caveats=(
        Caveat((ev.SESSION_START,), FIRES, "it fires with the session's first prompt"),
        _in_1(ev.BEFORE_PROMPT, DENY, "the user sees a generic server error, and the reason goes to stderr"),
        _in_2(ev.BEFORE_PROMPT, DENY, "the user sees a generic server error, and the reason goes to its log"),
        _in_1(ev.BEFORE_TOOL, ASK, "the call is refused instead"),
        _in_1(ev.BEFORE_TOOL, ALLOW, "the user is still asked", absent=True),
        _in_1(ev.TOOL_FAILURE, FIRES, "it fires for a command that exits non-zero, not for other tool errors"),
        _in_1(ev.PERMISSION, ALLOW, "under `opencode run` the approval races OpenCode's own refusal"),
        _in_1(ev.PERMISSION, DENY, "the request is rejected without the reason"),
        _in_1(ev.AGENT_STOP, CONTINUE, "`opencode run` exits without continuing; an interactive session continues"),
        _in_1(ev.SUBAGENT_STOP, CONTINUE, "a subagent does not continue", absent=True),
        _in_1(ev.AFTER_COMPACT, FIRES, "it never fires", absent=True),
        _in_1(ev.BEFORE_MODEL, FIRES, "it never fires", absent=True)._replace(loses_guards=True),
        _in_2(ev.AGENT_CANCEL, FIRES, "`opencode run --standalone` may exit before it fires"),
        _in_2(ev.ERROR, FIRES, "`opencode run --standalone` may exit before it fires"),
        _in_1(ev.SESSION_END, FIRES, "it fires when OpenCode exits"),
        _in_2(ev.SESSION_END, FIRES, "it fires only when the background service stops or loads the plugin anew"),
    ),
)
