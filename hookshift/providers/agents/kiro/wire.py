"""Kiro's current engine, and as a dialect the hooks that CLI 2.x keeps in an agent's config."""

from __future__ import annotations

from ....bridge.text.values import dig, listed, number_after, string
from ....bridge.wire.answers import EXIT_2, PLAIN_TEXT, Keys, TwoWay
from ....bridge.wire.base import Json, On, Wire
from ....bridge.wire.claude_family import TOOL_KEYS
from ....bridge.wire.options import Option
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ....canonical.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# Each with the kinds that it fires for, and the tool that a payload of it stands for.
FILE_EVENTS = {
    "PostFileSave": ((kind.WRITE, kind.EDIT), "str_replace"),
    "PostFileCreate": ((kind.WRITE,), "fs_write"),
    "PostFileDelete": ((kind.DELETE,), "delete_file"),
}
_LONGEST_MCP_NAME = 64
_SHELL_OPTIONS = (
    Option(kind.FOLDER, "cwd"),
    Option(kind.BACKGROUND, "run_in_background"),
    Option(kind.TIMEOUT, "timeout"),
)


class Kiro(Wire):
    agent = "kiro"
    events = {
        "SessionStart": On(ev.SESSION_START, can="context"),
        "SessionEnd": On(ev.SESSION_END),
        "UserPromptSubmit": On(ev.BEFORE_PROMPT, can="context", reads="deny"),
        "PreToolUse": On(ev.BEFORE_TOOL, can="deny context"),
        "PostToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE),
        **{name: On(ev.AFTER_TOOL, kinds=kinds, entry=False) for name, (kinds, _) in FILE_EVENTS.items()},
        "Stop": On(ev.AGENT_STOP, can="continue"),
    }
    # An alias is the group that a matcher can name instead.
    tools: tuple[Tool, ...] = (
        Tool("execute_bash", kind.SHELL, aliases="shell", command="command", options=_SHELL_OPTIONS),
        Tool(
            "execute_pwsh", kind.SHELL, needs_windows=True, aliases="shell", command="command", options=_SHELL_OPTIONS
        ),
        Tool(
            "control_bash_process",
            kind.SHELL,
            variant="background",
            aliases="shell",
            unconfirmed=True,
            command="command",
        ),
        Tool("read_file", kind.READ, aliases="read", path="path"),
        Tool("read_files", kind.READ, aliases="read", unconfirmed=True, path="paths[]"),
        Tool("fs_write", kind.WRITE, aliases="write", path="path", content="text file_text content"),
        Tool(
            "str_replace",
            kind.EDIT,
            aliases="write",
            path="path",
            old="oldStr",
            new="newStr",
            options=(Option(kind.EVERY_MATCH, "replace_all"),),
        ),
        Tool("fs_append", kind.EDIT, aliases="write", path="path", new="text"),
        Tool("delete_file", kind.DELETE, aliases="write", path="targetFile"),
        Tool("grep_search", kind.SEARCH, aliases="read", pattern="query"),
        Tool("file_search", kind.FIND, aliases="read", unconfirmed=True, pattern="query"),
        Tool("list_directory", kind.FIND, variant="list", aliases="read", path="path"),
        Tool("web_fetch", kind.WEB_FETCH, aliases="web", unconfirmed=True, url="url"),
        Tool("invoke_sub_agent", kind.AGENT, prompt="prompt", description="explanation"),
    )
    keys = {"session": "session_id", "cwd": "cwd"}
    event_keys = {ev.BEFORE_PROMPT: {"prompt": "prompt"}, ev.BEFORE_TOOL: TOOL_KEYS, ev.AFTER_TOOL: TOOL_KEYS}
    answers = {
        EXIT_2: (TwoWay("deny"),),
        Keys({"decision": "block"}, text="reason", needs_text=True): (TwoWay("continue", ev.AGENT_STOP),),
        PLAIN_TEXT: (TwoWay("context"),),
    }
    other_json_is_text = True
    silence = ""  # whatever is printed can reach the model, even `{}`
    mcp_prefix = "mcp_"
    mcp_separator = "_"
    marker_variables = ("USER_PROMPT",)
    loop_limit = 1
    shows_messages = False
    failure_denies: tuple[str, ...] = (ev.BEFORE_TOOL,)  # the documentation says both

    def refine(self, event: Event, payload: Json) -> None:
        if event.native in FILE_EVENTS:
            event.tool_name = FILE_EVENTS[event.native][1]
            event.tool_input = dict.fromkeys(("path", "targetFile"), payload.get("file_path"))
        elif event.tool_name.startswith("execute_") and event.result.startswith("Output:\n"):
            event.exit_code = number_after("\nExit Code: ", event.result)
            event.result = event.result.removeprefix("Output:\n").rpartition("\nExit Code: ")[0] or event.result
        if dig(payload, "tool_response", "success") is False:
            event.name, event.result = ev.TOOL_FAILURE, string(payload, "tool_response", "error")

    def tool_named(self, name: str) -> Tool | None:
        return super().tool_named("invoke_sub_agent" if name.startswith("subagent_") else name)

    def name_of(self, call: kind.ToolCall) -> str:
        name = super().name_of(call)
        return kind.folded(name)[:_LONGEST_MCP_NAME] if call.kind == kind.MCP else name

    def more_payload(self, event: Event) -> Json:
        if event.native in FILE_EVENTS:
            return {"file_path": event.calls[0].args.get("path", "")}
        return {"tool_response": self.response(event)} if event.name in ev.RESULT_EVENTS else {}

    def response(self, event: Event) -> Any:
        is_shell = event.calls[0].kind == kind.SHELL
        return f"Output:\n{event.result}\nExit Code: {event.exit_code}" if is_shell else event.result

    def environment(self, event: Event) -> dict[str, str]:
        prompt = event.prompt[:4096].replace("\0", "").encode(errors="replace").decode()
        return {"USER_PROMPT": prompt} if event.name == ev.BEFORE_PROMPT else {}

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        from ....bridge.text.patterns import search, wildcard

        names, is_mcp = self.names_with_aliases(subject), subject.startswith(self.mcp_prefix)
        for choice in matcher.split("|"):
            if choice in ("@builtin", "@mcp", "@powers"):
                found = is_mcp != (choice == "@builtin")
            elif choice.startswith("@"):
                server, _, tool = kind.folded(choice[1:]).partition("/")
                found = wildcard(f"mcp_{server}_{tool or '*'}", subject)
            else:
                found = any(wildcard(choice, name) for name in names)
            if found:
                return True
        return search(matcher, subject)

    def holds(self, condition: str, event: Event) -> bool:
        """The matcher of a file event, which is tested against the path."""
        from ....bridge.text.paths import relative
        from ....bridge.text.patterns import search

        path = string(event.calls[0].args, "path") if event.calls else ""
        return search(condition, path) or search(condition, relative(path, event.root))


def _spellings(names: str, of: str, **keys: Any) -> tuple[Tool, ...]:
    return tuple(Tool(name, of, aliases=names, **keys) for name in names.split())


class KiroCli2(Kiro):
    events = {
        "agentSpawn": On(ev.SESSION_START, can="context"),
        "userPromptSubmit": On(ev.BEFORE_PROMPT, can="context"),
        "preToolUse": On(ev.BEFORE_TOOL, can="deny"),
        "postToolUse": On(ev.AFTER_TOOL, ev.TOOL_FAILURE),
        "stop": On(ev.AGENT_STOP),
    }
    tools = (
        *_spellings("execute_bash shell execute_cmd", kind.SHELL, command="command", description="summary"),
        *_spellings("fs_read read", kind.READ, path="operations[].path"),
        *_spellings("fs_write write", kind.WRITE, path="path", content="file_text content", when={"command": "create"}),
        *_spellings(
            "fs_write write",
            kind.EDIT,
            path="path",
            old="old_str oldStr",
            new="new_str newStr content",
            fixed={"command": "str_replace"},
        ),
        *other_tools("use_aws aws"),
    )
    mcp_prefix = "@"
    mcp_separator = "/"
    shell = "bash"
    windows_shell = "cmd"
    default_timeout = 30.0
    failure_denies = ()

    def name_of(self, call: kind.ToolCall) -> str:
        return Wire.name_of(self, call)

    def input_of(self, call: kind.ToolCall, event: Event) -> Any:
        given = super().input_of(call, event)
        if call.kind == kind.READ:
            return {"operations": [{"mode": "Line", **each} for each in listed(given, "operations")]}
        return given

    def response(self, event: Event) -> Any:
        failed = event.name == ev.TOOL_FAILURE and not event.exit_code
        return {"success": False, "error": event.result} if failed else {"success": True, "result": [event.result]}

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        from ....bridge.text.patterns import glob

        if matcher == "@builtin":
            return not subject.startswith("@")
        names = [*self.names_with_aliases(subject), subject.partition("/")[0]]
        return any(glob(matcher, name) for name in names)


WIRES = {"": Kiro(), "cli-2": KiroCli2()}
