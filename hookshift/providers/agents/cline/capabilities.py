"""What Cline's file hooks can do, which differs among its three engines."""

from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, TOOLS, Capabilities, Caveat, Habit
from ....canonical.decision import CONTEXT, DENY, REWRITE, STOP
from ....canonical.tool import FIND, SHELL, WEB_SEARCH
from .key_limits import KEY_LIMITS

CLI, LEGACY, NEXT = "CLI", "Legacy extension", "Next extension"
VERSION, CLASSIC_VERSION = "3.0.76", "2.18.0"
_USE_PLUGIN = "Also convert --to cline-plugin."
CLASSIC = "classic Cline (CLI 2 and the Legacy extension)"
_WITH_MODEL = (ev.SESSION_START, ev.BEFORE_PROMPT, ev.BEFORE_TOOL, *ev.RESULT_EVENTS, ev.AGENT_STOP, ev.AGENT_CANCEL)
_NOT_IN_THE_CLI = (ev.BEFORE_PROMPT, ev.BEFORE_COMPACT, ev.NOTIFICATION)


def _absent(
    surfaces: tuple[str, ...], events: tuple[str, ...], effect: str, text: str, remedy: str = _USE_PLUGIN
) -> Caveat:
    return Caveat(events, effect, text, remedy, surfaces, absent=True)


CAPABILITIES = Capabilities(
    VERSION,
    caveats=(
        Caveat((ev.BEFORE_TOOL,), DENY, "it ends the whole run, and the model never reads the reason", _USE_PLUGIN),
        Caveat(
            (ev.BEFORE_TOOL,),
            DENY,
            "in classic Cline it never sees a command that attempt_completion runs",
            surfaces=(LEGACY,),
            kinds=(SHELL,),
        ),
        Caveat(
            (ev.BEFORE_TOOL,),
            REWRITE,
            "only CLI 3 rewrites; classic Cline and the Next extension refuse the call",
            surfaces=(LEGACY, NEXT),
        ),
        _absent((CLI,), (ev.BEFORE_PROMPT,), FIRES, "it fires in classic Cline and the Next extension, not in CLI 3"),
        _absent((CLI,), (ev.BEFORE_PROMPT,), DENY, "classic Cline and the Next extension block it; CLI 3 does not"),
        _absent(
            (CLI, NEXT),
            (ev.BEFORE_PROMPT, ev.SESSION_START),
            CONTEXT,
            f"it reaches the model only in {CLASSIC}, not in CLI 3 or the Next extension",
        ),
        _absent((CLI,), (ev.SESSION_START,), STOP, "CLI 3 does not read this answer"),
        Caveat((ev.AGENT_CANCEL,), FIRES, "CLI 2 also fires it after a task that succeeded", surfaces=(LEGACY,)),
        _absent((CLI, NEXT), (ev.BEFORE_COMPACT, ev.NOTIFICATION), FIRES, f"it fires only in {CLASSIC}", ""),
        _absent((LEGACY, NEXT), (ev.ERROR, ev.SUBAGENT_START, ev.SUBAGENT_STOP), FIRES, "it fires only in CLI 3", ""),
        _absent((NEXT,), ev.RESULT_EVENTS, "result", "the Next extension reports no usable one", ""),
        _absent((CLI, NEXT), _WITH_MODEL, "model", "only classic Cline reports it, from 3.70", ""),
        _absent((LEGACY, NEXT), (ev.BEFORE_TOOL, *ev.RESULT_EVENTS), "call_id", "only CLI 3 has one", ""),
        Caveat(
            (ev.BEFORE_TOOL,),
            TOOLS,
            "only classic Cline has such a tool",
            surfaces=(CLI, NEXT),
            absent=True,
            kinds=(FIND, WEB_SEARCH),
        ),
    ),
    surfaces={
        CLI: f"run at {VERSION}",
        LEGACY: f"its engine run at 3.82.0, in CLI {CLASSIC_VERSION}",
        NEXT: "from its source at 4.1.13, not run",
    },
    plain_results=COMMANDS_AND_MCP,
    key_limits=KEY_LIMITS,
    constant_keys=("postToolUse.success", "turn.status", "userId", "error.name"),
    habits=(Habit(_NOT_IN_THE_CLI, "it now fires, as it never did in Cline's CLI 3", "cline/sdk"),),
    supplies={**dict.fromkeys(("result", "reply"), EVERY_EVENT), "call_id": ev.TOOL_EVENTS, "model": _WITH_MODEL},
    start_causes=("start", "resume"),
    max_wait={"": 30},
    steps=("Before version 3.72 the extension needs hooks switched on in its settings.",),
    project_gaps=("Classic Cline loads no project hooks when it is started in a subfolder.",),
    gaps=(
        "Model providers that run tools themselves bypass Cline's tool hooks.",
        "Classic Cline drops a refusal when another hook of the event, the user's or the project's, fails.",
    ),
)
