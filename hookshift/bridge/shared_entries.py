"""Who really sent an event, and which hooks are due when one agent loads two of our entries."""

from __future__ import annotations

import os

from . import state
from .process import working_folder
from .routes import load_routes
from .selection import concerns
from .wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .handler import Route
    from .wire.base import Json, Wire


def real_target(routes: Json, assumed: Wire, native: str, payload: Json) -> tuple[Wire, str]:
    """Some agents load another's settings, and send their own payloads to the entries there."""
    name = assumed.events[native].names[0]
    for agent in routes["guests"]:
        guest = wire_for(agent)
        if guest.recognises(payload):
            twins = [own for own, on in guest.events.items() if on.names[0] == name]
            stated = (payload.get("hook_event_name"), native)
            return guest, next((own for own in stated if own in twins), twins[0] if twins else native)
    return assumed, native


def still_due(folder: str, routes: Json, hooks: list[Route], target: Wire, events: list[Event]) -> list[Route]:
    """Leaves out a hook only on evidence that something else runs it for this event."""
    base, event = os.path.dirname(folder), events[-1]
    if target.agent != routes["agent"]:
        carried = _carried(folder, target.agent, event)
        held = [hook for hook in hooks if _held_by(hook, target.agent, base)]
        return [hook for hook in hooks if hook["name"] not in carried and hook not in held]
    for key, value in target.claims_made(event).items():
        state.remember(value, base, key)
    awaited = target.claims_awaited(event)
    if awaited and all(line in state.recall(base, key).split("\n") for key, line in awaited.items()):
        carried = _carried(folder, routes["partner"], event)
        return [hook for hook in hooks if hook["name"] not in carried]
    return hooks


def _carried(folder: str, agent: str, event: Event) -> set[str]:
    """The hooks that this agent's own entry runs, if that entry is still there."""
    try:
        routes = load_routes(folder, agent)
        registered = "".join(_text(os.path.dirname(folder), file) for file in routes["files"])
    except (OSError, ValueError):
        return set()
    of_any_tool = event.but(calls=())
    return {
        hook["name"]
        for native, entry in routes["events"].items()
        if native in registered and ".hookshift/run.py" in registered
        for hook in entry["hooks"]
        if concerns(hook, of_any_tool)
    }


def _held_by(hook: Route, agent: str, base: str) -> bool:
    holder, file = hook.get("held_by", ("", ""))
    return holder == agent and os.path.exists(os.path.join(base, file))


def _text(base: str, file: str) -> str:
    with open(os.path.join(base, file), "rb") as opened:
        return opened.read().decode(errors="replace")


def working_project(target: Wire, payload: Json) -> str:
    """The project that the agent is working in, for hooks installed at user scope."""
    stated = target.stated_root(payload) or next(filter(None, map(os.environ.get, target.project_variables)), "")
    if os.path.isdir(stated):
        return stated
    start = folder = working_folder()
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder
