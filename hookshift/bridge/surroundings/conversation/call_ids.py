"""An id for each tool call, the same before and after it, in an agent whose events have none."""

from __future__ import annotations

from binascii import crc32

from ....canonical.event import BEFORE_TOOL
from ....canonical.tool import BUILT_IN
from ...text.fastjson import dumps
from .writer import new_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....canonical.event import Event
    from ...wire.base import Json, Wire

_MOST_RUNNING = 64  # a call that fails or that the user refuses may have no event after it


class CallIds:
    """`running` holds the calls that have begun, oldest first. `recorded` holds those that await their result."""

    def __init__(self, target: Wire, running: list[Json], recorded: dict[str, Json]) -> None:
        self.target = target
        self.running = running
        self.recorded = recorded

    def id_of(self, event: Event) -> str:
        if event.name == BEFORE_TOOL:
            begun = {"id": self._unused_id(event), **_signature(event)}
            self.running[:] = [*self.running, begun][-_MOST_RUNNING:]
            return begun["id"]
        signature = _signature(event)
        alike = [each for each in self.running if each["tool"] == signature["tool"]]
        same = [each for each in alike if each["input"] == signature["input"]]
        if not alike:
            return self._unused_id(event)
        # A hook that hookshift does not run may have changed the input.
        ended = (same or alike)[-1]
        self.running.remove(ended)
        return str(ended["id"])

    def settle(self, event: Event, will_run: bool) -> None:
        """Takes note of what the hooks have made of a call."""
        for each in [each for each in self.running if each["id"] == event.call_id]:
            each.update(_signature(event))
            if not will_run:
                self.running.remove(each)

    def _unused_id(self, event: Event) -> str:
        """That of the agent's record where it has the call, so that a hook finds it in its transcript."""
        used, signature = [each["id"] for each in self.running], _signature(event)
        for call_id, call in reversed(self.recorded.items()):
            made = event.but(tool_name=call["name"], tool_input=call["input"])
            if call_id not in used and _signature(made.but(calls=self.target.parse_calls(made))) == signature:
                return call_id
        return f"call_{new_uuid()}"


def _signature(event: Event) -> dict[str, str]:
    tools = [each.kind if each.kind in BUILT_IN else each.name for each in event.calls]
    inputs = [sorted(each.args.items()) if isinstance(each.args, dict) else each.args for each in event.calls]
    return {"tool": " ".join(tools), "input": str(crc32(dumps(inputs).encode(errors="replace")))}
