from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import json_object, present
from ....bridge.wire.answers import EXIT_2, Exit, Keys, ReadOnly, TwoWay, all_events_but, crashed
from ....bridge.wire.base import Json, Neutral, On
from ....bridge.wire.claude_family import (
    ADDED_CONTEXT,
    BLOCK,
    GATES,
    HALT,
    OWN,
    WITHOUT_CALL_IDS,
    ClaudeFamily,
    blocking,
    ignored,
)
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_WARNING = Exit(1)
_HALT_DENIES = ReadOnly("deny", ev.BEFORE_PROMPT, ev.BEFORE_TOOL, ev.BEFORE_COMPACT)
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
        Tool(
            "Execute",
            kind.SHELL,
            command="command",
            description="summary",
            options=(Option(kind.TIMEOUT, "timeout", unit=1000), Option(kind.BACKGROUND, "fireAndForget")),
        ),
        Tool("Read", kind.READ, path="file_path", options=(Lines("offset", count="limit"),)),
        Tool("Create", kind.WRITE, path="file_path", content="content"),
        Tool(
            "Edit",
            kind.EDIT,
            path="file_path",
            old="old_str",
            new="new_str",
            options=(Option(kind.EVERY_MATCH, "change_all"),),
        ),
        *patch_tools("ApplyPatch", "input"),
        Tool(
            "Grep",
            kind.SEARCH,
            pattern="pattern",
            path="path",
            options=(Option(kind.FILE_FILTER, "glob_pattern"), Option(kind.IGNORE_CASE, "case_insensitive")),
        ),
        Tool("Glob", kind.FIND, pattern="patterns[] patterns", path="folder"),
        Tool("LS", kind.FIND, variant="list", path="directory_path"),
        Tool("FetchUrl", kind.WEB_FETCH, url="url"),
        Tool("WebSearch", kind.WEB_SEARCH, query="query"),
        Tool("Task", kind.AGENT, type="subagent_type", description="description", prompt="prompt"),
        Tool("Skill", kind.OTHER, variant="skill", skill="skill"),
        *other_tools("TaskOutput"),
    )
    event_keys = {
        **WITHOUT_CALL_IDS,
        ev.AGENT_STOP: {"repeated": "stop_hook_active"},
        ev.SUBAGENT_STOP: {"repeated": "stop_hook_active", "subagent_type": "task_name", "reply": "task_result"},
    }
    neutral_keys = (Neutral(ev.EVENTS, transcript_path="", permission_mode="off"),)
    answers = {
        **ClaudeFamily.answers,
        **ignored(BLOCK),
        # A denial in JSON loses to an earlier hook's allow.
        EXIT_2: (TwoWay("deny", *GATES), *blocking()),
        # Before a tool, the model sees only what a hook that exits 1 wrote to stderr.
        _WARNING: (TwoWay("context", ev.BEFORE_TOOL),),
        ADDED_CONTEXT: (TwoWay("context", *all_events_but(ev.BEFORE_TOOL)),),
        Exit(3): (ReadOnly("stop"), _HALT_DENIES),
        HALT: (TwoWay("stop"), _HALT_DENIES),
        Keys(BLOCK.when, text="reason", needs_text=True): (TwoWay("continue", ev.AGENT_STOP),),
        Keys(text=f"{OWN}.updatedInput.prompt"): (TwoWay("rewrite", ev.BEFORE_PROMPT),),
    }
    matched_fields = {ev.SESSION_START: "cause"}
    runs_side_by_side = True
    modes = {
        "off": ev.ASKING_MODE,
        "spec": ev.PLAN_MODE,
        "auto-low": ev.EDIT_MODE,
        "auto-medium": ev.AUTO_MODE,
        "auto-high": ev.UNRESTRICTED_MODE,
    }
    mcp_prefix = ""
    mcp_separator = "___"
    project_variables = ("FACTORY_PROJECT_DIR", "DROID_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    marker_variables = (
        "CLAUDE_ENV_FILE",
        "FACTORY_DISABLE_SETTINGS_PERSISTENCE",
        "FACTORY_EXEC_TARGET_AUTONOMY",
        "BUN_PTY_LIB",
    )
    plugin_variables = ("DROID_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")
    plugin_placeholders = plugin_variables
    env_file_variable = "CLAUDE_ENV_FILE"
    merges_rewrites = True
    message_events = ev.RESULT_EVENTS  # before a tool it only logs a message, and elsewhere it reads none

    def refine(self, event: Event, payload: Json) -> None:
        event.result = event.result.removesuffix(_SUCCESS)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        if decision.stop:  # exit 2 would void the JSON that says so
            return Answer(dumps(self.output(event, decision)))
        answer = super().write_answer(event, decision)
        if answer.code == _WARNING.relayed_as:
            answer.stdout = dumps(self.output(event, decision))
        return answer

    def response(self, event: Event) -> Any:
        call = event.calls[0]
        if call.kind in kind.CHANGE_KINDS:
            return dumps(present(success=True, file_path=call.args.get("path")))
        return event.result + (_SUCCESS if call.kind == kind.SHELL else "")

    def own_variables(self, event: Event) -> tuple[str, ...]:
        return (*super().own_variables(event), *event.payload)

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
        if answer.code != _WARNING.code or event.name != ev.BEFORE_TOOL:
            return super().decide(event, answer)
        # JSON counts beside a warning. Without any, the hook has most likely crashed.
        data = json_object(answer.stdout)
        stated = crashed(answer) if data is None else self.decide_json(event, data)
        return stated if stated.verdict == DENY else stated.but(context=super().decide(event, answer).context)


WIRES = {"": FactoryDroid()}
