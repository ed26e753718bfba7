"""The Hook Interchange Format's exit codes and answers. It defines no input, so that has the commonest shape."""

from __future__ import annotations

from ....bridge.text.values import json_object, string
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly
from ....bridge.wire.base import On
from ....bridge.wire.claude_family import (
    BLOCK,
    DECISION_DENY,
    HALT,
    PERMISSION_ALLOW,
    REQUEST_ALLOW,
    ClaudeFamily,
    blocking,
    ignored,
)
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Answer, Decision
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
_BLOCKING = (*blocking(), ReadOnly("stop", ev.BEFORE_MODEL, ev.AFTER_MODEL))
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
    answers = {
        **ClaudeFamily.answers,
        # An allow is the same as saying nothing, so it skips no approval.
        **ignored(HALT, PERMISSION_ALLOW, REQUEST_ALLOW),
        EXIT_2: _BLOCKING,
        BLOCK: _BLOCKING,
        DECISION_DENY: _BLOCKING,
        Keys({"decision": "ask"}, text="reason"): (ReadOnly("ask"),),
        Keys(HALT.when, text="stopReason reason"): ClaudeFamily.answers[HALT],
        Keys(text="updated_input"): (ReadOnly("rewrite"),),
        Keys(text="context"): (ReadOnly("context"),),
        Keys(text="system_message"): (ReadOnly("context"),),
    }
    reads_json_after_failure = False
    only_json = True
    is_agent = False
    project_variables = ("HOOKSHIFT_PROJECT_DIR",)
    plugin_variables = (HOOK_FOLDER,)
    default_timeout = 30.0

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        """A pattern is written for some agent's own names, and each spells an MCP tool differently."""
        from ....bridge.text.patterns import search

        parts = subject.split("__", 2)
        others = _MCP_SPELLINGS if len(parts) == 3 and parts[0] == "mcp" else ()
        names = [subject, *(spelling.format(*parts[1:]) for spelling in others)]
        return matcher == "*" or any(search(matcher, name, flavour="rust") for name in names)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 2 and not answer.stderr.strip():
            answer = Answer(answer.stdout, string(json_object(answer.stdout), "reason"), 2)
        return super().decide(event, answer)


class NonBlocking(Hif):
    """The format downgrades only exit 2 and timeouts, so a denial in JSON still counts."""

    answers = {**Hif.answers, **ignored(EXIT_2)}


WIRES = {"": Hif(), NON_BLOCKING.partition("/")[2]: NonBlocking()}
