"""Messages that are made of parts, as the canonical list of texts, and back."""

from __future__ import annotations

from ..text.fastjson import dumps
from ..text.values import dig, listed, put, string, text_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .base import Json

_TEXT_KEYS = {"text": "text", "tool-result": "output"}
_REMOVED = "(removed by a hook)"  # a tool call has to keep its result, and model APIs refuse an empty text


def _slots(messages: list[Any]) -> list[tuple[int, str, int, str]]:
    return [
        (at, "content", position, _TEXT_KEYS[string(part, "type")])
        for at, message in enumerate(messages)
        for position, part in enumerate(listed(message, "content"))
        if string(part, "type") in _TEXT_KEYS
    ]


def flattened(messages: list[Any]) -> tuple[dict[str, str], ...]:
    """One message per text and per tool result, so that a redacting hook sees both."""
    parts = ((string(messages, slot[0], "role"), dig(messages, *slot)) for slot in _slots(messages))
    return tuple(
        {"role": "model" if role == "assistant" else "user", "content": text if isinstance(text, str) else dumps(text)}
        for role, text in parts
    )


def structured(messages: Sequence[Any]) -> list[Json]:
    return [
        {
            "id": f"msg_{at}",
            "role": "assistant" if string(message, "role") in ("model", "assistant") else "user",
            "content": text_blocks(string(message, "content")),
            "createdAt": 0,
        }
        for at, message in enumerate(messages)
    ]


def rewritten(messages: list[Any], new: Sequence[Any]) -> list[Any]:
    """Puts each changed text where it came from, which keeps tool calls and images. New messages go last."""
    from difflib import SequenceMatcher

    slots, added = _slots(messages), []
    before, after = ([string(each, "content") for each in side] for side in (flattened(messages), new))
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if change != "equal":
            texts = [*after[new_start:new_end], *[""] * (end - start)]
            for slot, text in zip(slots[start:end], texts):
                messages = put(messages, slot, text or _REMOVED)
            added += list(new[new_start + end - start : new_end])
    return [*messages, *structured(added)]
