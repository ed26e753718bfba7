"""Kimi Code's record of a session, wire.jsonl: a line for each message, and for each part of a model's step."""

from __future__ import annotations

import os

from ....bridge.surroundings.conversation.reader import FileReader, text_in, time_of, usage_of
from ....bridge.text.values import dig, mapping, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .sessions import indexed
from .wire import WORDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json

_TOKENS = ("inputOther", "output", "inputCacheRead", "inputCacheCreation")


class KimiReader(FileReader):
    def path(self) -> str:
        if "record" not in self.place and (folder := indexed(self.event.session, "sessionDir")):
            self.place["record"] = os.path.join(folder, "agents", "main", "wire.jsonl")
        return string(self.place, "record")

    def messages_in(self, record: Json) -> Iterator[Message]:
        time = time_of(record.get("time"))
        if record.get("type") == "llm.request":
            self.place["model"] = string(record, "model")
        elif record.get("type") == "usage.record":  # it comes ahead of the reply's parts
            self.place["usage"] = usage_of(*(dig(record, "usage", key) for key in _TOKENS))
        elif record.get("type") == "context.append_loop_event":
            yield from self._step(mapping(record, "event"), time)
        elif record.get("type") == "context.append_message":
            origin, text = mapping(record, "message", "origin"), text_in(dig(record, "message", "content"))
            if origin.get("kind") == "user" or origin.get("name") == "stop_hook":
                yield Message(PROMPT, text=text, time=time, from_hook=origin.get("kind") != "user")

    def _step(self, part: Json, time: str) -> Iterator[Message]:
        reply: Json = {key: self.place[key] for key in ("model", "usage") if key in self.place}
        reply |= {"time": time, "reply_id": string(part, "stepUuid")}
        if part.get("type") == "content.part" and (text := string(part, "part", "text")):
            yield Message(REPLY, text=text, **reply)
        elif part.get("type") == "tool.call":
            made = call(string(part, "toolCallId"), string(part, "name"), part.get("args"))
            yield Message(REPLY, calls=[made], **reply)
        elif part.get("type") == "tool.result":
            failed = bool(dig(part, "result", "isError"))
            text, exit_code = WORDING.parse(text_in(dig(part, "result", "output")), has_failed=failed)
            outcome = {"text": text, "failed": failed, "exit_code": exit_code}
            yield Message(RESULT, time=time, call_id=string(part, "toolCallId"), **outcome)


READER = KimiReader
