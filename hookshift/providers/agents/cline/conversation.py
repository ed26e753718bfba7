"""The messages file of the Cline CLI. It is one JSON object, written anew each time, in which the list only grows."""

from __future__ import annotations

import os

from ....bridge.surroundings.conversation.reader import FileReader, text_in, time_of, usage_of_total
from ....bridge.text.values import dig, json_object, listed, number_after, parsed, string
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .tools import item_text, prompt_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ....bridge.wire.base import Json

PLANNING = '<user_input mode="plan"'
_USAGE_KEYS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
# The file is indented, and a string in JSON holds no line break, so these lines can be nothing else.
_OPENS, _CLOSES = b"    {", b"    }"


class ClineReader(FileReader):
    only_on = "CLI"
    tells_plan_mode = True

    def path(self) -> str:
        home = os.environ.get("CLINE_DIR") or os.path.expanduser("~/.cline")
        data = os.environ.get("CLINE_DATA_DIR") or os.path.join(home, "data")
        sessions = os.environ.get("CLINE_SESSION_DATA_DIR") or os.path.join(data, "sessions")
        session = os.path.basename(self.event.session)
        return os.path.join(sessions, session, f"{session}.messages.json")

    def is_present(self) -> bool:
        return os.path.isdir(os.path.dirname(self.path()))

    def is_planning(self) -> bool:
        return bool(self.place.get("is_planning"))

    def records(self, file: Any) -> Iterator[tuple[Json, int]]:
        """A record ends at its brace: what follows that changes when the list grows."""
        lines: list[bytes] = []
        skipped = 0
        for line in file:
            if lines and line.startswith(_CLOSES):
                text = b"".join([*lines, _CLOSES])
                yield json_object(text.decode(errors="replace")) or {}, skipped + len(text)
                lines, skipped = [], len(line) - len(_CLOSES)
            elif lines or line.rstrip() == _OPENS:
                lines.append(line)
            else:
                skipped += len(line)

    def messages_in(self, record: Json) -> Iterator[Message]:
        blocks, time = listed(record, "content"), time_of(record.get("ts"))
        text = text_in(record.get("content"))
        if record.get("role") == "assistant":
            uses = [block for block in blocks if dig(block, "type") == "tool_use"]
            calls = [call(string(use, "id"), string(use, "name"), use.get("input")) for use in uses]
            usage = usage_of_total(*(dig(record, "metrics", key) for key in _USAGE_KEYS))
            model = string(record, "modelInfo", "id")
            yield Message(REPLY, text=text, time=time, calls=calls, model=model, usage=usage)
        elif record.get("role") == "user" and dig(record, "metadata", "displayRole") != "system":
            yield from (_result(block, time) for block in blocks if dig(block, "type") == "tool_result")
            if text.startswith("<user_input "):
                self.place["is_planning"] = text.startswith(PLANNING)
            yield Message(PROMPT, text=prompt_in(text), time=time)


def _result(block: Json, time: str) -> Message:
    output = parsed(block.get("content"))
    items = [_outcome(item, bool(block.get("is_error"))) for item in (output if isinstance(output, list) else [output])]
    whole = {"text": "\n".join(item["text"] for item in items), "failed": all(item["failed"] for item in items)}
    return Message(RESULT, time=time, call_id=string(block, "tool_use_id"), items=items, **whole)


def _outcome(item: Any, failed: bool) -> Json:
    exit_code = number_after("exited with code ", string(item, "error"))
    return {"text": item_text(item), "failed": failed or dig(item, "success") is False, "exit_code": exit_code}


READER = ClineReader
