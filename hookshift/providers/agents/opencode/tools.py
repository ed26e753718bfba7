"""The tools of OpenCode 1 and 2."""

from __future__ import annotations

from ....bridge.text.values import dig
from ....bridge.wire.options import Lines, Option
from ....bridge.wire.tools import Tool, other_tools, patch_tools
from ....canonical import tool as kind
from ....canonical.tool import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Schedule(Tool):
    """Its conditions can be shell commands, which then run again and again without passing a hook."""

    def parse_input(self, given: Any, cwd: str) -> list[ToolCall]:
        conditions = [key for key in ("if", "until") if dig(given, key, "run") is not None]
        calls = [self.call(given, {"command": (key, "run")}, cwd) for key in conditions]
        return calls or [ToolCall(kind.OTHER, given, name=self.name)]

    def write_input(self, call: ToolCall, relative_to: str) -> Any:
        return {"until": {"run": call.args["command"]}}


class Image(Tool):
    """Without a path, the image goes to a temporary folder."""

    def parse_input(self, given: Any, cwd: str) -> list[ToolCall]:
        return super().parse_input(given, cwd) if dig(given, "path") else [ToolCall(kind.OTHER, given, name=self.name)]


GREP = Tool("grep", kind.SEARCH, pattern="pattern", path="path", options=(Option(kind.FILE_FILTER, "include"),))
_GLOB = Tool("glob", kind.FIND, pattern="pattern", path="path", fixed={"pattern": "*"})
_LOOKUPS = (GREP, _GLOB, Tool("webfetch", kind.WEB_FETCH, url="url"))
_TODO = Tool("todowrite", kind.OTHER, variant="todo", text="todos[].content", status="todos[].status")
WEB_SEARCH = Tool("websearch", kind.WEB_SEARCH, query="query")
QUESTION = Tool(
    "question", kind.OTHER, variant="question", question="questions[].question", choices="questions[].options[].label"
)
TOOLS_1 = (
    Tool(
        "bash",
        kind.SHELL,
        command="command",
        options=(Option(kind.FOLDER, "workdir"), Option(kind.TIMEOUT, "timeout")),
    ),
    Tool("read", kind.READ, path="filePath", options=(Lines("offset", count="limit"),)),
    Tool("write", kind.WRITE, path="filePath", content="content"),
    Tool(
        "edit",
        kind.EDIT,
        path="filePath",
        old="oldString",
        new="newString",
        options=(Option(kind.EVERY_MATCH, "replaceAll"),),
    ),
    *patch_tools("apply_patch", "patchText"),
    *_LOOKUPS,
    Tool("task", kind.AGENT, description="description", prompt="prompt", type="subagent_type"),
    _TODO,
    Tool("skill", kind.OTHER, variant="skill", skill="name"),
)
# The model calls MCP tools, and those named `opencode_*`, from the code that it gives to `execute`. Each such call
# passes the hooks by itself, and the code can reach neither a file nor a program.
TOOLS_2 = (
    Tool(
        "shell",
        kind.SHELL,
        command="command",
        options=(
            Option(kind.FOLDER, "workdir"),
            Option(kind.TIMEOUT, "timeout"),
            Option(kind.BACKGROUND, "background"),
        ),
    ),
    Tool("read", kind.READ, path="path", options=(Lines("offset", count="limit"),)),
    Tool("write", kind.WRITE, path="path", content="content"),
    Tool(
        "edit",
        kind.EDIT,
        path="path",
        old="oldString",
        new="newString",
        options=(Option(kind.EVERY_MATCH, "replaceAll"),),
    ),
    *patch_tools("patch", "patchText"),
    *_LOOKUPS,
    WEB_SEARCH,
    Tool("subagent", kind.AGENT, description="description", prompt="prompt", type="agent"),
    _TODO,
    Tool("skill", kind.OTHER, variant="skill", skill="id"),
    QUESTION,
    Tool("opencode_worktree_remove", kind.DELETE, variant="worktree", path="directory"),
    # It offers these two only with some settings.
    Schedule("opencode_schedule_create", kind.SHELL, variant="schedule"),
    Image("experimental_image_generate", kind.WRITE, variant="image", path="path"),
    # Unless it is listed, a name with an underscore is taken for an MCP tool's.
    *other_tools("execute opencode_models opencode_list_mcp_resources opencode_read_mcp_resource"),
    *other_tools("opencode_session_move opencode_session_rename opencode_worktree_create opencode_worktree_list"),
)
