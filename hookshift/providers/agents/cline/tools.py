"""Cline's two tool vocabularies: the SDK's, which plugins share, and the classic extension's."""

from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import dig, number_after, string, text_blocks, text_of
from ....bridge.wire.base import Wire
from ....bridge.wire.options import Lines
from ....bridge.wire.tools import Tool, patch_tools
from ....canonical import tool as kind
from ....canonical.event import AFTER_TOOL, TOOL_FAILURE
from ....canonical.tool import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....canonical.event import Event

    Slot = tuple[str | int, ...]

EXITED = "Command exited with code "
_SHELL = Tool("run_commands", kind.SHELL, command="commands[]")
_EDIT = Tool("editor", kind.EDIT, path="path", old="old_text", new="new_text")
SDK_TOOLS = (
    _SHELL,
    Tool(
        "read_files",
        kind.READ,
        path="files[].path",
        options=(Lines("start_line", last="end_line"),),
        options_by_path=True,
    ),
    Tool("editor", kind.WRITE, path="path", content="new_text"),
    _EDIT,
    *patch_tools("apply_patch", "input"),
    Tool("search_codebase", kind.SEARCH, pattern="queries[]"),
    Tool("fetch_web_content", kind.WEB_FETCH, url="requests[].url", prompt="requests[].prompt"),
    Tool("spawn_agent", kind.AGENT, prompt="task"),
    Tool("skills", kind.OTHER, variant="skill", skill="skill"),
    Tool("ask_question", kind.OTHER, variant="question", question="question", choices="options[]"),
)
CLASSIC_TOOLS = (
    Tool("execute_command", kind.SHELL, command="command", fixed={"requires_approval": "false"}),
    Tool("read_file", kind.READ, path="path", options=(Lines("start_line", last="end_line"),)),
    Tool("write_to_file", kind.WRITE, path="path absolutePath", content="content"),
    Tool("replace_in_file", kind.EDIT, path="path absolutePath"),
    Tool("search_files", kind.SEARCH, path="path", pattern="regex"),
    Tool("list_files", kind.FIND, path="path"),
    Tool("web_fetch", kind.WEB_FETCH, url="url"),
    Tool("browser_action", kind.WEB_FETCH, url="url"),
    Tool("web_search", kind.WEB_SEARCH, query="query"),
    Tool("new_task", kind.AGENT, prompt="context"),
)
CLASSIC_NAMES = (*(tool.name for tool in CLASSIC_TOOLS), "use_mcp_tool", "attempt_completion")
# These tools run more shapes than they advertise: the argument, and every key under which they look for it.
_LENIENT = {
    "run_commands": ("command", ("commands", "command", "cmd")),
    "read_files": ("path", ("files", "paths", "file_paths", "path", "file_path", "filePath")),
    "search_codebase": ("pattern", ("queries",)),
}


class SdkVocabulary(Wire):
    tools = SDK_TOOLS
    mcp_prefix = ""
    marker_variables = ("CLINE_BUILD_ENV", "CLINE_CONNECTOR_CLI_LAUNCH")

    def parse_calls(self, event: Event) -> list[ToolCall]:
        given, tool = event.tool_input, self.tool_named(event.tool_name)
        if event.tool_name == "editor" and any(dig(given, key) is not None for key in ("old_text", "insert_line")):
            return _EDIT.parse_input(given, event.cwd)
        if not tool or tool.name not in _LENIENT:
            return super().parse_calls(event)
        arg, keys = _LENIENT[tool.name]
        calls = [
            _argv_call(item, slot) if isinstance(item, dict) else tool.call(given, {arg: slot}, event.cwd)
            for slot, item in _leaves(given, keys, ())
        ]
        return calls or [ToolCall(tool.kind, {}, name=tool.name)]

    def note_output(self, event: Event, output: Any, failed: bool) -> None:
        """Gives each item of a batch its own outcome: Cline calls a batch a success whatever its items did."""
        items = output if isinstance(output, list) else [output]
        texts = [item_text(item) for item in items]
        if event.tool_name == _SHELL.name:
            texts = [_streams_joined(text) for text in texts]
        event.result = "\n".join(texts)
        event.calls = tuple(self.parse_calls(event))
        failures = [failed or dig(item, "success") is False for item in items]
        if len(items) == len(event.calls):
            for call, item, text, failure in zip(event.calls, items, texts, failures):
                call.result, call.failed = text, failure
                call.exit_code = number_after("code ", string(item, "error")) if call.kind == kind.SHELL else 0
        event.name = TOOL_FAILURE if failures and all(failures) else AFTER_TOOL

    def output_of(self, event: Event) -> Any:
        call = event.calls[0]
        if call.kind == kind.MCP:
            return {"content": text_blocks(event.result)}
        item = {"query": _query(call), "result": event.result, "success": event.name == AFTER_TOOL}
        if event.exit_code:
            error = f"{EXITED}{event.exit_code}"
            item.update(result=f"[{error}]\n{event.result}", error=error)
        elif event.name == TOOL_FAILURE:
            item.update(result="", error=event.result)
        elif call.file and call.file.read is not None:
            item["result"] = _numbered(call.file.read, call.options.get(kind.FIRST_LINE, 1))
        return item if call.kind in kind.CHANGE_KINDS else [item]


def _numbered(text: str, first: int) -> str:
    lines = text.removesuffix("\n").split("\n")
    return "\n".join(f"{number} | {line}" for number, line in enumerate(lines, first))


def _query(call: ToolCall) -> str:
    """How a result names what was asked for."""
    query: str = next((dig(call.args, arg) for arg in ("command", "path", "pattern", "url") if dig(call.args, arg)), "")
    if call.kind in kind.CHANGE_KINDS:
        return f"edit:{query}"
    if kind.LINE_COUNT in call.options:
        first = call.options.get(kind.FIRST_LINE, 1)
        return f"{query}:{first}-{first + call.options[kind.LINE_COUNT] - 1}"
    return query


def item_text(item: Any) -> str:
    error = string(item, "error")
    if error.startswith(EXITED):
        return string(item, "result").removeprefix(f"[{error}]").removeprefix("\n")
    return "\n".join(filter(None, (string(item, "result"), error))) if error else text_of(item)


def _streams_joined(text: str) -> str:
    """Without the line by which Cline sets off what a command printed to stderr."""
    stdout, found, stderr = text.partition("\n[stderr]\n")
    return stdout.removesuffix("\n") + "\n" + stderr if found and stdout else stdout + stderr


def _leaves(value: Any, keys: tuple[str, ...], slot: Slot) -> list[tuple[Slot, Any]]:
    """Each item under any of these keys, at any depth, with its place. A `{command, args}` object is one item."""
    if isinstance(value, list):
        return [leaf for at, item in enumerate(value) for leaf in _leaves(item, keys, (*slot, at))]
    if not isinstance(value, dict):
        return [(slot, value)]
    is_argv = "command" in keys and isinstance(value.get("command"), str) and isinstance(value.get("args"), list)
    inner = [key for key in keys if value.get(key) is not None and not (is_argv and key == "command")]
    leaves = [leaf for key in inner for leaf in _leaves(value[key], keys, (*slot, key))]
    return [(slot, value), *leaves] if is_argv else leaves or [((*slot, keys[0]), None)]


def _argv_call(item: dict[str, Any], slot: Slot) -> ToolCall:
    from shlex import join

    command = join([item["command"], *map(str, item["args"])])
    return ToolCall(kind.SHELL, {"command": command}, {"command": slot} if slot else {}, name=_SHELL.name)


def stringified(given: Any) -> dict[str, str]:
    """Every value in `parameters` is a string."""
    pairs = given.items() if isinstance(given, dict) else enumerate(given) if isinstance(given, list) else ()
    return {str(key): value if isinstance(value, str) else dumps(value) for key, value in pairs}


def prompt_in(text: str) -> str:
    """The user's words, without the tag that Cline wraps them in."""
    for tag in ("user_input", "task"):
        if text.startswith((f"<{tag}>", f"<{tag} ")) and f"</{tag}>" in text:
            return text.partition(">")[2].rpartition(f"</{tag}>")[0].strip("\n")
    return text
