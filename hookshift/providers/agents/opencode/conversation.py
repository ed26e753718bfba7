"""OpenCode names no transcript, so the generated plugin sends each message once it is complete."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import Reader, text_in, time_of, usage_of
from ....bridge.text.values import dig, listed, mapping, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.surroundings.conversation.reader import Records
    from ....bridge.wire.base import Json


class OpenCodeReader(Reader):
    tells_plan_mode = is_late_for_calls = True

    def is_planning(self) -> bool:
        return string(self.event.payload, "session", "agent") == "plan"

    def new_messages(self) -> Records:
        records = listed(self.event.payload, "conversation")
        if "hook" in self.event.payload:
            records = sorted(filter(None, map(_as_in_1, records)), key=_position)
        for record in records:
            # Calls that run at once send the same messages, and a resumed session sends all again.
            position = _position(record)
            if position > self.place.get("position", ["", ""]):
                self.place["position"] = position
                yield _messages_in(mapping(record, "info"), listed(record, "parts"))


def _position(record: Json) -> list[str]:
    return [time_of(dig(record, "info", "time", "created")), string(record, "info", "id")]


def _as_in_1(message: Json) -> Json:
    """A message of OpenCode 2. It is empty for one that is neither a prompt nor a reply."""
    if message.get("type") in ("user", "synthetic"):
        part = {"type": "text", "text": message.get("text"), "synthetic": message["type"] == "synthetic"}
        return {"info": {**message, "role": "user"}, "parts": [part]}
    if message.get("type") != "assistant":
        return {}
    parts = [_call_as_in_1(part) if dig(part, "type") == "tool" else part for part in listed(message, "content")]
    return {"info": {**message, "modelID": string(message, "model", "id")}, "parts": parts}


def _call_as_in_1(part: Json) -> Json:
    state = mapping(part, "state")
    ending = {"output": text_in(state.get("content")), "error": string(state, "error", "message")}
    state = {**state, **ending, "time": {"end": dig(part, "time", "completed")}}
    return {"type": "tool", "callID": part.get("id"), "tool": part.get("name"), "state": state}


def _messages_in(info: Json, parts: list[Json]) -> Iterator[Message]:
    time = time_of(dig(info, "time", "created"))
    if info.get("role") == "user":
        typed = text_in([part for part in parts if not dig(part, "synthetic")])
        yield Message(PROMPT, text=typed or text_in(parts), time=time, only_from_hook=not typed)
        return
    if info.get("summary"):  # of a compaction
        return
    made = [part for part in parts if dig(part, "type") == "tool"]
    calls = [call(string(part, "callID"), string(part, "tool"), dig(part, "state", "input")) for part in made]
    tokens, cache = mapping(info, "tokens"), mapping(info, "tokens", "cache")
    usage = usage_of(tokens.get("input"), tokens.get("output"), cache.get("read"), cache.get("write"))
    yield Message(REPLY, text=text_in(parts), time=time, calls=calls, model=string(info, "modelID"), usage=usage)
    yield from (_result(string(part, "callID"), mapping(part, "state")) for part in made)


def _result(call_id: str, state: Json) -> Message:
    exit_code = dig(state, "metadata", "exit")
    return Message(
        RESULT,
        call_id=call_id,
        time=time_of(dig(state, "time", "end")),
        text=string(state, "output") or string(state, "error"),
        failed=state.get("status") != "completed",
        exit_code=exit_code if isinstance(exit_code, int) else 0,
    )


READER = OpenCodeReader
