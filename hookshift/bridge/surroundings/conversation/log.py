"""A session's conversation as the bridge keeps it: each message is read from the agent once, and appended here."""

from __future__ import annotations

import time

from ....canonical.message import PROMPT, REPLY, RESULT, Message
from ...clock import iso_now
from . import growing_file
from .writer import new_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...wire.base import Json
    from .call_ids import CallIds
    from .reader import Reader

_MOST_FOLLOW_UPS = _MOST_ANSWERED = 16
_MOST_OPEN_CALLS = 128  # an interrupted call may never get its result


class Log:
    """`kept` is what the session's calls hand on to each other. Its size does not grow with the conversation."""

    def __init__(self, path: str, kept: Json, call_ids: CallIds) -> None:
        self.path = path
        self.kept = kept
        self.call_ids = call_ids
        if "size" not in kept or not growing_file.holds(path, kept["size"]):
            self._start_over()

    def _start_over(self) -> None:
        self.kept.setdefault("place", {}).clear()
        self.kept.update(edition=new_uuid(), size=0, turn_start=0, open_calls={}, answered=[])
        self.kept.update(prompt="", reply="", has_replied=False, is_reply_due=True)

    def catch_up(self, reader: Reader, deadline: float) -> bool:
        """False when the time ran out. The next call goes on from there."""
        if reader.is_rewritten():
            self._start_over()
        self.kept["model"] = reader.model() or self.kept.get("model", "")
        records = reader.new_messages()
        try:
            self.add(_until(deadline, records))
        finally:
            records.close()
        self.kept["model"] = reader.model() or self.kept["model"]
        return time.monotonic() < deadline

    def add(self, messages: Iterable[Message]) -> None:
        taken = (vars(message) for message in messages if self._take(message))
        self.kept["size"] = growing_file.extend(self.path, self.kept["size"], taken)

    def note_stop(self, follow_up: str) -> None:
        """The next stop is about another reply. Most agents record a hook's follow-up as if the user had typed it."""
        self.kept["is_reply_due"] = True
        self.call_ids.made_up.clear()  # what is not in the record by now was a subagent's
        if follow_up:
            self.kept["follow_ups"] = [*self.kept.get("follow_ups", ()), follow_up.strip()][-_MOST_FOLLOW_UPS:]
            self.kept["has_replied"] = False

    def has_call(self, call_id: str) -> bool:
        """Only for a recent one."""
        return call_id in (*self.kept["answered"], *(call["id"] for call in self.kept["open_calls"].values()))

    def ends_with(self, reply: str) -> bool:
        """Of a reply that was told in parts, the log's last message is the last part."""
        return bool(self.kept["has_replied"]) and reply.strip().endswith(self.kept["reply"].strip())

    def messages_from(self, start: int) -> Iterator[tuple[Message, int]]:
        """Each with the position that follows it."""
        for fields, end in growing_file.lines_between(self.path, start, self.kept["size"]):
            yield Message(**fields), end

    def text_of_the_turn(self) -> str:
        """All that the model has said since the user's last prompt."""
        texts: list[str] = []
        for message, end in self.messages_from(self.kept["turn_start"]):
            if message.role == PROMPT and not message.from_hook:
                texts, self.kept["turn_start"] = [], end
            elif message.role == REPLY and message.text:
                texts.append(message.text)
        return "\n".join(texts)

    def _take(self, message: Message) -> bool:
        """Completes a message from what came before it, and notes what it tells. False for one that tells nothing."""
        kept = self.kept
        if message.role == REPLY:  # also an empty one ends a turn
            kept["is_reply_due"] = bool(message.calls)
        if message.role == RESULT:
            if message.call_id not in kept["open_calls"]:
                return False
            message.calls = [kept["open_calls"].pop(message.call_id)]
            kept["answered"] = [*kept["answered"], message.calls[0]["id"]][-_MOST_ANSWERED:]
        elif not message.text.strip() and not message.calls:
            return False
        elif message.role == REPLY:
            message.reply_id = message.reply_id or new_uuid()
            message.model = kept["model"] = message.model or kept.get("model", "")
            made = {call["id"]: self.call_ids.as_known_to_hooks(call) for call in message.calls}
            message.calls = list(made.values())
            kept["open_calls"] = dict([*kept["open_calls"].items(), *made.items()][-_MOST_OPEN_CALLS:])
            kept["reply"] = message.text or kept["reply"]
        elif not self._take_prompt(message):
            return False
        message.time = message.time or iso_now()
        kept["has_replied"] = message.role == REPLY and not message.calls
        kept["is_reply_due"] = not kept["has_replied"]
        return True

    def _take_prompt(self, message: Message) -> bool:
        follow_ups = self.kept.get("follow_ups", [])
        if message.text.strip() in follow_ups:
            follow_ups.remove(message.text.strip())
            message.from_hook = True
        elif message.only_from_hook:
            return False
        self.kept["reply"] = ""
        if not message.from_hook:
            self.kept["prompt"] = message.text
        return True


def _until(deadline: float, records: Iterable[Iterable[Message]]) -> Iterator[Message]:
    for messages in records:
        yield from messages
        if time.monotonic() >= deadline:
            return
