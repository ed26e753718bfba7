"""Droid's transcript: a line for each message, with Anthropic's content blocks and no counts of tokens."""

from __future__ import annotations

from ....bridge.surroundings.conversation.blocks import calls_in, reply_blocks
from ....bridge.surroundings.conversation.reader import FileReader, text_in
from ....bridge.surroundings.conversation.writer import Writer
from ....bridge.text.values import dig, listed, mapping, number_after, present, string, text_blocks
from ....canonical.event import TOOL_FAILURE
from ....canonical.message import PROMPT, REPLY, RESULT, Message
from .wire import WIRES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_FAILED, _EXITED = "Error: Command failed (exit code: ", "\n\n[Process exited with code "


class DroidReader(FileReader):
    has_usage = False

    def messages_in(self, record: Json) -> Iterator[Message]:
        message, time = mapping(record, "message"), string(record, "timestamp")
        blocks = listed(message, "content")
        if record.get("type") != "message" or message.get("visibility") in ("llm_only", "user_only"):
            return
        if message.get("role") == "assistant":
            yield Message(
                REPLY, text=text_in(blocks), time=time, calls=calls_in(blocks), model=string(message, "modelId")
            )
        else:
            yield from (_result(block, time) for block in blocks if dig(block, "type") == "tool_result")
            typed = [block for block in blocks if not string(block, "text").startswith("<system-reminder>")]
            yield Message(PROMPT, text=text_in(typed), time=time)


def _result(block: Json, time: str) -> Message:
    text, exit_code = text_in(block.get("content")), 0
    output, found, rest = text.rpartition(_EXITED)
    if found and rest.removesuffix("]").isdecimal():
        exit_code = number_after(_EXITED, text)
        text = output.partition("\n")[2] if output.startswith(_FAILED) else output
    outcome = {"text": text, "failed": bool(block.get("is_error")), "exit_code": exit_code}
    return Message(RESULT, time=time, call_id=string(block, "tool_use_id"), **outcome)


class DroidWriter(Writer):
    lacks = "thinking hookEventName todo_state compaction_state agent_turn_outcome title tokenUsage"

    def opening(self, time: str) -> list[Json]:
        return [{"type": "session_start", "id": self.event.session, "title": "", "version": 2, "cwd": self.event.root}]

    def prompt(self, message: Message) -> list[Json]:
        return [self._line(message, {"role": "user", "content": text_blocks(message.text)})]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        blocks = reply_blocks(message.text, calls)
        return [self._line(message, {"role": "assistant", "content": blocks, "modelId": message.model})]

    def result(self, message: Message, call: Event) -> list[Json]:
        failed = call.name == TOOL_FAILURE
        text = call.result if failed else WIRES[""].response(call)
        if call.exit_code:
            text = f"{_FAILED}{call.exit_code})\n{text}{_EXITED}{call.exit_code}]"
        block = {"type": "tool_result", "tool_use_id": call.call_id, "is_error": failed, "content": text}
        return [self._line(message, {"role": "user", "content": [block]})]

    def _line(self, message: Message, body: Json) -> Json:
        before, own = self.link()
        return present(type="message", id=own, parentId=before, timestamp=message.time, message=body)


READER, WRITER = DroidReader, DroidWriter
