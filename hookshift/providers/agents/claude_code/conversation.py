"""Claude Code's transcript: a line for each prompt, for each block of a reply and for each result."""

from __future__ import annotations

from ....bridge.surroundings.conversation.blocks import calls_in, reply_blocks
from ....bridge.surroundings.conversation.reader import FileReader, text_in, usage_of
from ....bridge.surroundings.conversation.writer import Writer, counts
from ....bridge.text.values import dig, listed, mapping, number_after, string, text_blocks
from ....canonical import tool as kind
from ....canonical.event import TOOL_FAILURE
from ....canonical.message import PROMPT, REPLY, RESULT, Message
from .results import response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_FEEDBACK = "Stop hook feedback:\n"
_EXIT_CODE = "Exit code "
_USAGE_KEYS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class ClaudeReader(FileReader):
    def messages_in(self, record: Json) -> Iterator[Message]:
        if record.get("isSidechain") or record.get("isCompactSummary") or record.get("isApiErrorMessage"):
            return
        message, time = mapping(record, "message"), string(record, "timestamp")
        text, blocks = text_in(message.get("content")), listed(message, "content")
        if record.get("type") == "assistant":
            usage = usage_of(*(dig(message, "usage", key) for key in _USAGE_KEYS))
            told = {"reply_id": string(message, "id"), "model": string(message, "model"), "usage": usage}
            yield Message(REPLY, text=text, time=time, calls=calls_in(blocks), **told)
        elif record.get("type") == "user":
            yield from (_result(block, time) for block in blocks if dig(block, "type") == "tool_result")
            if not record.get("isMeta"):
                yield Message(PROMPT, text=text, time=time)
            elif text.startswith(_FEEDBACK):
                yield Message(PROMPT, text=text.removeprefix(_FEEDBACK), time=time, from_hook=True)


def _result(block: Json, time: str) -> Message:
    text, failed = text_in(block.get("content")), bool(block.get("is_error"))
    first_line, _, output = text.partition("\n")
    exit_code = number_after(_EXIT_CODE, first_line) if failed and text.startswith(_EXIT_CODE) else 0
    outcome = {"text": output if exit_code else text, "failed": failed, "exit_code": exit_code}
    return Message(RESULT, time=time, call_id=string(block, "tool_use_id"), **outcome)


class ClaudeWriter(Writer):
    lacks = (
        "thinking isCompactSummary compact_boundary attachment gitBranch requestId promptId permissionMode "
        "toolUseResult turn_duration stop_hook_summary leafUuid customTitle costUSD subagents"
    )
    usage_words = "usage input_tokens output_tokens"

    def prompt(self, message: Message) -> list[Json]:
        if message.from_hook:
            return [self._line("user", message, {"role": "user", "content": _FEEDBACK + message.text}, isMeta=True)]
        return [self._line("user", message, {"role": "user", "content": message.text})]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        blocks = reply_blocks(message.text, calls)
        used = counts(message)
        usage = {
            "input_tokens": used["input_tokens"],
            "cache_creation_input_tokens": used["cache_write_tokens"],
            "cache_read_input_tokens": used["cache_read_tokens"],
            "output_tokens": used["output_tokens"],
        }
        head = {"id": message.reply_id, "type": "message", "role": "assistant", "model": message.model}
        tail = {"stop_reason": "tool_use" if calls else "end_turn", "usage": usage}
        return [self._line("assistant", message, {**head, "content": [block], **tail}) for block in blocks]

    def result(self, message: Message, call: Event) -> list[Json]:
        failed, made = call.name == TOOL_FAILURE, call.calls[0]
        text = call.result.removesuffix("\n") if made.kind == kind.SHELL else call.result
        if call.exit_code:
            text = f"{_EXIT_CODE}{call.exit_code}\n{text}".removesuffix("\n")
        content = text_blocks(text) if made.kind in (kind.MCP, kind.AGENT) and not failed else text
        block = {"tool_use_id": call.call_id, "type": "tool_result", "content": content, "is_error": failed}
        outcome = f"Error: {text}" if failed else response(call)
        return [self._line("user", message, {"role": "user", "content": [block]}, toolUseResult=outcome)]

    def _line(self, of: str, message: Message, body: Json, **more: object) -> Json:
        before, own = self.link()
        line = {"parentUuid": before, "isSidechain": False, "type": of, "message": body, "uuid": own}
        session = {"userType": "external", "cwd": self.event.root, "sessionId": self.event.session}
        return {**line, "timestamp": message.time, **more, **session}


READER, WRITER = ClaudeReader, ClaudeWriter
