"""Cursor. One call fires `preToolUse` and, for some tools, an event of their own with a flatter payload."""

from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.paths import slashed
from ....bridge.text.values import dig, json_object, mapping, parsed, present, string, text_blocks, text_of
from ....bridge.wire.answers import EXIT_2, NOT_JSON, Keys, ReadOnly, TwoWay, all_events_but
from ....bridge.wire.base import Json, Neutral, On, Wire
from ....bridge.wire.claude_family import BLOCK, CALL_KEYS, OWN, PERMISSION_ASK, PERMISSION_DENY
from ....bridge.wire.options import Option
from ....bridge.wire.tools import Tool, exact_mcp_call, other_tools, patch_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import ALLOW, ASK, DENY, Answer, Decision, lines
from ....canonical.event import Event
from .whole_file import text_on_disk, with_edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


MCP_PREFIX = "MCP:"
_GATES = ("preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile", "subagentStart")
_OWN_TOOLS = {
    "beforeShellExecution": "Shell",
    "afterShellExecution": "Shell",
    "beforeReadFile": "Read",
    "afterFileEdit": "Write",
}
_DENIES = (TwoWay("deny", *all_events_but(ev.BEFORE_PROMPT)), ReadOnly("deny", ev.BEFORE_PROMPT))
_ASKS = (TwoWay("ask"), ReadOnly("deny", ev.SUBAGENT_START))
_STATUSES = {"aborted": ev.AGENT_CANCEL, "error": ev.ERROR}
_FIXED_SUBJECTS = {"beforeSubmitPrompt": "UserPromptSubmit", "stop": "Stop"}


class Cursor(Wire):
    agent = "cursor"
    events = {
        "sessionStart": On(ev.SESSION_START, can="context"),
        "sessionEnd": On(ev.SESSION_END),
        "beforeSubmitPrompt": On(ev.BEFORE_PROMPT, can="deny", reads="context"),
        "preToolUse": On(ev.BEFORE_TOOL, can="deny rewrite", reads="context"),
        # Only this event names an MCP call's server, so our preToolUse entry leaves MCP calls to it.
        "beforeMCPExecution": On(ev.BEFORE_TOOL, can="deny", reads="ask", kinds=(kind.MCP,)),
        "beforeShellExecution": On(ev.BEFORE_TOOL, can="deny ask", kinds=(kind.SHELL,), entry=False),
        "beforeReadFile": On(ev.BEFORE_TOOL, can="deny", kinds=(kind.READ,), entry=False),
        "postToolUse": On(ev.AFTER_TOOL, also=(ev.TOOL_FAILURE,), can="context replace"),
        "afterMCPExecution": On(ev.AFTER_TOOL, kinds=(kind.MCP,), entry=False),
        "afterShellExecution": On(ev.AFTER_TOOL, kinds=(kind.SHELL,), entry=False),
        "afterFileEdit": On(ev.AFTER_TOOL, kinds=(kind.WRITE, kind.EDIT), entry=False),
        "postToolUseFailure": On(ev.TOOL_FAILURE, reads="context"),
        "stop": On(ev.AGENT_STOP, also=tuple(_STATUSES.values()), can="continue"),
        "subagentStart": On(ev.SUBAGENT_START, can="deny"),
        "subagentStop": On(ev.SUBAGENT_STOP, can="continue"),
        "preCompact": On(ev.BEFORE_COMPACT),
    }
    tools = (
        Tool(
            "Shell",
            kind.SHELL,
            command="command",
            options=(Option(kind.FOLDER, "cwd"), Option(kind.TIMEOUT, "timeout")),
        ),
        Tool("WriteShellStdin", kind.SHELL, variant="input", unconfirmed=True, command="chars command"),
        Tool("Read", kind.READ, path="file_path path"),
        Tool("Write", kind.WRITE, path="file_path path", content="content contents"),
        Tool("Write", kind.EDIT, path="file_path", new="content"),
        Tool("StrReplace", kind.EDIT, unconfirmed=True, path="file_path path", old="old_string", new="new_string"),
        Tool("Delete", kind.DELETE, path="file_path path"),
        *patch_tools("ApplyPatch", ""),
        Tool("Grep", kind.SEARCH, pattern="pattern", path="file_path"),
        Tool("List", kind.FIND, variant="list", unconfirmed=True, path="file_path path"),
        Tool("Fetch", kind.WEB_FETCH, url="url"),
        Tool("Task", kind.AGENT, unconfirmed=True, prompt="prompt"),
        *other_tools("ReadLints ListMcpResources FetchMcpResource ComputerUse RecordScreen"),
    )
    keys = {"session": "conversation_id", "model": "model", "transcript": "transcript_path"}
    event_keys = {
        ev.SESSION_END: {"cause": "reason"},
        ev.BEFORE_PROMPT: {"prompt": "prompt"},
        ev.BEFORE_TOOL: CALL_KEYS,
        ev.AFTER_TOOL: CALL_KEYS,
        ev.TOOL_FAILURE: {**CALL_KEYS, "result": "error_message"},
        ev.AGENT_STOP: {"rounds": "loop_count"},
        ev.SUBAGENT_START: {"subagent": "subagent_id", "subagent_type": "subagent_type", "prompt": "task"},
        ev.SUBAGENT_STOP: {"rounds": "loop_count", "subagent_type": "subagent_type", "reply": "summary"},
        ev.BEFORE_COMPACT: {"cause": "trigger"},
    }
    neutral_keys = (Neutral(ev.EVENTS, model="", transcript_path=None),)
    # `allow` skips no approval.
    # The documentation gives the model `agent_message`; in recordings it gets `user_message`.
    answers = {
        EXIT_2: (ReadOnly("deny"),),
        Keys(text="updated_input", beside={"permission": ALLOW}, needs_text=True): (TwoWay("rewrite"),),
        Keys({"permission": DENY}, text="user_message"): _DENIES,
        Keys({"permission": DENY}, text="agent_message"): _DENIES,
        Keys({"permission": ASK}, text="user_message"): _ASKS,
        Keys({"permission": ASK}, text="agent_message"): _ASKS,
        Keys({"continue": False}, text="user_message"): (TwoWay("deny", ev.BEFORE_PROMPT),),
        Keys(text="additional_context"): (TwoWay("context"),),
        Keys(text="followup_message", needs_text=True): (TwoWay("continue"),),
        # It also reads these of Claude Code's.
        PERMISSION_DENY: (ReadOnly("deny"),),
        PERMISSION_ASK: (ReadOnly("ask"), ReadOnly("deny", ev.SUBAGENT_START)),
        Keys(text=f"{OWN}.updatedInput", needs_text=True): (ReadOnly("rewrite"),),
        Keys(BLOCK.when, text="reason", needs_text=True): (ReadOnly("continue"),),
    }
    roots_key = "workspace_roots"
    result_key = "tool_output"
    causes = {"completed": "exit", "user_close": "exit", "window_close": "exit"}
    matched_fields = dict.fromkeys((ev.SUBAGENT_START, ev.SUBAGENT_STOP), "subagent_type")
    runs_side_by_side = True
    mcp_prefix = MCP_PREFIX
    shell = "bash"
    windows_shell = "powershell"
    project_variables = ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    marker_variables = ("CURSOR_VERSION", "CURSOR_USER_EMAIL", "CURSOR_TRANSCRIPT_PATH", "CURSOR_CODE_REMOTE")
    plugin_variables = ("CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")
    loop_limit = 5
    exit_is_success = True
    merges_rewrites = True
    shows_messages = False

    def recognises(self, payload: Json) -> bool:
        return "cursor_version" in payload

    def refine(self, event: Event, payload: Json) -> None:
        event.cwd = slashed(string(payload, "cwd")) or event.cwd
        event.repeated = event.rounds > 0
        if event.name == ev.AGENT_STOP:
            event.name = _STATUSES.get(string(payload, "status"), event.name)
        elif event.name in ev.TOOL_EVENTS:
            self._refine_call(event, payload)
        if event.name in ev.RESULT_EVENTS:
            output = parsed(event.result or payload.get("result_json") or payload.get("output"))
            event.result = string(output, "stdout") or text_of(output)
            event.exit_code = int(bool(dig(output, "exitCode")))
            event.extra_firing = payload.get("failure_type") == "permission_denied"  # the call never ran

    def _refine_call(self, event: Event, payload: Json) -> None:
        event.tool_input = parsed(event.tool_input)
        if event.native in _OWN_TOOLS:
            event.tool_name = _OWN_TOOLS[event.native]
            event.tool_input = present(command=payload.get("command"), file_path=payload.get("file_path"))
        if event.native == "afterFileEdit":
            edit = Tool("Write", kind.EDIT, path="file_path", old="edits[].old_string", new="edits[].new_string")
            event.calls = tuple(edit.parse_input(payload, event.cwd))
        elif self.events[event.native].kinds == (kind.MCP,):
            server, name = string(payload, "mcp_server_name"), event.tool_name
            if not server and event.name == ev.BEFORE_TOOL:
                raise ValueError("this build of Cursor does not name the MCP server")
            event.tool_name = MCP_PREFIX + name
            event.calls = (exact_mcp_call(server, name, event.tool_input),)

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.tool_name.startswith(MCP_PREFIX):
            return [kind.ToolCall(kind.MCP, event.tool_input, name=event.tool_name[len(MCP_PREFIX) :])]
        calls = super().parse_calls(event)
        # An event that already holds a single call is one that was shown to a hook.
        is_incoming_write = (event.name, event.tool_name) == (ev.BEFORE_TOOL, "Write") and len(event.calls) != 1
        return with_edit(calls[0]) if is_incoming_write else calls

    def readings(self, call: kind.ToolCall) -> list[tuple[str, str]]:
        return [(call.server, call.name)]

    def effects(self, event: Event) -> frozenset[str]:
        if event.name in _STATUSES.values():
            return frozenset()
        is_built_in = bool(event.calls) and event.calls[0].kind != kind.MCP
        return super().effects(event) - ({"replace"} if is_built_in else set())

    def rewritten(self, event: Event, changes: dict[int, Any]) -> Any:
        is_merged = event.calls[0].kind == kind.MCP or all(
            set(args) <= {"command", "path", "description"} for args in changes.values()
        )
        return super().rewritten(event, changes) if is_merged else None

    def output(self, event: Event, decision: Decision) -> Json:
        result = None if decision.result is None else {"content": text_blocks(decision.result), "isError": False}
        return {**super().output(event, decision), **present(updated_mcp_tool_output=result)}

    def name_of(self, call: kind.ToolCall) -> str:
        return MCP_PREFIX + call.name if call.kind == kind.MCP else super().name_of(call)

    def write_event(self, event: Event) -> Json:
        payload = {**super().write_event(event), "session_id": event.session, "generation_id": ""}
        if event.native in _OWN_TOOLS:
            payload = {key: value for key, value in payload.items() if key not in CALL_KEYS.values()}
        return {**payload, "cursor_version": "", "user_email": None}

    def more_payload(self, event: Event) -> Json:
        if not event.calls:
            statuses = {"status": "completed"} if event.name in ev.STOP_EVENTS else {}
            return {"attachments": []} if event.name == ev.BEFORE_PROMPT else statuses
        call, args = event.calls[0], mapping(event.calls[0].args)
        path, shell = args.get("path", ""), {"command": args.get("command", ""), "sandbox": False}
        mcp = {"tool_name": call.name, "tool_input": dumps(call.args), "mcp_server_name": call.server}
        content = {"content": text_blocks(event.result), "isError": False}
        if event.native == "beforeReadFile":
            return {"file_path": path, "content": text_on_disk(path) or "", "attachments": []}
        if event.native == "postToolUse":
            is_shell = call.kind == kind.SHELL
            output = {"output": event.result, "exitCode": int(bool(event.exit_code))} if is_shell else content
            return {"tool_output": dumps(output), "duration": event.duration_ms, "cwd": event.cwd}
        edit = {"old_string": args.get("old", ""), "new_string": args.get("new", args.get("content", ""))}
        more: dict[str, Json] = {
            "beforeShellExecution": {**shell, "cwd": event.cwd},
            "afterShellExecution": {**shell, "output": event.result, "duration": event.duration_ms},
            "beforeMCPExecution": mcp,
            "afterMCPExecution": {**mcp, "result_json": dumps(content), "duration": event.duration_ms},
            "afterFileEdit": {"file_path": path, "edits": [edit]},
            "postToolUseFailure": {"failure_type": "error", "is_interrupt": False, "cwd": event.cwd},
        }
        return more.get(event.native, {"cwd": event.cwd})

    def subject(self, event: Event) -> str | None:
        return _FIXED_SUBJECTS.get(event.native) or super().subject(event)

    def holds(self, condition: str, event: Event) -> bool:
        if event.calls and event.calls[0].kind == kind.MCP:
            return self.matches(condition, event.calls[0].name, event.native)
        return self.command_matches(condition, event)

    def decide(self, event: Event, answer: Answer) -> Decision:
        data = json_object(answer.stdout)
        if answer.code == 2:
            reason = _reason(data or {}) or lines(answer.stderr.strip(), answer.stdout.strip())
            return super().decide(event, Answer(stderr=reason, code=2))
        if answer.code or (data is not None and None not in data.values()):
            return super().decide(event, answer)
        if answer.stdout.strip() and event.native in _GATES:
            return Decision(DENY, failure=f"{NOT_JSON} without nulls")
        return Decision()

    def decide_json(self, event: Event, data: Json) -> Decision:
        if "permission" in data:  # it wins over the nested form
            data = {**data, OWN: {**mapping(data, OWN), "permissionDecision": None}}
        replacement = data.get("updated_mcp_tool_output") if event.tool_name.startswith(MCP_PREFIX) else None
        result = None if replacement is None else text_of(replacement)
        return super().decide_json(event, data).but(reason=_reason(data), result=result)


class FailClosed(Cursor):
    """A hook with `failClosed`, for which silence is a failure."""

    def decide(self, event: Event, answer: Answer) -> Decision:
        is_silent = answer.code == 0 and not answer.stdout.strip() and event.native in _GATES
        return Decision(failure="printed no answer") if is_silent else super().decide(event, answer)


def _reason(data: Json) -> str:
    keys = ("agent_message", "agentMessage", "user_message", "userMessage")
    return lines(*(string(data, key) for key in keys), string(data, OWN, "permissionDecisionReason"))


WIRES = {"": Cursor(), "fail-closed": FailClosed()}
