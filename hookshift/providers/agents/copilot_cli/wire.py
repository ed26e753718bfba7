"""Copilot CLI. An event key in PascalCase gets the same payload in snake case, with Claude Code's tool names."""

from __future__ import annotations

from ....bridge.clock import epoch_ms, iso_now
from ....bridge.text.values import dig, json_object, number_after, parsed, present, string
from ....bridge.wire.answers import EXIT_2, Keys, ReadOnly, TwoWay
from ....bridge.wire.base import UNTIL_TIMEOUT, Json, On, Wire
from ....bridge.wire.claude_family import ADDED_CONTEXT, BLOCK, OWN, PERMISSION_ALLOW, PERMISSION_ASK, PERMISSION_DENY
from ....bridge.wire.matchers import Regex
from ....bridge.wire.options import LinePair, Option
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, Answer, Decision
from ....canonical.event import Event

_CAMEL = {
    "sessionStart": On(ev.SESSION_START, can="context"),
    "sessionEnd": On(ev.SESSION_END),
    "userPromptSubmitted": On(ev.BEFORE_PROMPT, can="deny context rewrite"),
    "preToolUse": On(ev.BEFORE_TOOL, can="deny ask allow rewrite context"),
    "permissionRequest": On(ev.PERMISSION, can="deny allow stop"),
    "postToolUse": On(ev.AFTER_TOOL, also=(ev.TOOL_FAILURE,), can="context replace"),
    "postToolUseFailure": On(ev.TOOL_FAILURE, can="context"),
    "agentStop": On(ev.AGENT_STOP, can="continue"),
    "subagentStart": On(ev.SUBAGENT_START, can="context"),
    "subagentStop": On(ev.SUBAGENT_STOP, can="continue"),
    "errorOccurred": On(ev.ERROR),
    "preCompact": On(ev.BEFORE_COMPACT),
    "notification": On(ev.NOTIFICATION, can="context"),
}
_IRREGULAR = {"userPromptSubmitted": "UserPromptSubmit", "agentStop": "Stop"}
PASCAL_OF = {camel: _IRREGULAR.get(camel, camel[0].upper() + camel[1:]) for camel in _CAMEL}
_SUBAGENT_KEYS = {"agentId": "agent_id", "agentType": "agent_type"}
_SNAKE_KEYS = {
    **_SUBAGENT_KEYS,
    "sessionId": "session_id",
    "transcriptPath": "transcript_path",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "agentName": "agent_name",
    "stopReason": "stop_reason",
    "response": "last_assistant_message",
}
_TOOL_KEYS = {"tool_name": "toolName", "tool_input": "toolArgs"}
_STOP_KEYS = {"transcript": "transcriptPath", "repeated": "stop_hook_active"}
_GATES = (ev.BEFORE_TOOL, ev.PERMISSION)
_SHELL_OPTIONS = (Option(kind.BACKGROUND, "mode", words=("sync", "async")),)
_BASH = Tool("bash", kind.SHELL, aliases="Bash", command="command", description="description", options=_SHELL_OPTIONS)
_SEARCH_OPTIONS = (Option(kind.FILE_FILTER, "glob"), Option(kind.IGNORE_CASE, "-i"))
_EXIT = " completed with exit code "


def is_pascal(native: str) -> bool:
    return native[:1].isupper()


def _read_only(on: On) -> On:
    return On(*on.names, also=on.also, can=" ".join(on.can), entry=False)


class CopilotCli(Wire):
    agent = "copilot-cli"
    events = {**_CAMEL, **{PASCAL_OF[camel]: _read_only(on) for camel, on in _CAMEL.items()}}
    # The first alias of a tool is its name under a PascalCase key.
    tools = (
        _BASH,
        _BASH.but(name="powershell", needs_windows=True),
        Tool("view", kind.READ, aliases="Read", path="path", options=(LinePair("view_range"),)),
        Tool("create", kind.WRITE, aliases="Write", path="path", content="file_text"),
        Tool("edit", kind.EDIT, aliases="Edit", path="path", old="old_str", new="new_str file_text"),
        Tool("str_replace_editor", kind.EDIT, aliases="Edit", path="path", old="old_str", new="new_str file_text"),
        *patch_tools("apply_patch", "", aliases="Edit"),
        Tool("grep", kind.SEARCH, aliases="Grep", pattern="pattern", path="paths[] paths", options=_SEARCH_OPTIONS),
        Tool("rg", kind.SEARCH, aliases="Grep", pattern="pattern", path="paths[] paths", options=_SEARCH_OPTIONS),
        Tool("glob", kind.FIND, aliases="Glob", pattern="pattern", path="paths[] paths", fixed={"pattern": "*"}),
        Tool("web_fetch", kind.WEB_FETCH, aliases="WebFetch", unconfirmed=True, url="url"),
        Tool("web_search", kind.WEB_SEARCH, aliases="WebSearch", unconfirmed=True, query="query"),
        Tool("task", kind.AGENT, aliases="Agent", description="description", prompt="prompt", type="agent_type"),
        Tool("skill", kind.OTHER, variant="skill", skill="skill"),
        *other_tools("read_bash stop_bash list_bash sql read_agent write_agent list_agents"),
    )
    keys = {"session": "sessionId", "cwd": "cwd", "subagent": "agentId", "subagent_type": "agentType"}
    event_keys = {
        ev.SESSION_START: {"cause": "source"},
        ev.SESSION_END: {"cause": "reason"},
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_TOOL: _TOOL_KEYS,
        ev.PERMISSION: {"tool_name": "toolName", "tool_input": "toolInput"},
        ev.AFTER_TOOL: _TOOL_KEYS,
        ev.TOOL_FAILURE: {**_TOOL_KEYS, "result": "error"},
        ev.AGENT_STOP: _STOP_KEYS,
        ev.SUBAGENT_START: {"subagent_type": "agentName", "transcript": "transcriptPath"},
        ev.SUBAGENT_STOP: {**_STOP_KEYS, "subagent_type": "agentName", "reply": "response"},
        ev.ERROR: {"text": "error.message"},
        ev.BEFORE_COMPACT: {"cause": "trigger", "transcript": "transcriptPath"},
        ev.NOTIFICATION: {"cause": "notification_type", "text": "message"},
    }
    answers = {
        EXIT_2: (ReadOnly("deny", *_GATES),),
        Keys(text="additionalContext"): (TwoWay("context"),),
        **{
            Keys({"permissionDecision": verdict}, text="permissionDecisionReason"): (TwoWay(verdict, ev.BEFORE_TOOL),)
            for verdict in (DENY, ASK, ALLOW)
        },
        Keys(text="modifiedArgs"): (TwoWay("rewrite", ev.BEFORE_TOOL),),
        Keys({"behavior": DENY}, text="message"): (TwoWay("deny", ev.PERMISSION),),
        Keys({"behavior": ALLOW}, text="message"): (TwoWay("allow", ev.PERMISSION),),
        Keys({"behavior": DENY, "interrupt": True}, text="message"): (TwoWay("stop", ev.PERMISSION),),
        BLOCK: (TwoWay("deny", ev.BEFORE_PROMPT), TwoWay("continue", *ev.STOP_EVENTS)),
        Keys({"handled": True}, text="responseContent"): (ReadOnly("deny", ev.BEFORE_PROMPT),),
        Keys(text="modifiedPrompt"): (TwoWay("rewrite", ev.BEFORE_PROMPT),),
        Keys(text="modifiedResult.textResultForLlm", beside={"modifiedResult.resultType": "success"}): (
            TwoWay("replace"),
        ),
        # Claude Code's forms count under the PascalCase key alone.
        PERMISSION_DENY: (ReadOnly("deny", "PreToolUse"),),
        PERMISSION_ASK: (ReadOnly("ask", "PreToolUse"),),
        PERMISSION_ALLOW: (ReadOnly("allow", "PreToolUse"),),
        ADDED_CONTEXT: (ReadOnly("context", "PreToolUse"),),
    }
    failure_denies = _GATES
    output_wait = UNTIL_TIMEOUT
    matcher = Regex(whole=True)
    name_key = ""
    result_key = "toolResult.textResultForLlm"
    causes = {"new": "start", "startup": "start", "complete": "exit", "user_exit": "exit"}
    matched_fields = {ev.NOTIFICATION: "cause", ev.BEFORE_COMPACT: "cause", ev.SUBAGENT_START: "subagent_type"}
    mcp_prefix = ""
    mcp_separator = "-"
    shell = "bash"
    windows_shell = "powershell"
    project_variables = ("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    plugin_variables = ("PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")
    plugin_data_variables = ("COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA")
    plugin_data_folder = "${COPILOT_HOME:-~/.copilot}/plugin-data/MARKETPLACE/NAME"
    fixed_variables = {"COPILOT_CLI": "1"}
    marker_variables = ("COPILOT_CLI_BINARY_VERSION", "COPILOT_CLI_RESOLVED_DIST_DIR", "COPILOT_HOOK_DIR")
    default_timeout = 30.0
    exit_is_success = True
    shows_messages = False

    def recognises(self, payload: Json) -> bool:
        return "timestamp" in payload and "cursor_version" not in payload and is_from_cli(payload)

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        camel = {**payload, **{own: payload[snake] for own, snake in _SNAKE_KEYS.items() if snake in payload}}
        return [event.but(payload=payload) for event in super().parse_event(native, camel, root)]

    def refine(self, event: Event, payload: Json) -> None:
        # A subagent's prompt and its turn's end also come through the main agent's events.
        event.extra_firing = bool(event.subagent) and event.name in (ev.BEFORE_PROMPT, ev.AGENT_STOP)
        event.tool_input = parsed(event.tool_input)
        if is_pascal(event.native):
            own = next((tool.name for tool in self.tools if event.tool_name in tool.aliases), event.tool_name)
            event.tool_name = "apply_patch" if own == "edit" and isinstance(event.tool_input, str) else own
            event.result = event.result or string(payload, "tool_result", "text_result_for_llm")
        output, found, trailer = event.result.rpartition("\n<shellId: ")
        if found and _EXIT in trailer and event.tool_name in ("bash", "powershell"):
            event.result, event.exit_code = output, number_after(_EXIT, trailer)

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.name == ev.PERMISSION:
            from .permission import calls_in

            return calls_in(event) or super().parse_calls(event)
        # Nothing shows where the server's name ends; hyphens are commoner there than in a tool's name.
        server, _, name = event.tool_name.rpartition("-")
        if server:
            return [kind.ToolCall(kind.MCP, event.tool_input, server=server, name=name)]
        return super().parse_calls(event)

    def write_event(self, event: Event) -> Json:
        payload = super().write_event(event)
        if not is_pascal(event.native) or event.name == ev.PERMISSION:
            return payload
        if event.name == ev.SUBAGENT_START:
            return {_SUBAGENT_KEYS.get(key, key): value for key, value in payload.items()}
        payload = {_SNAKE_KEYS.get(key, key): value for key, value in payload.items()}
        if "toolResult" in payload:
            text = payload.pop("toolResult")["textResultForLlm"]
            payload["tool_result"] = {"result_type": "success", "text_result_for_llm": text}
        named = present(tool_name=self._pascal_name(event.tool_name))
        return {"hook_event_name": event.native, **payload, **named, "timestamp": iso_now()}

    def more_payload(self, event: Event) -> Json:
        more: Json = {"timestamp": epoch_ms()}
        if self.events[event.native].names[0] == ev.AFTER_TOOL:
            trailer = f"\n<shellId: 0{_EXIT}{event.exit_code}>" if event.calls[0].kind == kind.SHELL else ""
            more["toolResult"] = {"resultType": "success", "textResultForLlm": event.result + trailer}
        elif event.name in ev.STOP_EVENTS:
            more["stopReason"] = "end_turn"
        elif event.name == ev.PERMISSION:
            from .permission import request_for

            more.update(request_for(event.calls[0]), hookName="permissionRequest", permissionSuggestions=[])
        return more

    def subject(self, event: Event) -> str | None:
        if event.name == ev.PERMISSION and event.calls:
            from .permission import request_for

            return string(request_for(event.calls[0]), "toolName") or event.tool_name
        return super().subject(event)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        from ....bridge.text.patterns import alternatives

        # Copilot lets "" and, in camel case, "*" match nothing. The reader says so; the hook is meant for every tool.
        if not is_pascal(native):
            return super().matches(matcher, subject, native)
        return subject in (alternatives(matcher) or ()) or super().matches(matcher, self._pascal_name(subject), native)

    def _pascal_name(self, name: str) -> str:
        tool = self.tool_named(name)
        return tool.aliases[0] if tool and tool.aliases else name

    def decide(self, event: Event, answer: Answer) -> Decision:
        stated = self.decide_json(event, _answer_json(answer.stdout))
        if not answer.code:
            return stated
        if answer.code == 2 and stated.verdict == DENY and stated.reason and event.name in _GATES:
            return Decision(DENY, reason=stated.reason)
        return super().decide(event, answer)

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(event, data)
        if event.name == ev.BEFORE_TOOL:
            # The new input may be JSON in a string, or the bare text of a patch.
            nested = dig(data, OWN, "updatedInput") if is_pascal(event.native) else None
            rewrite = parsed(data.get("modifiedArgs", nested))
            decision.rewrite = rewrite if isinstance(rewrite, (dict, str)) else None
        elif event.name in ev.RESULT_EVENTS and BLOCK.is_in(data):
            decision.result = f"Tool result blocked: {string(data, 'reason')}"
        return decision


def is_from_cli(payload: Json) -> bool:
    """Tells the CLI from VS Code, which also sends `timestamp` and runs the same files."""
    only_here = ("sessionId", "stop_reason", "agent_name", "custom_instructions")
    return any(key in payload for key in only_here) or not ("transcript_path" in payload or "tool_use_id" in payload)


def _answer_json(stdout: str) -> Json:
    if '"progress"' in stdout:
        stdout = "\n".join(line for line in stdout.split("\n") if dig(parsed(line), "type") != "progress")
    return json_object(stdout) or {}


WIRES = {"": CopilotCli()}
