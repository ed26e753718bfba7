"""Pi's session file: a line for each entry."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import FileReader, text_in, usage_of
from ....bridge.text.values import dig, listed, mapping, number_after, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json

_EXITED = "\n\nCommand exited with code "


class PiReader(FileReader):
    def messages_in(self, record: Json) -> Iterator[Message]:
        message, time = mapping(record, "message"), string(record, "timestamp")
        role, text = message.get("role"), text_in(message.get("content"))
        if role == "user":
            yield Message(PROMPT, text=text, time=time)
        elif role == "assistant":
            made = [block for block in listed(message, "content") if dig(block, "type") == "toolCall"]
            calls = [call(string(each, "id"), string(each, "name"), each.get("arguments")) for each in made]
            usage = usage_of(*(dig(message, "usage", key) for key in ("input", "output", "cacheRead", "cacheWrite")))
            yield Message(REPLY, text=text, time=time, calls=calls, model=string(message, "model"), usage=usage)
        elif role == "toolResult":
            failed = bool(message.get("isError"))
            exit_code = number_after(_EXITED, text) if failed else 0
            outcome = {"text": text.removesuffix(f"{_EXITED}{exit_code}"), "failed": failed, "exit_code": exit_code}
            yield Message(RESULT, time=time, call_id=string(message, "toolCallId"), **outcome)
        elif record.get("type") == "custom_message":
            yield Message(PROMPT, text=text_in(record.get("content")), time=time, only_from_hook=True)


READER = PiReader
