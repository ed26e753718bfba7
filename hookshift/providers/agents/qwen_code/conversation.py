"""Qwen Code's transcript: lines that are chained as in Claude Code, with messages made of Gemini's parts."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import FileReader, text_in, usage_of_total
from ....bridge.surroundings.conversation.writer import Writer, counts
from ....bridge.text.values import dig, listed, mapping, string, text_of
from ....canonical.event import TOOL_FAILURE
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .wire import WIRES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_USAGE_KEYS = ("promptTokenCount", "candidatesTokenCount", "cachedContentTokenCount")


class QwenReader(FileReader):
    def messages_in(self, record: Json) -> Iterator[Message]:
        parts, time = listed(record, "message", "parts"), string(record, "timestamp")
        if record.get("type") == "user":
            yield Message(PROMPT, text=string(record, "systemPayload", "displayText") or text_in(parts), time=time)
        elif record.get("type") == "assistant":
            made = [mapping(part, "functionCall") for part in parts]
            calls = [call(string(each, "id"), string(each, "name"), each.get("args")) for each in made if each]
            usage = usage_of_total(*(dig(record, "usageMetadata", key) for key in _USAGE_KEYS))
            model = string(record, "model")
            yield Message(REPLY, text=text_in(parts), time=time, calls=calls, model=model, usage=usage)
        elif record.get("type") == "tool_result":
            yield _result(mapping(parts, 0, "functionResponse"), mapping(record, "toolCallResult"), time)


def _result(answer: Json, more: Json, time: str) -> Message:
    given, shown = mapping(answer, "response"), mapping(more, "resultDisplay")
    outcome: Json = {"text": text_of(given.get("output", given.get("error"))), "failed": "error" in given}
    if shown.get("type") == "shell_result" and isinstance(shown.get("exitCode"), int):
        outcome.update(text=string(shown, "output"), exit_code=shown["exitCode"])
    return Message(RESULT, time=time, call_id=string(answer, "id"), **outcome)


class QwenWriter(Writer):
    lacks = "thought systemPayload ui_telemetry chat_compression gitBranch resultDisplay"
    usage_words = "usageMetadata"

    def prompt(self, message: Message) -> list[Json]:
        if message.from_hook:  # Qwen Code leaves these out
            return []
        return [self._line("user", message, "user", [{"text": message.text}])]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        parts: list[Json] = [{"text": message.text}] if message.text else []
        parts += [
            {"functionCall": {"id": each.call_id, "name": each.tool_name, "args": each.tool_input}} for each in calls
        ]
        line = {**self._line("assistant", message, "model", parts), "model": message.model}
        if self.is_new_reply(message):
            used = counts(message)
            line["usageMetadata"] = {
                "promptTokenCount": used["all_input"],
                "candidatesTokenCount": used["output_tokens"],
                "thoughtsTokenCount": 0,
                "totalTokenCount": used["total"],
                "cachedContentTokenCount": used["cache_read_tokens"],
            }
        return [line]

    def result(self, message: Message, call: Event) -> list[Json]:
        failed = call.name == TOOL_FAILURE
        text = call.result if failed and not call.exit_code else text_of(WIRES[""].response(call))
        answer = {"id": call.call_id, "name": call.tool_name, "response": {"error" if failed else "output": text}}
        more = {"callId": call.call_id, "status": "error" if failed else "success", "resultDisplay": call.result}
        return [{**self._line("tool_result", message, "user", [{"functionResponse": answer}]), "toolCallResult": more}]

    def _line(self, of: str, message: Message, role: str, parts: list[Json]) -> Json:
        before, own = self.link()
        line = {"uuid": own, "parentUuid": before, "sessionId": self.event.session, "timestamp": message.time}
        return {**line, "type": of, "cwd": self.event.root, "message": {"role": role, "parts": parts}}


READER, WRITER = QwenReader, QwenWriter
