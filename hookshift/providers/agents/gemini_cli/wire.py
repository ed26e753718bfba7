from __future__ import annotations

import os

from ....bridge.text.values import dig, json_object, listed, mapping, number_after, string, text_of
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Keys, ReadOnly, TwoWay, crashed
from ....bridge.wire.base import INHERITED, UNTIL_TIMEOUT, Json, Neutral, On
from ....bridge.wire.claude_family import (
    ADDED_CONTEXT,
    BLOCK,
    DECISION_DENY,
    HALT,
    OWN,
    SYSTEM_MESSAGE,
    WITHOUT_CALL_IDS,
    ClaudeFamily,
    blocking,
)
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool, exact_mcp_call
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import Answer, Decision
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_BLOCKING = (*blocking(after_a_tool="replace"), ReadOnly("stop", ev.BEFORE_MODEL))
_SHELL_OPTIONS = (Option(kind.FOLDER, "dir_path"), Option(kind.BACKGROUND, "is_background"))

_USERS_FOLDER = "${GEMINI_CLI_HOME:-~}/.gemini"


class GeminiCli(ClaudeFamily):
    agent = "gemini-cli"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "BeforeAgent": On(ev.BEFORE_PROMPT, can="deny context stop"),
        # Headless, an ask hangs the run, and the payload does not say whether a user is there.
        "BeforeTool": On(ev.BEFORE_TOOL, can="deny rewrite stop", reads="ask"),
        "AfterTool": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace stop"),
        "AfterAgent": On(ev.AGENT_STOP, can="continue stop"),
        "BeforeModel": On(ev.BEFORE_MODEL, can="rewrite stop"),
        "AfterModel": On(ev.AFTER_MODEL, can="stop", reads="replace"),
        "PreCompress": On(ev.BEFORE_COMPACT),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (
        Tool("run_shell_command", kind.SHELL, command="command", description="description", options=_SHELL_OPTIONS),
        Tool("read_file", kind.READ, path="file_path", options=(Lines("start_line", last="end_line"),)),
        Tool("write_file", kind.WRITE, path="file_path", content="content"),
        Tool(
            "replace",
            kind.EDIT,
            path="file_path",
            old="old_string",
            new="new_string",
            fixed={"instruction": "Edit."},
            options=(Option(kind.EVERY_MATCH, "allow_multiple"),),
        ),
        Tool(
            "grep_search",
            kind.SEARCH,
            pattern="pattern",
            path="dir_path",
            options=(Option(kind.FILE_FILTER, "include_pattern"),),
        ),
        Tool("glob", kind.FIND, pattern="pattern", path="dir_path"),
        Tool("list_directory", kind.FIND, variant="list", path="dir_path"),
        Tool("web_fetch", kind.WEB_FETCH, prompt="prompt"),
        Tool("google_web_search", kind.WEB_SEARCH, query="query"),
        Tool("invoke_agent", kind.AGENT, type="agent_name", prompt="prompt"),
        Tool("write_todos", kind.OTHER, variant="todo", text="todos[].description", status="todos[].status"),
        Tool("activate_skill", kind.OTHER, variant="skill", skill="name"),
        Tool(
            "ask_user",
            kind.OTHER,
            variant="question",
            question="questions[].question",
            choices="questions[].options[].label",
        ),
    )
    keys = {"session": "session_id", "transcript": "transcript_path", "cwd": "cwd"}
    event_keys = {
        **WITHOUT_CALL_IDS,
        ev.AGENT_STOP: {"prompt": "prompt", "reply": "prompt_response", "repeated": "stop_hook_active"},
    }
    answers = {
        EXIT_2: _BLOCKING,
        SYSTEM_MESSAGE: (TwoWay("message"),),
        PLAIN_TEXT: (ReadOnly("message"),),
        BLOCK: (TwoWay("continue", ev.AGENT_STOP), TwoWay("replace", *ev.RESULT_EVENTS), *_BLOCKING),
        DECISION_DENY: (TwoWay("deny", ev.BEFORE_PROMPT, ev.BEFORE_TOOL), *_BLOCKING),
        Keys({"decision": "ask"}, text="reason systemMessage"): (ReadOnly("ask"),),
        HALT: (TwoWay("stop"), ReadOnly("deny", ev.BEFORE_PROMPT, ev.BEFORE_TOOL)),
        ADDED_CONTEXT: (TwoWay("context"),),
        Keys(text=f"{OWN}.tool_input"): (TwoWay("rewrite", ev.BEFORE_TOOL),),
        Keys(text=f"{OWN}.llm_request.messages", needs_text=True): (TwoWay("rewrite", ev.BEFORE_MODEL),),
    }
    neutral_keys = (Neutral(ev.EVENTS, transcript_path=""),)
    cwd_is_root = True
    time_key = "timestamp"
    causes = {"startup": "start", "ToolPermission": "permission_prompt"}
    matched_fields = dict.fromkeys((ev.SESSION_START, ev.SESSION_END, ev.BEFORE_COMPACT), "cause")
    output_wait = UNTIL_TIMEOUT
    runs_side_by_side = True
    runs_once_by = ("run", "name")
    mcp_prefix = "mcp_"
    mcp_separator = "_"
    shell = "bash"
    windows_shell = "powershell"
    project_variables = ("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR")
    session_variables = ("GEMINI_SESSION_ID",)
    variable_files = (f".gemini/.env|.env|{_USERS_FOLDER}/.env|~/.env", INHERITED)
    plugin_placeholders = ("extensionPath",)
    marker_variables = ("GEMINI_PLANS_DIR",)

    def refine(self, event: Event, payload: Json) -> None:
        server, name = (string(payload, "mcp_context", key) for key in ("server_name", "tool_name"))
        if server and name:
            event.calls = (exact_mcp_call(server, name, event.tool_input),)
        if event.name == ev.AFTER_TOOL and event.tool_name == "run_shell_command":
            event.exit_code = number_after("\nExit Code: ", event.result)
            bare = string(payload, "tool_response", "returnDisplay")
            event.result = bare if bare or "Output: (empty)\n" in event.result else event.result
        if event.name == ev.AFTER_TOOL and server and event.result.startswith("<untrusted_context>"):
            event.result = event.result.replace("<untrusted_context>\n", "").replace("\n</untrusted_context>", "")
        if dig(payload, "tool_response", "error"):
            event.name = ev.TOOL_FAILURE
        event.model = string(payload, "llm_request", "model")
        event.messages = tuple(listed(payload, "llm_request", "messages"))
        event.reply = event.reply or string(payload, "llm_response", "text")
        used = mapping(payload, "llm_response", "usageMetadata")
        if used:
            event.usage = {
                "input_tokens": used.get("promptTokenCount", 0),
                "output_tokens": used.get("candidatesTokenCount", 0),
            }

    def own_refusals(self, end: Event) -> list[tuple[Event, str]]:
        from .transcript import refused_calls

        refusals = []
        for call, reason in refused_calls(end.transcript):
            payload = {**end.payload, "tool_name": call["name"], "tool_input": mapping(call, "args")}
            (event,) = self.parse_event("BeforeTool", payload, end.root)
            refusals.append((event.but(call_id=call["id"]), reason))
        return refusals

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        calls = super().parse_calls(event)
        if event.tool_name != "web_fetch":
            return calls
        # The URLs sit inside the prompt.
        words = [word.strip("<>()[],.\"'") for word in calls[0].args.get("prompt", "").split()]
        urls = [word[word.index("http") :] for word in words if "http://" in word or "https://" in word]
        return [
            kind.ToolCall(kind.WEB_FETCH, {**calls[0].args, "url": url}, calls[0].slots, name="web_fetch")
            for url in urls
        ] or calls

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        if call.kind != kind.WEB_FETCH:
            return super().input_of(call, event)
        url, prompt = call.args.get("url", ""), call.args.get("prompt", "")
        return {"prompt": prompt if url in prompt else f"{url} {prompt}".strip()}

    def more_payload(self, event: Event) -> Json:
        more = super().more_payload(event)
        if event.calls and event.calls[0].kind == kind.MCP:
            more["mcp_context"] = {"server_name": event.calls[0].server, "tool_name": event.calls[0].name}
        if event.name in (ev.BEFORE_MODEL, ev.AFTER_MODEL):
            more["llm_request"] = {"model": event.model, "messages": list(event.messages), "config": {}}
        if event.name == ev.AFTER_MODEL:
            candidate = {
                "content": {"role": "model", "parts": [event.reply] if event.reply else []},
                "finishReason": "STOP",
            }
            more["llm_response"] = {"text": event.reply, "candidates": [candidate]}
            if event.usage:
                given, made = (event.usage.get(key, 0) for key in ("input_tokens", "output_tokens"))
                counts = {"promptTokenCount": given, "candidatesTokenCount": made, "totalTokenCount": given + made}
                more["llm_response"]["usageMetadata"] = counts
        return more

    def response(self, event: Event) -> Any:
        from .results import response

        return response(event)

    def with_plugin_options(self, route: Json, folder: str, project: str) -> Json:
        from .options import with_options

        return with_options(route, folder, project, _USERS_FOLDER)

    def other_placeholders(self, project: str) -> dict[str, str]:
        return {"workspacePath": project, "/": os.sep, "pathSeparator": os.sep}

    def argv(self, run: str, script: str | None) -> list[str]:
        # Gemini CLI pastes these in already quoted, so a bare one survives a space in the path.
        if "$" in run and '"' not in run and "'" not in run:
            for variable in self.project_variables:
                run = run.replace(f"${variable}", f'"${{{variable}}}"')
        return super().argv(run, script)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        if native in ("BeforeTool", "AfterTool"):
            return super().matches(matcher, subject, native)
        return matcher in ("", "*", subject)

    def decide(self, event: Event, answer: Answer) -> Decision:
        # Gemini CLI reads stderr where stdout is empty, and takes any exit above 1 that has a text for a block.
        text = answer.stdout.strip() or answer.stderr.strip()
        data = json_object(text)
        if data is not None:
            return self.decide_json(event, data)
        if not answer.code:
            return self.decide_text(event, answer.stdout.strip())
        blocked = self.decide_exit(event, 2, text) if text and answer.code > 1 else None
        if not blocked:
            return crashed(answer)
        return blocked.but(failure=crashed(answer).failure if answer.code in (126, 127) else "")

    def decide_json(self, event: Event, data: Json) -> Decision:
        decision = super().decide_json(event, data)
        if isinstance(decision.rewrite, list):  # the messages that it leaves out at the end stay
            decision.rewrite = decision.rewrite + list(event.messages[len(decision.rewrite) :])
        if "llm_response" in mapping(data, OWN):
            decision.result = text_of(dig(data, OWN, "llm_response", "candidates", 0, "content", "parts"))
        return decision


WIRES = {"": GeminiCli()}
