"""A transcript in the format of a hook's own agent, which follows the log."""

from __future__ import annotations

import time

from ....canonical.event import AFTER_TOOL, BEFORE_TOOL, TOOL_FAILURE, Event
from ....canonical.message import PROMPT, REPLY
from ....canonical.tool import BUILT_IN, OTHER, ToolCall
from ...clock import iso_now
from ...text.fastjson import dumps, loads
from . import growing_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....canonical.message import Message
    from ...wire.base import Json, Wire
    from .log import Log
    from .writer import Writer


class Transcript:
    """`kept` is what the session's calls hand on to each other about this one file."""

    def __init__(self, path: str, kept: Json, target: Wire, writer: Writer) -> None:
        self.path = path
        self.kept = kept
        self.target = target
        self.writer = writer

    def catch_up(self, log: Log, deadline: float) -> bool:
        """False when the time ran out. The next call goes on from there."""
        kept = self.kept
        if kept.get("edition") != log.kept["edition"] or not growing_file.holds(self.path, kept["size"]):
            self.writer.place.clear()
            size = growing_file.extend(self.path, 0, self.writer.opening(iso_now()))
            kept.update(edition=log.kept["edition"], size=size, read=0)
        kept["size"] = growing_file.extend(self.path, kept["size"], self._new_lines(log, deadline))
        return bool(kept["read"] == log.kept["size"])

    def add_for_now(self, message: Message) -> None:
        """For what the event tells and the agent has yet to record. The next call puts the record in its place."""
        place = self.writer.place
        self.writer.place = loads(dumps(place))
        growing_file.extend(self.path, self.kept["size"], self._lines(message))
        self.writer.place = place

    def _new_lines(self, log: Log, deadline: float) -> Iterator[Json]:
        for message, end in log.messages_from(self.kept["read"]):
            yield from self._lines(message)
            self.kept["read"] = end
            if time.monotonic() >= deadline:
                return

    def _lines(self, message: Message) -> list[Json]:
        if message.role == PROMPT:
            return self.writer.prompt(message)
        calls = [item for call in message.calls for item in self._items(call)]
        if message.role == REPLY:
            return self.writer.reply(message, calls)
        whole = {"text": message.text, "failed": message.failed, "exit_code": message.exit_code}
        outcomes = message.items if len(message.items) == len(calls) else [whole] * len(calls)
        answered = [_answered(call, **outcome) for call, outcome in zip(calls, outcomes)]
        return [line for call in answered for line in self.writer.result(message, call)]

    def _items(self, call: Json) -> list[Event]:
        """Each command or file of a call, as a hook is shown it."""
        root = self.writer.event.root
        made = Event(BEFORE_TOOL, root=root, cwd=root, tool_name=call["name"], tool_input=call["input"])
        made.call_id = call["id"]
        items = self.target.parse_calls(made)
        if not items or not all(item.readable for item in items):  # a model can get a call wrong
            items = [ToolCall(OTHER, call["input"], name=call["name"])]
        source, shown = self.writer.wire, []
        for position, item in enumerate(items):
            own = made.but(calls=(item,), call_id=made.item_id(position), tool_input=item.args)
            if item.kind not in BUILT_IN or source.tool_for(item):  # else it keeps the target's name
                own = own.but(tool_name=source.name_of(item), tool_input=source.input_of(item, own))
            shown.append(own)
        return shown


def _answered(call: Event, text: str, failed: bool, exit_code: int) -> Event:
    return call.but(name=TOOL_FAILURE if failed or exit_code else AFTER_TOOL, result=text, exit_code=exit_code)
