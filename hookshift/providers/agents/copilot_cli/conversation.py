"""Copilot CLI's `events.jsonl`, which holds the events of its subagents too."""

from __future__ import annotations

import os

from ....bridge.surroundings.conversation.reader import FileReader, usage_of_total
from ....bridge.surroundings.conversation.writer import Writer, counts, new_uuid
from ....bridge.text.values import dig, listed, mapping, parsed, string
from ....canonical import tool as kind
from ....canonical.event import TOOL_FAILURE
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_TRAILER = "\n<shellId: "
_USAGE_KEYS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")


class CopilotReader(FileReader):
    writes_in_batches = is_late_for_calls = True

    @classmethod
    def main_session(cls, event: Event) -> str:
        """A subagent has a session id of its own."""
        return string(event.payload, "parentAgentId") or event.session

    def path(self) -> str:
        """Only some events name it."""
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        session = os.path.basename(self.main_session(self.event))
        usual = os.path.join(home, "session-state", session, "events.jsonl")
        return super().path() or self.place.get("path") or usual

    def messages_in(self, record: Json) -> Iterator[Message]:
        of, told, time = record.get("type"), mapping(record, "data"), string(record, "timestamp")
        if record.get("agentId"):
            return
        if of in ("session.start", "assistant.message"):
            self.place["model"] = string(told, "model") or string(told, "selectedModel")
        if of == "user.message":
            yield Message(PROMPT, text=string(told, "content"), time=time)
        elif of == "session.usage_record":
            self.place["usage"] = usage_of_total(*(dig(told, "usage", key) for key in _USAGE_KEYS))
        elif of == "assistant.message":
            calls = [
                call(string(each, "toolCallId"), string(each, "name"), parsed(dig(each, "arguments")))
                for each in listed(told, "toolRequests")
            ]
            about = {"model": string(told, "model"), "usage": self.place.pop("usage", None)}
            yield Message(REPLY, text=string(told, "content"), time=time, calls=calls, **about)
        elif of == "tool.execution_complete":
            yield _result(told, time)

    def model(self) -> str:
        return str(self.place.get("model", ""))


def _result(told: Json, time: str) -> Message:
    text = string(told, "result", "content") or string(told, "error", "message")
    exit_code = dig(told, "shellExecution", "exitCode")
    outcome: Json = {"text": text, "failed": told.get("success") is False}
    if isinstance(exit_code, int):
        outcome.update(text=f"\n{text}".rsplit(_TRAILER, 1)[0][1:], exit_code=exit_code)
    return Message(RESULT, time=time, call_id=string(told, "toolCallId"), **outcome)


class CopilotWriter(Writer):
    lacks = "reasoningText transformedContent turn_start turn_end toolTelemetry subagent compaction_complete"
    usage_words = "usage_record inputTokens outputTokens"

    def opening(self, time: str) -> list[Json]:
        told = {"sessionId": self.event.session, "version": 1, "startTime": time, "context": {"cwd": self.event.root}}
        return [self._line("session.start", time, told)]

    def prompt(self, message: Message) -> list[Json]:
        return [self._line("user.message", message.time, {"content": message.text, "messageId": new_uuid()})]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        lines = []
        if self.is_new_reply(message) and message.usage:
            used = counts(message)
            values = (used[key] for key in ("all_input", "output_tokens", "cache_read_tokens", "cache_write_tokens"))
            usage = {"model": message.model, **dict(zip(_USAGE_KEYS, values))}
            lines.append(self._line("session.usage_record", message.time, {"usage": usage}))
        requests = [
            {"toolCallId": each.call_id, "name": each.tool_name, "arguments": each.tool_input, "type": "function"}
            for each in calls
        ]
        told = {"messageId": new_uuid(), "model": message.model, "content": message.text, "toolRequests": requests}
        lines.append(self._line("assistant.message", message.time, told))
        for each in calls:
            started = {"toolCallId": each.call_id, "toolName": each.tool_name, "arguments": each.tool_input}
            lines.append(self._line("tool.execution_start", message.time, started))
        return lines

    def result(self, message: Message, call: Event) -> list[Json]:
        told: Json = {"success": True, "result": {"content": call.result}}
        if call.name == TOOL_FAILURE and not call.exit_code:
            told = {"success": False, "error": {"message": call.result}}
        elif call.calls[0].kind == kind.SHELL:
            output = call.result.removesuffix("\n")
            content = f"{output}{_TRAILER}0 completed with exit code {call.exit_code}>"
            told.update(result={"content": content}, shellExecution={"exitCode": call.exit_code})
        return [self._line("tool.execution_complete", message.time, {"toolCallId": call.call_id, **told})]

    def _line(self, of: str, time: str, told: Json) -> Json:
        before, own = self.link()
        return {"type": of, "data": told, "id": own, "timestamp": time, "parentId": before}


READER, WRITER = CopilotReader, CopilotWriter
