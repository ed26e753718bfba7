"""What an MCP call's name shows for certain. A refusal may go by any reading of it, but a permission may not."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from ..canonical.tool import ToolCall
    from .handler import Route
    from .wire.base import Wire

_SELECTOR = "mcp:"


def is_ambiguous(target: Wire, call: ToolCall) -> bool:
    """`notes_add_note` may be a tool of the server `notes`, or of `notes_add`."""
    return not call.has_exact_names and len(set(target.readings(call))) > 1


def surely_names(selectors: list[str], target: Wire, call: ToolCall) -> bool:
    """A server and a tool together stand for one name in the agent, wherever that name is split."""
    for selector in selectors:
        server, _, tool = selector.removeprefix(_SELECTOR).partition("/")
        is_specific = selector.startswith(_SELECTOR) and (tool or not is_ambiguous(target, call))
        if is_specific and _is_same_tool(target, call, call.but(server=server, name=tool or call.name)):
            return True
    return False


def _is_same_tool(target: Wire, call: ToolCall, meant: ToolCall) -> bool:
    if call.has_exact_names:
        return (meant.server, meant.name) == (call.server, call.name)
    return target.name_of(meant) == target.name_of(call)


def may_approve(route: Route, target: Wire, call: ToolCall, view: Event) -> bool:
    """Whether a hook that was shown one reading of the call has surely judged the tool that will run."""
    shown = view.calls[0]
    if not _is_same_tool(target, call, shown):
        return False
    is_named = view.tool_name in route.get("matcher", "").split("|")
    return is_named or surely_names(route.get("tools", []), target, call) or not is_ambiguous(target, call)
