"""Notes on a permission for a whole MCP server, which does not reach a tool whose name leaves its server in doubt."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...bridge.mcp_names import is_ambiguous
from ...bridge.policy import WEAKEST_FIRST
from ...canonical.decision import ALLOW, PASS
from ...canonical.event import Event
from ...canonical.note import APPROXIMATED, Note
from ...canonical.tool import MCP, ToolCall
from ...providers.base.provider import Provider
from ..manifest.built_in import Rule, named_tools
from .hook_in_target import HookInTarget

_USUAL_TOOLS = ("list", "add_note", "add-note")


def rule_doubts(of: HookInTarget, rule: Rule, number: int) -> Iterator[Note]:
    """A rule in doubt still tightens the verdict, so only one that is laxer than the default loses anything."""
    default = of.hook.extra.get("default", PASS)
    if WEAKEST_FIRST.index(rule["decision"]) >= WEAKEST_FIRST.index(default):
        return
    whole_servers = [tool for tool in named_tools(rule) if tool.startswith(f"{MCP}:") and "/" not in tool]
    for selector in whole_servers:
        if call := _call_in_doubt(of, selector.partition(":")[2]):
            message = f"In rule {number}, {selector} does not cover {_why(of, call)} It gets the default, {default}."
            remedy = f"Name each tool in full, as {selector}/TOOL."
            yield of.note("policy", APPROXIMATED, message, f"rule {number}", remedy)


def approval_doubts(of: HookInTarget) -> Iterator[Note]:
    """For a hook that approves, and watches more MCP tools than it names in full."""
    approves = any(use.certain and ALLOW in use.effects for use in of.uses)
    if not (approves and of.placement.is_bridged and _watches_unnamed_tools(of)):
        return
    is_heard = any(ALLOW in of.target.wire.effects(event) for event in of.placement.events())
    if is_heard and (call := _call_in_doubt(of, "notes")):
        message = f"Its approval does not cover {_why(of, call)} It counts as no objection."
        yield of.note("answer", APPROXIMATED, message, "MCP names", "Name each tool to approve in full.")


def _watches_unnamed_tools(of: HookInTarget) -> bool:
    if MCP not in of.placement.matched.kinds:
        return False
    if of.hook.tools:
        return any(tool.partition(":")[0] == MCP and "/" not in tool for tool in of.hook.tools)
    return not of.hook.matcher or any(sign in of.hook.matcher for sign in "*+")


def _why(of: HookInTarget, call: ToolCall) -> str:
    name = of.target.wire.name_of(call)
    return f"a tool such as {call.name}: in {of.target.title} its name, {name}, may be another server's."


def _call_in_doubt(of: HookInTarget, server: str) -> ToolCall | None:
    natives = [native for native in of.placement.natives if MCP in (of.target.wire.events[native].kinds or [MCP])]
    if all(_names_the_server_apart(of.target, native) for native in natives):
        return None
    calls = [ToolCall(MCP, {}, server=server, name=name) for name in _USUAL_TOOLS]
    return next((call for call in calls if is_ambiguous(of.target.wire, call)), None)


@cache
def _names_the_server_apart(target: Provider, native: str) -> bool:
    if not target.is_source:  # its payloads cannot be made up
        return False
    wire, call = target.wire, ToolCall(MCP, {}, server="notes", name="list")
    event = Event(wire.events[native].names[0], native=native, root="/project", cwd="/project", calls=(call,))
    event = event.but(tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))
    heard = wire.parse_event(native, wire.write_event(event), event.root)
    return any(each.has_exact_names for each in heard[-1].calls)
