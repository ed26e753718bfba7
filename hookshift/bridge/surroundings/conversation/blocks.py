"""A reply as the content blocks of Anthropic's API, in which several agents keep their transcripts."""

from __future__ import annotations

from ....canonical.message import call
from ...text.values import dig, string, text_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....canonical.event import Event
    from ...wire.base import Json


def calls_in(blocks: list[Any]) -> list[Json]:
    uses = [block for block in blocks if dig(block, "type") == "tool_use"]
    return [call(string(use, "id"), string(use, "name"), use.get("input")) for use in uses]


def reply_blocks(text: str, calls: list[Event]) -> list[Json]:
    uses = [
        {"type": "tool_use", "id": each.call_id, "name": each.tool_name, "input": each.tool_input} for each in calls
    ]
    return [*text_blocks(text), *uses] if text else uses
