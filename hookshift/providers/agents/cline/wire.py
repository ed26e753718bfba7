"""Cline's file hooks. As a target, one wire hears all three engines; a script speaks one of three dialects."""

from __future__ import annotations

import os

from ....bridge.clock import epoch_ms, iso_now
from ....bridge.text.fastjson import dumps
from ....bridge.text.values import json_object, mapping, parsed, present, string
from ....bridge.wire.answers import crashed
from ....bridge.wire.base import On, Wire
from ....bridge.wire.rare_matchers import Ignored
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, REWRITE, Answer, Decision, lines
from .tools import CLASSIC_NAMES, CLASSIC_TOOLS, SDK_TOOLS, SdkVocabulary, prompt_in, stringified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_CLI_NAMES = {
    "TaskStart": "agent_start",
    "TaskResume": "agent_resume",
    "UserPromptSubmit": "prompt_submit",
    "PreToolUse": "tool_call",
    "PostToolUse": "tool_result",
    "TaskComplete": "agent_end",
    "TaskCancel": "agent_abort",
    "TaskError": "agent_error",
    "SessionShutdown": "session_shutdown",
}
_CONTROL = "HOOK_CONTROL\t"  # starts the line of an answer that stands among other output
_LIST_KEYS = ("commands", "args", "files", "paths", "file_paths", "queries", "requests")


def is_cli(event: Event) -> bool:
    return event.payload is None or "agent_id" in event.payload


class Cline(SdkVocabulary):
    agent = "cline"
    events = {
        "TaskStart": On(ev.SESSION_START, also=(ev.SUBAGENT_START,), can="context stop"),
        "TaskResume": On(ev.SESSION_START, can="context stop"),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="deny context stop"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny rewrite context stop"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context stop"),
        "TaskComplete": On(ev.AGENT_STOP, also=(ev.SUBAGENT_STOP,)),
        "TaskCancel": On(ev.AGENT_CANCEL),
        "SessionShutdown": On(ev.AGENT_CANCEL),
        "TaskError": On(ev.ERROR),
        "PreCompact": On(ev.BEFORE_COMPACT, can="context stop"),
        "Notification": On(ev.NOTIFICATION),
    }
    tools = (*SDK_TOOLS, *CLASSIC_TOOLS)
    matcher = Ignored()
    default_timeout = 120.0
    shows_messages = False

    def stated_root(self, payload: Json) -> str:
        return string(payload, "workspaceRoots", 0)

    def refine(self, event: Event, payload: Json) -> None:
        body = mapping(payload, _body_key(event.native))
        event.session = string(payload, "sessionContext", "rootSessionId") or string(payload, "taskId")
        event.cwd = self.stated_root(payload) or event.cwd
        event.model = string(payload, "model", "slug").removesuffix("unknown")
        event.prompt = prompt_in(string(body, "prompt") or string(body, "taskMetadata", "initialTask"))
        event.reply = string(payload, "turn", "outputText") or string(body, "taskMetadata", "result")
        event.text = string(payload, "error", "message") or string(body, "message")
        event.cause = {"TaskStart": "start", "TaskResume": "resume", "PreCompact": "auto"}.get(event.native, "")
        if payload.get("parent_agent_id"):
            event.subagent = string(payload, "agent_id")
            event.name = next(iter(self.events[event.native].also), event.name)
        event.first_only = event.native == "TaskStart" and not event.subagent
        # In the CLI, a prompt event reports only Cline's own reminders, and SessionShutdown reports each abort.
        is_reminder = event.name == ev.BEFORE_PROMPT and event.prompt.startswith("[SYSTEM]")
        event.extra_firing = is_cli(event) and (is_reminder or event.native == "TaskCancel")
        if event.name in ev.TOOL_EVENTS:
            self._refine_tool(event, body, mapping(payload, "tool_call") or mapping(payload, "tool_result"))

    def _refine_tool(self, event: Event, body: Json, call: Json) -> None:
        event.tool_name = string(call, "name") or string(body, "toolName")
        event.call_id = string(call, "id")
        event.tool_input = call.get("input")
        if event.tool_input is None:
            given = mapping(body, "parameters")
            event.tool_input = {key: parsed(value) if key in _LIST_KEYS else value for key, value in given.items()}
        if event.name == ev.AFTER_TOOL:
            event.duration_ms = body.get("executionTimeMs", 0)
            output = call.get("output", body.get("result"))
            if event.tool_name in CLASSIC_NAMES:
                from .classic import as_sdk_item

                output = as_sdk_item(self.tool_named(event.tool_name), string(body, "result"))
            self.note_output(event, output, failed=not body.get("success"))

    def claims_awaited(self, event: Event) -> dict[str, str]:
        from .claims import awaited

        return awaited(event) if is_cli(event) else {}

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        if event.tool_name not in CLASSIC_NAMES:
            return super().parse_calls(event)
        from .classic import calls

        return calls(event, self.tool_named(event.tool_name))

    def effects(self, event: Event) -> frozenset[str]:
        return super().effects(event) - (set() if is_cli(event) else {REWRITE})

    def output(self, event: Event, decision: Decision) -> Json:
        cancel = decision.verdict == DENY or decision.stop
        message = decision.reason if cancel else None
        return present(
            cancel=cancel, errorMessage=message, contextModification=decision.context, overrideInput=decision.rewrite
        )

    def fires(self, event: Event) -> bool:
        if event.name == ev.SESSION_START:
            return event.cause in (("resume",) if event.native == "TaskResume" else ("start", "clear"))
        return super().fires(event)

    def argv(self, run: str, script: str | None) -> list[str]:
        from .script import argv

        return argv(script) if script else super().argv(run, script)

    def write_event(self, event: Event) -> Json:
        payload = self.extension_payload(event)
        payload.update(hookName=_CLI_NAMES.get(event.native, event.native), timestamp=iso_now())
        payload.update(
            sessionContext={"rootSessionId": event.session},
            workspaceInfo={"rootPath": event.root, "hint": os.path.basename(event.root)},
            agent_id=event.subagent or f"agent_{event.session}",
            parent_agent_id=f"agent_{event.session}" if event.subagent else None,
        )
        call = {"id": event.call_id, "name": event.tool_name, "input": event.tool_input}
        if event.name in (*ev.TOOL_EVENTS, *ev.STOP_EVENTS, ev.ERROR):
            payload["iteration"] = 0
        if event.name == ev.BEFORE_TOOL:
            payload["tool_call"] = call
        elif event.name in ev.RESULT_EVENTS:
            times = {"durationMs": event.duration_ms, "startedAt": iso_now(event.duration_ms), "endedAt": iso_now()}
            payload["tool_result"] = {**call, "output": self.output_of(event), **times}
            payload["postToolUse"].update(result=dumps(self.output_of(event)), success=True)
        elif event.name in ev.STOP_EVENTS:
            payload["turn"] = {"outputText": event.reply, "status": "completed"}
        return payload

    def extension_payload(self, event: Event) -> Json:
        task = {"taskId": event.session, "ulid": ""}
        tool = {"toolName": event.tool_name, "parameters": stringified(event.tool_input)}
        outcome = {"result": event.result, "success": event.name == ev.AFTER_TOOL, "executionTimeMs": event.duration_ms}
        bodies: dict[str, Any] = {
            "PreToolUse": tool,
            "PostToolUse": {**tool, **outcome},
            "UserPromptSubmit": {"prompt": event.prompt, "attachments": []},
            "TaskStart": {"taskMetadata": {**task, "initialTask": event.prompt}},
            "TaskResume": {"taskMetadata": task, "previousState": {}},
            "TaskComplete": {"taskMetadata": {**task, "result": event.reply}},
            "TaskCancel": {"taskMetadata": {**task, "completionStatus": "cancelled"}},
            "Notification": {"event": "user_attention", "message": event.text},
        }
        return {
            "clineVersion": "",
            "hookName": event.native,
            "timestamp": str(epoch_ms()),
            "taskId": event.session,
            "workspaceRoots": [event.root],
            "userId": "unknown",
            "model": {"provider": "unknown", "slug": event.model or "unknown"},
            _body_key(event.native): bodies.get(event.native, {}),
            **({"error": {"name": "Error", "message": event.text, "stack": ""}} if event.name == ev.ERROR else {}),
        }

    def decide(self, event: Event, answer: Answer) -> Decision:
        data = self.answer_json(event, answer.stdout)
        if data is None:
            return crashed(answer) if answer.code else Decision()
        message = string(data, "errorMessage").strip()
        context = data.get("context", data.get("contextModification", None if data.get("cancel") is True else message))
        context = context.strip() if isinstance(context, str) else ""
        if data.get("cancel") is True:
            return self.cancelled(event, message or context).but(context=lines(context) if message else "")
        rewrite = data.get("overrideInput", False)
        rewrite = {} if rewrite is None else rewrite  # a null empties the input, so the tool does not run
        return Decision(context=context, rewrite=rewrite if isinstance(rewrite, (dict, list)) else None)

    def answer_json(self, event: Event, stdout: str) -> Json | None:
        control = [line.removeprefix(_CONTROL) for line in stdout.splitlines() if line.startswith(_CONTROL)]
        data = json_object(control[-1] if control else stdout)
        return data if data is not None or is_cli(event) else last_object(stdout)

    def cancelled(self, event: Event, reason: str) -> Decision:
        return Decision(DENY, reason=reason, stop=True)


class SdkScript(Cline):
    """A converted script may have been written for any engine, so whatever one of them honours counts."""

    tools = SDK_TOOLS

    def understands(self, target: Wire, event: Event, native: str) -> bool:
        return False

    def answer_json(self, event: Event, stdout: str) -> Json | None:
        return super().answer_json(event, stdout) or last_object(stdout)

    def cancelled(self, event: Event, reason: str) -> Decision:
        return Decision(DENY, reason=reason, stop=event.name not in ev.GUARD_EVENTS)


class NextScript(SdkScript):
    def write_event(self, event: Event) -> Json:
        return self.extension_payload(event)


class ClassicScript(NextScript):
    tools = CLASSIC_TOOLS

    def understands(self, target: Wire, event: Event, native: str) -> bool:
        is_own = isinstance(target, Cline) and not is_cli(event) and event.native == native
        # Cline names the file of a change in one of two keys, by the model. The script is given both.
        changes_file = event.tool_name in ("write_to_file", "replace_in_file")
        return is_own and event.tool_name in CLASSIC_NAMES and not changes_file

    def write_event(self, event: Event) -> Json:
        payload = super().write_event(event)
        if event.name in ev.RESULT_EVENTS:
            from .classic import result_text

            payload["postToolUse"].update(result=result_text(event), success=True)
        return payload

    def path_base(self, event: Event) -> str:
        return event.root

    def name_of(self, call: kind.ToolCall) -> str:
        return "use_mcp_tool" if call.kind == kind.MCP else super().name_of(call)

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        if call.kind == kind.MCP:
            return {"server_name": call.server, "tool_name": call.name, "arguments": dumps(call.args)}
        given = super().input_of(call, event)
        if call.kind in kind.CHANGE_KINDS and "path" in call.args:
            given["absolutePath"] = call.args["path"]
        if call.kind == kind.EDIT:
            from .diff import render

            given["diff"] = render(call.args.get("old", ""), call.args.get("new", ""))
        return given


def _body_key(native: str) -> str:
    return native[0].lower() + native[1:]


def last_object(text: str) -> Json | None:
    """The last balanced `{...}`, which is what the extension reads."""
    if "{" not in text:
        return None
    from json import JSONDecoder

    found, start = None, text.find("{", max(0, len(text) - 200_000))
    while start >= 0:
        try:
            found, end = JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        start = text.find("{", end)
    return found


WIRES = {"": Cline(), "sdk": SdkScript(), "next": NextScript(), "classic": ClassicScript()}
