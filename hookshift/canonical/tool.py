"""One thing that a tool call does: one command, one file, one edit."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Slots = dict[str, tuple[str | int, ...]]

SHELL = "shell"
READ = "file_read"
WRITE = "file_write"
EDIT = "file_edit"
DELETE = "file_delete"
SEARCH = "search"
FIND = "find"
WEB_SEARCH = "web_search"
WEB_FETCH = "web_fetch"
AGENT = "agent"
MCP = "mcp"
OTHER = "other"

BUILT_IN = (SHELL, READ, WRITE, EDIT, DELETE, SEARCH, FIND, WEB_SEARCH, WEB_FETCH, AGENT)
FILE_KINDS = (READ, WRITE, EDIT, DELETE)
CHANGE_KINDS = (WRITE, EDIT, DELETE)

# The options of a call: what a model may add to its arguments.
FOLDER = "folder"  # where a command runs
BACKGROUND = "background"
TIMEOUT = "timeout"  # in milliseconds
FIRST_LINE = "first_line"  # of a read, counted from 1
LINE_COUNT = "line_count"
EVERY_MATCH = "every_match"  # an edit replaces each place that holds the old text
FILE_FILTER = "file_filter"  # a glob for the files to search
IGNORE_CASE = "ignore_case"


class FileText:
    """The file of a finished call, as it is `now`. Where they are known: its text `before`, and the part `read`."""

    def __init__(self, now: str, *, before: str | None = None, read: str | None = None) -> None:
        self.now = now
        self.before = before
        self.read = read


class ToolCall:
    """`args` holds `command`, `path` (absolute), `content`, `old`, `new`, `pattern`, `url`, `query` or `prompt`.

    For an MCP or other tool it is the tool's own input. `slots` says where each argument lies in the native input.
    """

    options: dict[str, Any] = {}  # it is replaced, never changed
    file: FileText | None = None  # only for a hook that reads what comes from it
    has_exact_names = False  # the agent gave an MCP server and its tool apart, so neither is a guess
    # Set only where the agent reports each item of a batch by itself.
    result: str | None = None
    exit_code = 0
    failed = False

    def __init__(
        self,
        kind: str,
        args: Any,
        slots: Slots | None = None,
        *,
        name: str = "",
        server: str = "",
        variant: str = "",
    ) -> None:
        self.kind = kind
        self.args = args
        self.slots = slots or {}
        self.name = name
        self.server = server
        self.variant = variant

    @property
    def readable(self) -> bool:
        """Whether it shows the one thing that a guard has to see."""
        if self.kind == SHELL:
            return isinstance(self.args.get("command"), str)
        return self.kind not in FILE_KINDS or isinstance(self.args.get("path"), str)

    def but(self, **changes: Any) -> ToolCall:
        copy = type(self)(self.kind, self.args)
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    def with_options(self, options: dict[str, Any]) -> ToolCall:
        return self.but(options={**self.options, **options})

    def selected_by(self, selectors: list[str]) -> bool:
        """A selector is a kind, a native tool name, `mcp:SERVER` or `mcp:SERVER/TOOL`."""
        if self.kind in selectors or (self.kind == OTHER and self.name in selectors):
            return True
        if self.kind != MCP:
            return False
        for selector in selectors:
            server, _, tool = folded(selector[4:]).partition("/")
            if selector.startswith("mcp:") and server == folded(self.server) and tool in ("", folded(self.name)):
                return True
        return False


class UnreadableCall(ToolCall):
    """A call whose arguments are not where they were expected. A guard refuses it."""

    @property
    def readable(self) -> bool:
        return False


def folded(name: str) -> str:
    """An MCP name as the agents that keep neither hyphens nor case spell it."""
    return name.replace("-", "_").lower()
