"""The Hook Interchange Format's exit codes and answers. It defines no input, so that has the commonest shape."""

from __future__ import annotations

from ....bridge.text.values import json_object, string
from ....bridge.wire.base import On, crashed
from ....bridge.wire.claude_family import ClaudeFamily
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, PASS, Answer, Decision, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

HIF, NON_BLOCKING = "hif", "hif/non-blocking"
HOOK_FOLDER = "HOOKSHIFT_PACK_DIR"
_CAN = {
    ev.SESSION_START: "context stop",
    ev.BEFORE_PROMPT: "deny ask context stop",
    ev.BEFORE_TOOL: "deny ask context rewrite stop",
    ev.PERMISSION: "deny stop",
    ev.AFTER_TOOL: "context stop",
    ev.TOOL_FAILURE: "context stop",
    ev.AGENT_STOP: "continue stop",
    ev.SUBAGENT_START: "context",
    ev.SUBAGENT_STOP: "continue",
    ev.BEFORE_MODEL: "stop",
    ev.AFTER_MODEL: "stop",
    ev.BEFORE_COMPACT: "deny",
}
_MCP_SPELLINGS = ("mcp_{}_{}", "{}/{}", "{}__{}", "{}___{}", "{}-{}", "{}_{}")


class Hif(ClaudeFamily):
    agent = HIF
    events = {name: On(name, can=_CAN.get(name, "")) for name in ev.EVENTS}
    event_keys = {
        **ClaudeFamily.event_keys,
        ev.BEFORE_MODEL: {"messages": "messages"},
        ev.AFTER_MODEL: {"reply": "last_assistant_message"},
    }
    tools = (
        Tool(kind.SHELL, kind.SHELL, command="command"),
        Tool(kind.READ, kind.READ, path="file_path"),
        Tool(kind.WRITE, kind.WRITE, path="file_path", content="content"),
        Tool(kind.EDIT, kind.EDIT, path="file_path", old="old_string", new="new_string"),
        Tool(kind.SEARCH, kind.SEARCH, pattern="pattern", path="path"),
        Tool(kind.FIND, kind.FIND, pattern="pattern", path="path"),
        Tool(kind.WEB_SEARCH, kind.WEB_SEARCH, query="query"),
        Tool(kind.WEB_FETCH, kind.WEB_FETCH, url="url", prompt="prompt"),
        Tool(kind.AGENT, kind.AGENT, prompt="prompt"),
    )
    project_variables = ("HOOKSHIFT_PROJECT_DIR",)
    plugin_variables = (HOOK_FOLDER,)
    default_timeout = 30.0

    def __init__(self, blocking: bool) -> None:
        self.blocking = blocking

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        """A pattern is written for some agent's own names, and each spells an MCP tool differently."""
        from ....bridge.text.patterns import search

        parts = subject.split("__", 2)
        others = _MCP_SPELLINGS if len(parts) == 3 and parts[0] == "mcp" else ()
        names = [subject, *(spelling.format(*parts[1:]) for spelling in others)]
        return matcher == "*" or any(search(matcher, name, flavour="rust") for name in names)

    def decide(self, event: Event, answer: Answer) -> Decision:
        data = json_object(answer.stdout)
        if answer.code == 2 and self.blocking:
            return self.blocked(event, answer.stderr.strip() or string(data, "reason"))
        if answer.code:
            return crashed(answer)
        if data is None and answer.stdout.strip():
            return Decision(failure="printed something other than one JSON object")
        return self.decide_json(event, data or {})

    def blocked(self, event: Event, reason: str) -> Decision:
        is_model_call = event.name in (ev.BEFORE_MODEL, ev.AFTER_MODEL)
        return Decision(stop=True, reason=reason) if is_model_call else super().blocked(event, reason)

    def blocks(self, event: Event, data: Json) -> bool:
        # Also without `blocking`: the format downgrades only exit 2 and timeouts.
        return data.get("decision") in (DENY, "block")

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(event, {"stopReason": data.get("reason"), **data})
        if data.get("decision") == ASK and decision.verdict != DENY:
            decision = decision.but(verdict=ASK, reason=string(data, "reason"))
        if decision.verdict == ALLOW:  # the same as saying nothing, so it skips no approval
            decision.verdict = PASS
        if isinstance(data.get("updated_input"), dict):
            decision.rewrite = data["updated_input"]
        decision.context = lines(decision.context, string(data, "context"), string(data, "system_message"))
        return decision


WIRES = {"": Hif(blocking=True), NON_BLOCKING.partition("/")[2]: Hif(blocking=False)}
