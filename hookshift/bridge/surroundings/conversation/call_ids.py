"""An id for each tool call in an agent whose events have none: the same before it, after it and in the transcript."""

from __future__ import annotations

from binascii import crc32

from ....canonical.event import BEFORE_TOOL
from ....canonical.tool import BUILT_IN
from ...text.fastjson import dumps
from .writer import new_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ....canonical.event import Event
    from ...wire.base import Json, Wire

_MOST_KEPT = 32  # a call that fails, or that the user refuses, may have no event after it


class CallIds:
    """Its lists are in `kept`, oldest first. `event` is any event of the session."""

    def __init__(self, target: Wire, event: Event, kept: Json) -> None:
        self.target = target
        self.event = event
        self.running: list[Json] = kept.setdefault("running", [])
        self.made_up: list[Json] = kept.setdefault("made_up", [])  # for calls that the agent had yet to record
        self.given: list[str] = kept.setdefault("given", [])

    def id_of(self, event: Event, recorded: Iterable[Json]) -> str:
        """`recorded` are the calls of the agent's record that await their result."""
        signature = _signature(event)
        alike = [each for each in self.running if each["tool"] == signature["tool"]]
        if event.name != BEFORE_TOOL and alike:
            # A hook that hookshift does not run may have changed the input.
            same_input = [each for each in alike if each["input"] == signature["input"]]
            ended = (same_input or alike)[-1]
            self.running.remove(ended)
            return str(ended["id"])
        call_id = self._new_id(signature, recorded)
        if event.name == BEFORE_TOOL:
            _keep(self.running, {"id": call_id, **signature})
        return call_id

    def settle(self, event: Event, will_run: bool) -> None:
        """Takes note of what the hooks have made of a call."""
        for each in [each for each in self.running if each["id"] == event.call_id]:
            each.update(_signature(event))
            if not will_run:
                self.running.remove(each)

    def as_known_to_hooks(self, call: Json) -> Json:
        """A call of the agent's record, under the id that was made up for it if its event came first."""
        signature = self._signature_of(call) if self.made_up else None
        for each in self.made_up:
            if each["signature"] == signature:
                self.made_up.remove(each)
                return {**call, "id": each["id"]}
        return call

    def _new_id(self, signature: Json, recorded: Iterable[Json]) -> str:
        unused = [call for call in recorded if call["id"] not in self.given]
        call_id = next((call["id"] for call in unused if self._signature_of(call) == signature), "")
        if not call_id:
            call_id = f"call_{new_uuid()}"
            _keep(self.made_up, {"id": call_id, "signature": signature})
        _keep(self.given, call_id)
        return call_id

    def _signature_of(self, call: Json) -> Json:
        made = self.event.but(tool_name=call["name"], tool_input=call["input"])
        return _signature(made.but(calls=self.target.parse_calls(made)))


def _keep(kept: list[Any], new: Any) -> None:
    kept[:] = [*kept, new][-_MOST_KEPT:]


def _signature(event: Event) -> Json:
    tools = [each.kind if each.kind in BUILT_IN else each.name for each in event.calls]
    inputs = [sorted(each.args.items()) if isinstance(each.args, dict) else each.args for each in event.calls]
    return {"tool": " ".join(tools), "input": crc32(dumps(inputs).encode(errors="replace"))}
