"""Spells a conversation as one agent's transcript. Each provider's conversation.py states its format."""

from __future__ import annotations

import os

from .reader import usage_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....canonical.event import Event
    from ....canonical.message import Message
    from ...wire.base import Json, Wire


class Writer:
    """Each method returns lines to append. `place` is all that it remembers from one call to the next.

    A call comes as the event that a hook of this agent would be shown before or after it.
    """

    # Words by which a hook looks for what the agent's own transcript has and this one has not, with spaces between.
    lacks = ""
    usage_words = ""  # those by which it looks for the counts of tokens
    reply_spans_turn = False  # the reply in the agent's stop event is all the text of the turn

    def __init__(self, wire: Wire, event: Event, place: Json) -> None:
        self.wire = wire
        self.event = event
        self.place = place

    def opening(self, time: str) -> list[Json]:
        return []

    def prompt(self, message: Message) -> list[Json]:
        raise NotImplementedError

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        raise NotImplementedError

    def result(self, message: Message, call: Event) -> list[Json]:
        raise NotImplementedError

    def link(self) -> tuple[str | None, str]:
        """The id of the line before, and one for the next."""
        before, self.place["line"] = self.place.get("line"), new_uuid()
        return before, self.place["line"]

    def is_new_reply(self, message: Message) -> bool:
        """False for a further part of the last one, whose tokens must not count twice."""
        before, self.place["reply"] = self.place.get("reply"), message.reply_id
        return bool(before != message.reply_id)


def new_uuid() -> str:
    digits = os.urandom(16).hex()  # the uuid module takes longer to import than a whole call
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:]}"


def counts(message: Message) -> dict[str, int]:
    """Its usage, with zeros where that is not known, and with `all_input` and `total`, which include the cache."""
    usage = message.usage or usage_of(0, 0)
    all_input = usage["input_tokens"] + usage["cache_read_tokens"] + usage["cache_write_tokens"]
    return {**usage, "all_input": all_input, "total": all_input + usage["output_tokens"]}
