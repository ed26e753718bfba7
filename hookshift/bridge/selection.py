"""Which part of an event a routed hook is shown, in its own agent's words."""

from __future__ import annotations

import sys

from ..canonical.event import AFTER_TOOL, RESULT_EVENTS, TOOL_FAILURE
from ..canonical.tool import BUILT_IN, FOLDER, MCP, OTHER, SHELL, ToolCall, folded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .handler import Route
    from .wire.base import Wire


def concerns(route: Route, event: Event) -> bool:
    """A quick test that spares importing the hook's wire."""
    names = RESULT_EVENTS if event.name in RESULT_EVENTS else (event.name,)
    if not any(name in route["on"] for name in names):
        return False
    return not event.calls or any(call.kind in route["kinds"] for call in event.calls)


def views(route: Route, source: Wire, target: Wire, event: Event) -> list[tuple[int, Event]]:
    """The events to send the hook, each with the position of its call."""
    seen = event.but(native=route["native"], **event.in_dialect.get(route["speaks"], {}))
    if not event.calls:
        return [(0, seen)] if source.fires(seen) and _wanted(route, source, seen) else []
    found = []
    for position, call in enumerate(event.calls):
        own = seen.but(call_id=seen.item_id(position)) if position else seen
        if call.result is not None:
            name = TOOL_FAILURE if call.failed else AFTER_TOOL
            own = own.but(name=name, result=call.result, exit_code=call.exit_code or event.exit_code)
        if call.kind in route["kinds"] and source.fires(own):
            if route.get("reads_files") and own.name == AFTER_TOOL:
                from .surroundings.files import with_file_text

                call = with_file_text(call, own.result)
            choices = (shown(source, own, reading) for reading in _readings(route, source, target, call))
            view = next((view for view in choices if _wanted(route, source, view)), None)
            if view:
                found.append((position, view))
    return found


def whole_view(route: Route, source: Wire, event: Event) -> Event | None:
    """The event as it came, for a hook that was written for this very agent."""
    if event.calls and not any(call.kind in route["kinds"] for call in event.calls):
        return None
    parts = [event.but(calls=(call,)) for call in event.calls] or [event]
    return event if any(_wanted(route, source, part) for part in parts) else None


def shown(source: Wire, event: Event, call: ToolCall) -> Event:
    """The event with one call of it, as this wire names and spells that."""
    if call.kind in BUILT_IN and not source.tool_for(call):
        return event.but(calls=(call,))
    if call.kind == SHELL and event.cwd not in ("", event.root):
        call = call.with_options({FOLDER: event.cwd})
        event = event.but(cwd=event.root) if source.cwd_is_root else event
    elif FOLDER in call.options:
        call = call.with_options({FOLDER: event.root})  # the target may have spelt it as a relative path
    given = source.input_of(call, event) if call.readable else {}
    return event.but(calls=(call,), tool_name=source.name_of(call), tool_input=given)


def _readings(route: Route, source: Wire, target: Wire, call: ToolCall) -> list[ToolCall]:
    """Each way in which the hook's own agent might have made this call. The hook is shown the first that it wants."""
    tool = target.tool_named(call.name) if call.kind == OTHER else None
    if tool and tool.variant and source.agent != target.agent:
        from .wire.counterparts import as_counterpart

        own = as_counterpart(call, tool, source)
        # A matcher may also name the target's tool.
        return [own, call] if own else [call]
    if call.kind != MCP:
        twins = source.twins_for(call) if "matcher" in route and source.agent != target.agent else []
        present = [twin for twin in twins if sys.platform == "win32" or not twin.needs_windows]
        return [call, *(call.but(variant=twin.own_variant) for twin in present)]
    # Where the target has blurred a name, the hook's own spelling of it is restored.
    spellings = " ".join([route.get("matcher", ""), route.get("if", ""), *route.get("tools", ())])
    names = target.readings(call)
    if source.mcp_omits_lone_server:  # the hook may have been written for either name
        names = [*(("", name) for _, name in names), *names]
    return [
        ToolCall(MCP, call.args, server=spell(server, spellings), name=spell(name, spellings))
        for server, name in names
        for spell in (_as_given, _respelled)
    ]


def _as_given(name: str, spellings: str) -> str:
    return name


def _respelled(name: str, spellings: str) -> str:
    at = folded(spellings).find(folded(name))
    return name if at < 0 else spellings[at : at + len(name)]


def _wanted(route: Route, source: Wire, view: Event) -> bool:
    if "tools" in route and view.calls and not view.calls[0].selected_by(route["tools"]):
        return False
    subject = source.subject(view) if "matcher" in route else None
    if subject is not None:
        resolved = route.get("resolved", {}).get(subject)
        if not (source.matches(route["matcher"], subject, view.native) if resolved is None else resolved):
            return False
    return "if" not in route or source.holds(route["if"], view)
