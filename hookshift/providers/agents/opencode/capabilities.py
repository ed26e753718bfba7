"""Where OpenCode 1 and 2 fall short, each in its own way."""

from __future__ import annotations

from collections.abc import Iterator

from ....canonical import event as ev
from ....canonical.capability import FIRES, Caveat
from ....canonical.decision import ALLOW, ASK, CONTINUE, DENY
from .family import STARTS_WITH_A_PROMPT, shared_capabilities
from .wire import OpenCode, effects_on
from .wire_2 import OpenCode2

ONE, TWO = "1.x", "2.x"
VERSION_1, VERSION_2 = "1.19.5", "2.2.5"
# What happens in OpenCode 1 when a hook gives an answer that only OpenCode 2 honours.
_INSTEAD = {
    ASK: "the call is refused instead",
    ALLOW: "the user is still asked",
    CONTINUE: "a subagent does not continue",
}
_SHARED = shared_capabilities(
    "OpenCode",
    "opencode",
    VERSION_1,
    "OpenCode 2 runs hooks in its background service, with the variables that this had when it started.",
)


def _in_1(caveat: Caveat) -> Caveat:
    return caveat._replace(text=f"in OpenCode 1 {caveat.text}", surfaces=(ONE,))


def _in_2(event: str, effect: str, text: str) -> Caveat:
    return Caveat((event,), effect, f"in OpenCode 2 {text}", surfaces=(TWO,))


def _answers_that_1_lacks() -> Iterator[Caveat]:
    """The wires say which they are. A refusal can stand in for an `ask`, and nothing can for the others."""
    first, second = OpenCode(), OpenCode2()
    for event in ev.EVENTS:
        if any(event in (*on.names, *on.also) for on in first.events.values()):
            for effect in sorted(effects_on(second, event) - effects_on(first, event)):
                yield Caveat((event,), effect, _INSTEAD[effect], absent=effect != ASK)


CAPABILITIES = _SHARED._replace(
    surfaces={ONE: f"run at {VERSION_1}", TWO: f"run at {VERSION_2}"},
    general_variables=("npm_config_user_agent", "NO_PROXY", "no_proxy"),
    project_gaps=("In OpenCode 2 the model can move its session out of the project, and so away from these hooks.",),
    caveats=(
        STARTS_WITH_A_PROMPT,
        *(_in_1(each) for each in _SHARED.caveats if each != STARTS_WITH_A_PROMPT),
        *map(_in_1, _answers_that_1_lacks()),
        _in_1(Caveat((ev.AFTER_COMPACT,), FIRES, "it never fires", absent=True)),
        _in_1(Caveat((ev.BEFORE_MODEL,), FIRES, "it never fires", absent=True, loses_guards=True)),
        _in_2(ev.BEFORE_PROMPT, DENY, "the user sees a generic server error, and the reason goes to its log"),
        _in_2(ev.AGENT_CANCEL, FIRES, "`opencode run --standalone` may exit before it fires"),
        _in_2(ev.ERROR, FIRES, "`opencode run --standalone` may exit before it fires"),
        _in_2(ev.SESSION_END, FIRES, "it fires only when the background service stops or loads the plugin anew"),
    ),
)
