"""Kilo is a fork of OpenCode 1, with the same callbacks and more tools."""

from __future__ import annotations

from ....bridge.text.values import put
from ....bridge.wire.options import Option
from ....bridge.wire.tools import Tool, other_tools
from ....canonical import event as ev
from ....canonical import tool as kind
from ..opencode.tools import GREP, TOOLS_1, WEB_SEARCH
from ..opencode.wire import OpenCode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_BACKGROUND = "background_process"
_WITHOUT_COMMAND = ("list", "status", "logs", "stop", "restart")  # a restart repeats what the guards saw at the start
_FOLDER = Option(kind.FOLDER, "workdir")
_CHANGED = {
    "bash": Tool(
        "bash",
        kind.SHELL,
        command="command",
        description="description",
        options=(_FOLDER, Option(kind.TIMEOUT, "timeout")),
    ),
    "grep": GREP.but(options=(*GREP.options, Option(kind.IGNORE_CASE, "ignoreCase"))),
}


class Kilo(OpenCode):
    agent = "kilo"
    tools = (
        *(_CHANGED.get(tool.name, tool) for tool in TOOLS_1),
        # No other agent has this variant, so a guard on another agent's usual shell tool sees these commands too.
        Tool(
            _BACKGROUND,
            kind.SHELL,
            variant="tracked",
            command="command",
            description="description",
            fixed={"action": "start"},
            idle={"action": _WITHOUT_COMMAND},
            options=(_FOLDER,),
        ),
        # Kilo offers these only with some settings, or in the editor.
        Tool("notebook_read", kind.READ, variant="notebook", path="path"),
        Tool("notebook_edit", kind.EDIT, variant="notebook", path="path", new="source"),
        Tool("generate_image", kind.WRITE, variant="image", path="path"),
        WEB_SEARCH,
        # Unless it is listed, a name with an underscore is taken for an MCP tool's.
        *other_tools("board_post board_read schedule_wakeup cancel_wakeup goal_report notify_user send_file"),
        *other_tools("kilo_local_recall kilo_memory_recall kilo_memory_save semantic_search repo_clone repo_overview"),
        *other_tools("open_plan plan_exit agent_manager browser_open notebook_execute"),
    )
    fixed_variables = {**OpenCode.fixed_variables, "KILO": "1"}
    marker_variables = (
        "KILO_PID",
        "KILO_RUN_ID",
        "KILO_PROCESS_ROLE",
        "KILO_TREE_SITTER_WASM_DIR",
        "KILOCODE_VERSION",
        "KILOCODE_FEATURE",
    )

    def parse_calls(self, event: Event) -> list[kind.ToolCall]:
        calls = super().parse_calls(event)
        starts_one = event.tool_name == _BACKGROUND and calls[0].kind == kind.SHELL
        return [call.with_options({kind.BACKGROUND: True}) for call in calls] if starts_one else calls

    def write_event(self, event: Event) -> Json:
        payload = super().write_event(event)
        if event.name == ev.BEFORE_PROMPT:
            payload = put(payload, ("output", "message", "agent"), "code")
        return payload


WIRES = {"": Kilo()}
