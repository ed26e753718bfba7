"""Reads what is new in an agent's own record of a session. Each provider's conversation.py states its format."""

from __future__ import annotations

import os

from ...clock import iso_at
from ...text.values import dig, json_object, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable, Iterator
    from typing import Any

    from ....canonical.event import Event
    from ....canonical.message import Message
    from ...wire.base import Json, Wire

    Records = Generator[Iterable[Message], None, None]

_LANDMARK_BYTES = 64


class Reader:
    """`place` is all that it remembers from one call to the next. It has to stay small, and plain JSON."""

    has_usage = True
    has_usage_late = False  # a reply that is read before the end of its turn has none
    always_has_model = False  # else the model is known from the first reply on
    tells_plan_mode = False
    only_on = ""  # the one surface of the agent that keeps a record, where not all do
    is_late_for_calls = False  # the record may not have a reply yet when the hooks of its calls run
    writes_in_batches = False  # so even the last reply of a turn may be missing when its hooks start
    is_short_lived = False  # the agent drops older turns, so each has to be read as it ends
    reply_spans_turn = False  # the reply in the agent's stop event is all the text of the turn

    def __init__(self, wire: Wire, event: Event, place: Json) -> None:
        self.wire = wire
        self.event = event
        self.place = place

    @classmethod
    def main_session(cls, event: Event) -> str:
        return event.session

    def is_present(self) -> bool:
        """Whether the agent keeps a record of this session, be it still empty."""
        return True

    def is_rewritten(self) -> bool:
        """Whether what was read before no longer holds, so that reading has to start over."""
        return False

    def new_messages(self) -> Records:
        """The messages of each new record. The caller may stop after any record."""
        raise NotImplementedError

    def model(self) -> str:
        """Where the agent states it apart from its replies."""
        return ""

    def is_planning(self) -> bool:
        return False


class FileReader(Reader):
    """For a file that grows. Its records are lines of JSON, unless `records` says otherwise."""

    def path(self) -> str:
        # Inside a subagent, an agent may name that one's transcript.
        main = self.place.get("path", "") if self.event.subagent else ""
        return main or self.event.transcript

    def is_present(self) -> bool:
        return bool(self.path())

    def is_rewritten(self) -> bool:
        if self.place.get("path") != self.path():
            return True
        return bool(self._landmark() != self.place.get("landmark", ""))

    def new_messages(self) -> Records:
        path = self.place["path"] = self.path()
        if not os.path.isfile(path):  # opening a pipe would hold up the agent
            return
        try:
            with open(path, "rb") as file:
                file.seek(self.place.get("offset", 0))
                for record, size in self.records(file):
                    self.place["offset"] = self.place.get("offset", 0) + size
                    yield self.messages_in(record)
        finally:
            self.place["landmark"] = self._landmark()

    def records(self, file: Any) -> Iterator[tuple[Json, int]]:
        """Each with its size in bytes."""
        for line in file:
            if not line.endswith(b"\n"):  # the agent is still writing it
                return
            yield json_object(line.decode(errors="replace")) or {}, len(line)

    def messages_in(self, record: Json) -> Iterable[Message]:
        raise NotImplementedError

    def _landmark(self) -> str:
        """The last bytes that were read."""
        offset = self.place.get("offset", 0)
        if not offset or not os.path.isfile(self.place["path"]):
            return ""
        with open(self.place["path"], "rb") as file:
            start = file.seek(max(0, offset - _LANDMARK_BYTES))
            return file.read(offset - start).hex()


def text_in(content: Any) -> str:
    """A text itself, or that of a list of blocks, without the model's thoughts."""
    if not isinstance(content, list):
        return string(content)
    spoken = [block for block in content if not dig(block, "thought") and dig(block, "type") != "reasoning"]
    return "\n".join(filter(None, (string(block, "text") for block in spoken)))


def time_of(epoch_ms: Any) -> str:
    return iso_at(epoch_ms) if isinstance(epoch_ms, (int, float)) else ""


def usage_of(fresh: Any, output: Any, cache_read: Any = 0, cache_write: Any = 0) -> dict[str, int]:
    """`fresh` is the input that neither came from a cache nor went into one."""
    counts = {
        "input_tokens": fresh,
        "output_tokens": output,
        "cache_read_tokens": cache_read,
        "cache_write_tokens": cache_write,
    }
    return {name: count if isinstance(count, int) else 0 for name, count in counts.items()}


def usage_of_total(total_input: Any, output: Any, cache_read: Any = 0, cache_write: Any = 0) -> dict[str, int]:
    """For an agent whose count of the input includes the cache."""
    usage = usage_of(total_input, output, cache_read, cache_write)
    cached = usage["cache_read_tokens"] + usage["cache_write_tokens"]
    return {**usage, "input_tokens": max(0, usage["input_tokens"] - cached)}
