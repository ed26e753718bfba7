"""CodeBuddy Code's transcript: one line for each text, call and result, as the Responses API has its items."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import FileReader, text_in, time_of, usage_of_total
from ....bridge.text.values import dig, mapping, parsed, string, text_of
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .wire import WRAPPER, command_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json

_ADDED_CONTEXT = '\n<system-reminder data-role="tool-hint">'


class CodeBuddyReader(FileReader):
    def messages_in(self, record: Json) -> Iterator[Message]:
        time, details = time_of(record.get("timestamp")), mapping(record, "providerData")
        if record.get("role") == "user":
            is_typed = not details.get("isMeta")
            yield Message(PROMPT, text=text_in(record.get("content")), time=time, only_from_hook=not is_typed)
        elif record.get("role") == "assistant" or record.get("type") == "function_call":
            yield from self._reply(record, details, time)
        elif record.get("type") == "function_call_result":
            yield _result(record, mapping(details, "toolResult"), time)

    def _reply(self, record: Json, details: Json, time: str) -> Iterator[Message]:
        text, used = text_in(record.get("content")), mapping(details, "usage")
        calls = [_call(record)] if record.get("type") == "function_call" else []
        if not used and not calls:  # the text ahead of a call, whose own line has the usage of both
            self.place["text"] = "\n".join(filter(None, (self.place.get("text"), text)))
            return
        cached = dig(used, "inputTokensDetails", 0, "cached_tokens")
        yield Message(
            REPLY,
            text=self.place.pop("text", "") + text,
            time=time,
            calls=calls,
            reply_id=string(details, "messageId"),
            model=string(details, "model"),
            usage=usage_of_total(used.get("inputTokens"), used.get("outputTokens"), cached),
        )


def _call(record: Json) -> Json:
    name, given = string(record, "name"), parsed(record.get("arguments"))
    if name == WRAPPER:
        name, given = string(given, "toolName") or name, dig(given, "params")
    return call(string(record, "callId"), name, given)


def _result(record: Json, details: Json, time: str) -> Message:
    text = text_of(record.get("output")).partition(_ADDED_CONTEXT)[0].rstrip("\n")
    failed = bool(details.get("error") or dig(details, "rawResponse", "is_error"))
    result = Message(RESULT, text=text, time=time, call_id=string(record, "callId"), failed=failed)
    if isinstance(exit_code := dig(details, "rawResponse", "exitCode"), int):
        result.text, result.exit_code = command_output(text), exit_code
    return result


READER = CodeBuddyReader
