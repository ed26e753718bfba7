from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import json_object, present, string
from ....bridge.wire.base import REFUSED, On, crashed, refusal
from ....bridge.wire.claude_family import OWN, TOOL_KEYS, ClaudeFamily, without
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_WARNED = 8
_SUCCESS = "\n\n[Process exited with code 0]"
_LONGEST_VARIABLE = 30_000  # characters; a variable of 128 kB keeps a process from starting


class FactoryDroid(ClaudeFamily):
    agent = "factory-droid"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context rewrite"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny allow rewrite context stop"),
        "PostToolUse": On(ev.AFTER_TOOL, can="context stop"),
        "Stop": On(ev.AGENT_STOP, can="continue"),
        "SubagentStop": On(ev.SUBAGENT_STOP),
        "PreCompact": On(ev.BEFORE_COMPACT, can="deny"),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        Tool("Execute", kind.SHELL, command="command", description="summary"),
        Tool("Read", kind.READ, path="file_path"),
        Tool("Create", kind.WRITE, path="file_path", content="content"),
        Tool("Edit", kind.EDIT, path="file_path", old="old_str", new="new_str"),
        *patch_tools("ApplyPatch", "input"),
        Tool("Grep", kind.SEARCH, pattern="pattern", path="path"),
        Tool("Glob", kind.FIND, pattern="patterns[] patterns", path="folder"),
        Tool("LS", kind.FIND, variant="list", path="directory_path"),
        Tool("FetchUrl", kind.WEB_FETCH, url="url"),
        Tool("WebSearch", kind.WEB_SEARCH, query="query"),
        Tool("Task", kind.AGENT, type="subagent_type", description="description", prompt="prompt"),
        *other_tools("TaskOutput"),
    )
    event_keys = {
        **ClaudeFamily.event_keys,
        ev.BEFORE_TOOL: TOOL_KEYS,
        ev.AFTER_TOOL: TOOL_KEYS,
        ev.AGENT_STOP: {"repeated": "stop_hook_active"},
        ev.SUBAGENT_STOP: {"repeated": "stop_hook_active", "subagent_type": "task_name", "reply": "task_result"},
    }
    matched_fields = {ev.SESSION_START: "cause"}
    mcp_prefix = ""
    mcp_separator = "___"
    project_variables = ("FACTORY_PROJECT_DIR", "DROID_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    plugin_variables = ("DROID_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")
    merges_rewrites = True
    relayed_codes = {REFUSED: 2, _WARNED: 1}

    def refine(self, event: Event, payload: Json) -> None:
        event.result = event.result.removesuffix(_SUCCESS)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        # A denial in JSON loses to an earlier hook's allow.
        if decision.verdict == DENY and not decision.stop:
            return refusal(decision)
        if event.name != ev.BEFORE_TOOL or not decision.context or decision.stop:
            return super().write_answer(event, decision)
        # Before a tool, the model sees only what a hook that exits 1 wrote to stderr.
        return Answer(dumps(self.output(event, decision.but(context=""))), decision.context, _WARNED)

    def own_output(self, event: Event, decision: Decision) -> Json:
        own = super().own_output(event, decision)
        rewrites_prompt = event.name == ev.BEFORE_PROMPT and decision.rewrite is not None
        return {**own, "updatedInput": {"prompt": decision.rewrite}} if rewrites_prompt else own

    def response(self, event: Event) -> Any:
        call = event.calls[0]
        if call.kind in kind.CHANGE_KINDS:
            return dumps(present(success=True, file_path=call.args.get("path")))
        return event.result + (_SUCCESS if call.kind == kind.SHELL else "")

    def environment(self, event: Event) -> dict[str, str]:
        """Droid also exports each plain value of the payload under its own name."""
        plain = {key: value for key, value in self.write_event(event).items() if isinstance(value, (str, int))}
        texts = {key: value if isinstance(value, str) else dumps(value) for key, value in plain.items()}
        usable = {key: text for key, text in texts.items() if len(text) < _LONGEST_VARIABLE and "\0" not in text}
        safe = {key: text.encode(errors="replace").decode() for key, text in usable.items()}
        return {**safe, **super().environment(event)}

    def holds(self, condition: str, event: Event) -> bool:
        """The group's `commandRegex`."""
        return self.command_matches(condition, event)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code == 3:
            return self.halted(event, Decision(), answer.stderr.strip())
        decision = super().decide(event, answer)
        if answer.code == 1 and event.name == ev.BEFORE_TOOL and decision.verdict != DENY:
            failure = "" if json_object(answer.stdout) is not None else crashed(answer).failure
            return decision.but(context=answer.stderr.strip(), failure=failure)
        return decision

    def blocks(self, event: Event, data: Json) -> bool:
        return event.name == ev.AGENT_STOP and super().blocks(event, data) and bool(string(data, "reason"))

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(
            event, without(data, "additionalContext") if event.name == ev.BEFORE_TOOL else data
        )
        if event.name == ev.BEFORE_PROMPT:
            decision.rewrite = string(data, OWN, "updatedInput", "prompt") or None
        return decision

    def halted(self, event: Event, decision: Decision, reason: str) -> Decision:
        halted = super().halted(event, decision, reason)
        return halted.but(verdict=DENY) if event.name in (ev.BEFORE_TOOL, ev.BEFORE_COMPACT) else halted


WIRES = {"": FactoryDroid()}
