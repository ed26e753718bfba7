"""OpenHands keeps a session in a folder: a numbered file for each event, and the counts of tokens in its state."""

from __future__ import annotations

import os

from ....bridge.surroundings.conversation.reader import Reader, text_in, time_of, usage_of_total
from ....bridge.text.values import dig, listed, mapping, number_after, parsed, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .state import read_object, state_folder
from .wire import outcome_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.surroundings.conversation.reader import Records
    from ....bridge.wire.base import Json

_USAGE_KEYS = ("prompt_tokens", "completion_tokens", "cache_read_tokens", "cache_write_tokens")
_FEEDBACK = "[Stop hook feedback] "


class OpenHandsReader(Reader):
    always_has_model = has_usage_late = is_late_for_calls = True

    def path(self, *names: str) -> str:
        sessions = os.environ.get("OPENHANDS_CONVERSATIONS_DIR") or os.path.join(state_folder(), "conversations")
        return os.path.join(sessions, self.event.session.replace("-", ""), *names)

    def is_present(self) -> bool:
        return os.path.isdir(self.path())

    def model(self) -> str:
        return string(read_object(self.path("base_state.json")), "agent", "llm", "model")

    def new_messages(self) -> Records:
        counts = listed(read_object(self.path("base_state.json")), "stats", "usage_to_metrics", "agent", "token_usages")
        usages = {string(each, "response_id"): each for each in counts}
        for number, path in self._new_files():
            self.place["next"] = number + 1
            time = time_of(os.path.getmtime(path) * 1000)  # its own timestamps name no zone
            yield _messages_in(read_object(path), usages, time)

    def _new_files(self) -> list[tuple[int, str]]:
        names = os.listdir(self.path("events")) if os.path.isdir(self.path("events")) else []
        numbered = sorted((number_after("event-", name), name) for name in names if name.endswith(".json"))
        return [(number, self.path("events", name)) for number, name in numbered if number >= self.place.get("next", 0)]


def _messages_in(record: Json, usages: Json, time: str) -> Iterator[Message]:
    kind, call_id = record.get("kind"), string(record, "tool_call_id")
    text = text_in(dig(record, "llm_message", "content") or record.get("thought"))
    if record.get("source") == "agent" and kind in ("MessageEvent", "ActionEvent"):
        given = record.get("action") or parsed(dig(record, "tool_call", "arguments"))
        calls = [call(call_id, string(record, "tool_name"), given)] if kind == "ActionEvent" else []
        if string(given, "kind") == "FinishAction":  # the model's other way to give its last reply
            text, calls = string(given, "message"), []
        reply_id = string(record, "llm_response_id")
        usage = usage_of_total(*(dig(usages, reply_id, key) for key in _USAGE_KEYS))
        yield Message(REPLY, text=text, time=time, calls=calls, reply_id=reply_id, usage=usage)
    elif kind == "MessageEvent" and text.startswith(_FEEDBACK):
        yield Message(PROMPT, text=text.removeprefix(_FEEDBACK), time=time, from_hook=True)
    elif kind == "MessageEvent" and record.get("source") == "user":
        yield Message(PROMPT, text=text, time=time)
    elif kind == "ObservationEvent":
        text, failed, exit_code = outcome_of(mapping(record, "observation"))
        yield Message(RESULT, text=text, time=time, call_id=call_id, failed=failed, exit_code=exit_code)
    elif kind in ("UserRejectObservation", "AgentErrorEvent"):
        text = string(record, "rejection_reason") or string(record, "error")
        yield Message(RESULT, text=text, time=time, call_id=call_id, failed=True)


READER = OpenHandsReader
