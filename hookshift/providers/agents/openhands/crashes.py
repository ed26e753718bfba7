"""What in a hook file crashes OpenHands as it starts."""

from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import dig
from ...families.settings.reader import EventMapReader


def note_crashes(reader: EventMapReader, events: dict[str, Any], at: tuple[str, ...]) -> None:
    seen = set()
    for key, groups in events.items():
        native, place = reader.provider.event_aliases.get(key, key), reader.place((*at, key))
        if not reader.knows(key):
            reader.refuse_file(place, f"the unknown event {key}, and crashes")
        elif native in seen:
            reader.refuse_file(place, f"two spellings of {native}, and crashes", "Join the two lists")
        elif not isinstance(groups, list) or not all(map(_is_valid_group, groups)):
            reader.refuse_file(place, f"a malformed entry under {key}, and crashes", "Correct it")
        seen.add(native)


def _is_valid_group(group: Any) -> bool:
    """It ignores keys that it does not know, so a handler outside a group passes, and never runs."""
    if not (isinstance(group, dict) and isinstance(group.get("matcher", ""), str)):
        return False
    handlers = group.get("hooks", [])
    return isinstance(handlers, list) and all(map(_is_valid_handler, handlers))


def _is_valid_handler(handler: Any) -> bool:
    if not isinstance(dig(handler, "command"), str) or handler.get("type", "command") not in ("command", "prompt"):
        return False
    return bool(re.fullmatch(r"\d+(\.0+)?", str(handler.get("timeout", 60))))
