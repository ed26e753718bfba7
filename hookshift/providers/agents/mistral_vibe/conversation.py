"""Vibe's journal: numbered files of JSON lines, about one for each turn, of which it keeps the newest two."""

from __future__ import annotations

import os

from ....bridge.surroundings.conversation.reader import FileReader, text_in, time_of, usage_of_total
from ....bridge.text.fastjson import dumps
from ....bridge.text.values import dig, json_object, listed, mapping, parsed, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.surroundings.conversation.reader import Records
    from ....bridge.wire.base import Json

_USAGE_KEYS = ("input_tokens", "output_tokens", "cached_input_tokens")


class VibeReader(FileReader):
    always_has_model = is_short_lived = True

    def path(self) -> str:
        return str(self.place.get("path", ""))

    def is_present(self) -> bool:
        return os.path.isdir(os.path.join(self.event.transcript or os.devnull, "journal"))

    def is_rewritten(self) -> bool:
        return False

    def new_messages(self) -> Records:
        folder = os.path.join(self.event.transcript, "journal")
        for path in sorted(os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".jsonl")):
            if path > self.path():
                self.place.update(path=path, offset=0)
            if path == self.path():
                yield from super().new_messages()

    def model(self) -> str:
        path = os.path.join(self.event.transcript, "meta.json")
        if not os.path.isfile(path):
            return ""
        with open(path, encoding="utf-8", errors="replace") as file:
            return string(json_object(file.read()), "config", "model_name")

    def messages_in(self, record: Json) -> Iterator[Message]:
        told = mapping(record, "payload")
        if record.get("type") == "core_input":
            time = time_of(dig(told, "input", "determinism", "time_unix_ms"))
            yield from self._input(mapping(told, "input", "command"), time)
        elif record.get("type") == "action_intent":
            yield from self._request(mapping(told, "request"))

    def _input(self, command: Json, time: str) -> Iterator[Message]:
        result = mapping(command, "result")
        if command.get("type") == "user_message":
            yield Message(PROMPT, text=text_in(command.get("content")), time=time)
        elif dig(result, "output", "type") == "retry":
            yield Message(PROMPT, text=text_in(dig(result, "output", "feedback")), time=time, from_hook=True)
        elif command.get("type") == "tool_succeeded":
            yield Message(RESULT, time=time, call_id=string(command, "call_id"), **_outcome(result))
        elif command.get("type") == "completion_succeeded" and not self.place.get("is_aside"):
            parts = listed(result, "parts")
            calls = [self._call(part) for part in parts if dig(part, "type") == "tool_call"]
            usage = usage_of_total(*(dig(result, "usage", key) for key in _USAGE_KEYS))
            yield Message(REPLY, text=text_in(parts), time=time, calls=calls, usage=usage)

    def _request(self, request: Json) -> Iterator[Message]:
        if request.get("type") == "llm_call":
            self.place["is_aside"] = request.get("purpose") != "agent"
            # Only the next request tells of a call that failed or was refused.
            for sent in listed(request, "model_input", "messages", "messages"):
                outcome = {"text": text_in(dig(sent, "content")), "failed": dig(sent, "outcome") != "success"}
                yield Message(RESULT, call_id=string(sent, "tool_call_id"), **outcome)
        elif request.get("type") == "provided_tool_call" and string(request, "call_id").startswith("typescript:"):
            made = mapping(request, "call")  # by a script of the model's, which is how it reaches an MCP tool
            name = f"{string(made, 'group_name')}.{string(made, 'tool_name')}"
            yield Message(REPLY, calls=[call(request["call_id"], name, made.get("arguments"))])

    def _call(self, part: Json) -> Json:
        """Under the name that Vibe has for the tool in a hook's payload."""
        name = string(part, "name")
        name = next((tool.name for tool in self.wire.tools if name in tool.aliases), name)
        return call(string(part, "id"), name, parsed(part.get("arguments_json")))


def _outcome(result: Json) -> Json:
    given = mapping(result, "structured_content")
    if isinstance(given.get("returncode"), int):
        return {"text": string(given, "stdout") + string(given, "stderr"), "exit_code": given["returncode"]}
    return {"text": text_in(result.get("content")) or string(given, "content") or dumps(given)}


READER = VibeReader
