from __future__ import annotations

from dataclasses import replace
from typing import Any

from ....bridge.text.values import present
from ....bridge.wire.base import Wire
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTEXT, REPLACE, REWRITE
from ....canonical.hook import Hook
from ....canonical.tool import EDIT, MCP
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2, AnswerPattern
from ...base.registration import Entry, Registration, Request
from ...families.claude_patterns import HALT, top_key, verdict
from ...families.settings.fields import COMMON_FIELDS, FailClosed, Field
from ...families.settings.provider import JUDGED_EVENTS, SettingsProvider
from .wire import MCP_PREFIX

HOOKS = ".cursor/hooks.json"
# Their matcher is tested against the command, or an MCP tool's bare name, which makes it a condition.
_NARROW_EVENTS = ("beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution")


class Cursor(SettingsProvider):
    name = "cursor"
    title = "Cursor"
    binary = "cursor-agent"
    detect_paths = (".cursor",)
    places = dict.fromkeys((PROJECT, USER), (HOOKS,))
    also_loads = {"claude-code": (PROJECT, USER)}
    own_events = ("afterAgentResponse", "afterAgentThought", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen")
    capabilities = Capabilities(
        None,
        caveats=(
            Caveat((ev.BEFORE_PROMPT, ev.AGENT_STOP), FIRES, "the CLI is reported not to send it under -p"),
            Caveat((ev.SESSION_START,), CONTEXT, "Cursor does not wait for it, so the text can miss the first prompt"),
            Caveat(
                (ev.BEFORE_TOOL,), REWRITE, "only a command or a path can change; any other rewrite refuses the call"
            ),
            Caveat(ev.RESULT_EVENTS, FIRES, "an edit arrives as a write of the whole file", kinds=(EDIT,)),
            Caveat(ev.RESULT_EVENTS, FIRES, "an MCP call comes without its server's name", kinds=(MCP,)),
            Caveat((ev.AFTER_TOOL,), FIRES, "a read or a fetch comes without its content", reading="result"),
            Caveat(
                (ev.AFTER_TOOL,), REPLACE, "only an MCP tool's result; after any other the text is added as context"
            ),
        ),
        supplies={
            **dict.fromkeys(("model", "call_id", "result"), EVERY_EVENT),
            "reply": (ev.SUBAGENT_STOP,),
        },
        handler_types={"prompt": JUDGED_EVENTS},
        steps=("Trust the workspace; in the CLI, pass --trust.",),
        gaps=("Cursor fires no hook for a file search by name or a web search, and some builds skip reads.",),
    )
    answer_patterns = (
        EXIT_2,
        verdict("deny"),
        *(
            AnswerPattern(name, (r"\bpermission\b", rf"\b{name}\b"), f'{{"permission":"{name}"}}')
            for name in ("deny", "ask")
        ),
        replace(HALT, stdout='{"continue":false}'),
        *map(top_key, ("additional_context", "followup_message")),
        *(top_key(key, '{"command":"x"}') for key in ("updated_input", "updated_mcp_tool_output")),
    )
    payload_keys = {"result": "tool_output"}
    shell_may_print = True
    fields = {**COMMON_FIELDS, "loop_limit": Field("loop_limit"), "failClosed": FailClosed(True)}
    grouped = False
    needs_type = False
    seed = '{"version": 1}'
    one_command = True

    def working_folder(self, project: Project, file: str) -> str | None:
        return "~/.cursor" if project.shown(file) == f"~/{HOOKS}" else None

    def hook_fields(self, native: str, given: dict[str, Any]) -> dict[str, Any]:
        is_unlimited = "loop_limit" in given and given["loop_limit"] is None
        return super().hook_fields(native, {**given, "loop_limit": Wire.loop_limit} if is_unlimited else given)

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if fields.get("on_failure"):
            fields["speaks"] = f"{self.name}/fail-closed"
        if native in _NARROW_EVENTS and (regex := fields.pop("matcher", "")) not in ("", "*"):
            fields["condition"] = regex

    def register(self, request: Request) -> list[Registration]:
        entries = [each for each in request.entries if each.native != "preToolUse" or each.tools != []]
        return super().register(request._replace(entries=entries))

    def entry_filter(self, entry: Entry) -> str | None:
        if entry.native == "preToolUse":
            return self.tool_filter(entry.tools, False) or f"^(?!{MCP_PREFIX})"
        return None if entry.native == "beforeMCPExecution" else super().entry_filter(entry)

    def bridge_handler(self, request: Request, entry: Entry) -> dict[str, Any]:
        handler = super().bridge_handler(request, entry) | present(failClosed=entry.closed or None)
        # The bridge bounds continuations itself, by each hook's own limit.
        return {**handler, "loop_limit": None} if self.wire.events[entry.native].names[0] in ev.STOP_EVENTS else handler

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        regex = hook.condition if hook.source_event in _NARROW_EVENTS else None
        return super().plain_handler(hook) | present(matcher=regex)


PROVIDER = Cursor()
