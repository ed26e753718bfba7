from __future__ import annotations

from ....bridge.text.values import dig, json_object, mapping, present, string
from ....bridge.wire.base import GO_ON, On, Wire, crashed
from ....bridge.wire.tools import Tool
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.decision import DENY, Answer, Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

OWN = "hook_specific_output"
_CALL_KEYS = {"tool_name": "tool_name", "call_id": "tool_call_id", "tool_input": "tool_input"}


class MistralVibe(Wire):
    agent = "mistral-vibe"
    events = {
        "pre_tool": On(ev.BEFORE_TOOL, can="deny rewrite"),
        "post_tool": On(ev.AFTER_TOOL, ev.TOOL_FAILURE, can="context replace"),
        "post_agent": On(ev.AGENT_STOP, can="continue"),
    }
    tools = (
        Tool("file_system.bash", kind.SHELL, aliases=("bash",), command="command"),
        Tool("process.start", kind.SHELL, variant="background", aliases=("process_start",), command="command"),
        Tool("file_system.read_file", kind.READ, aliases=("read_file",), path="file_path path"),
        Tool("file_system.write_file", kind.WRITE, aliases=("write_file",), path="file_path path", content="content"),
        Tool(
            "file_system.search_replace",
            kind.EDIT,
            aliases=("edit", "search_replace"),
            path="file_path",
            old="old_string",
            new="new_string",
            fixed={"replace_all": False},
        ),
    )
    keys = {"session": "session_id", "transcript": "transcript_path", "cwd": "cwd"}
    event_keys = {
        ev.BEFORE_TOOL: _CALL_KEYS,
        ev.AFTER_TOOL: {**_CALL_KEYS, "result": "tool_output_text", "duration_ms": "duration_ms"},
    }
    mcp_prefix = "mcp_"
    mcp_separator = "."
    loop_limit = 3
    shows_messages = False  # `system_message` shows in the terminal interface alone

    def refine(self, event: Event, payload: Json) -> None:
        event.extra_firing = event.name == ev.AGENT_STOP and bool(payload.get("parent_session_id"))
        output = mapping(payload, "tool_output")
        if event.tool_name == "file_system.bash" and isinstance(output.get("returncode"), int):
            event.result, event.exit_code = string(output, "stdout") + string(output, "stderr"), output["returncode"]
        elif event.tool_name == "file_system.read_file" and "content" in output:
            event.result = string(output, "content")
        if payload.get("tool_status", "success") != "success":
            event.name = ev.TOOL_FAILURE

    def output(self, event: Event, decision: Decision) -> Json:
        own = present(tool_input=decision.rewrite, additional_context=decision.context)
        said = present(system_message=decision.message, **{OWN: own or None})
        # One word denies a call, replaces a result and continues a turn.
        reason = decision.reason if decision.verdict == DENY else decision.follow_up or decision.result
        return said if reason is None else {**said, "decision": "deny", "reason": reason or "(no output)"}

    def name_of(self, call: kind.ToolCall) -> str:
        name = super().name_of(call)
        return name.replace("-", "_") if call.kind == kind.MCP else name

    def more_payload(self, event: Event) -> Json:
        more: Json = {"parent_session_id": None}
        if event.name not in ev.RESULT_EVENTS:
            return more
        call, failed = event.calls[0], event.name == ev.TOOL_FAILURE and not event.exit_code
        outputs = {
            kind.SHELL: {"returncode": event.exit_code, "stdout": event.result, "stderr": ""},
            kind.READ: {"content": event.result, "path": dig(call.args, "path")},
            kind.WRITE: {"path": dig(call.args, "path")},
            kind.EDIT: {"file": dig(call.args, "path")},
        }
        more.update(tool_status="failure" if failed else "success", tool_error=event.result if failed else None)
        return {**more, "tool_output": None if failed else outputs.get(call.kind)}

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        from ....bridge.text.patterns import glob, search

        names = {*self.names_with_aliases(subject), subject.replace(".", "_"), subject.rpartition(".")[2]}
        if matcher.startswith("re:"):
            return any(search(f"(?i){matcher[3:]}", name, whole=True, flavour="python") for name in names)
        return any(glob(matcher.lower(), name.lower()) for name in names)

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code:
            return crashed(answer)
        data = json_object(answer.stdout)
        if data is None:
            return Decision(failure="printed something other than one JSON object" if answer.stdout.strip() else "")
        if data.get("decision", "allow") not in ("allow", "deny"):
            return Decision(failure=f"gave the decision {data['decision']!r}, which Vibe does not know")
        decision = Decision(
            context=string(data, OWN, "additional_context"),
            message=string(data, "system_message"),
            rewrite=mapping(data, OWN, "tool_input") or None,
        )
        if data.get("decision") != "deny":
            return decision
        reason = string(data, "reason")
        return decision.but(verdict=DENY, reason=reason, result=reason, follow_up=reason or GO_ON)


WIRES = {"": MistralVibe()}
