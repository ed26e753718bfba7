"""One hook on one state of an event."""

from __future__ import annotations

from ..canonical.decision import Decision
from .wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .handler import Route


class HookCall:
    """`views` are the parts of the event that the hook is shown, each with its position. `said` has its answers."""

    def __init__(self, route: Route) -> None:
        self.route = route
        self.source = wire_for(route["speaks"])
        self.as_it_came = False  # it is sent the target's own payload
        self.views: list[tuple[int, Event]] = []
        self.said: list[Decision] = []
        self.shown: Event | None = None  # the event that the views were taken from
        self.is_selected = False  # the event concerns it, even if an identical hook runs in its place
        self.has_had_its_turn = False
        self.decision = Decision()

    def positions(self) -> set[int]:
        return {position for position, _ in self.views}
