"""Makes a value fit to be written down: without secrets, and with short strings."""

from __future__ import annotations

import os

from ..text.redaction import REDACTED, names_a_secret, redacted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHORTEST_SECRET = 8


class TooLarge(ValueError):
    pass


class Scrubber:
    """`originals` gets the hash and size of each string that was changed. All strings together may fill `room`."""

    def __init__(self, longest: int, room: float) -> None:
        self.longest = longest
        self.room = room
        self.originals: dict[str, dict[str, Any]] = {}
        self._known = [
            value for name, value in os.environ.items() if len(value) >= _SHORTEST_SECRET and names_a_secret(name)
        ]

    def clean(self, value: Any, at: str = "", is_secret: bool = False) -> Any:
        self.room -= 1
        if self.room < 0:
            raise TooLarge
        if isinstance(value, dict):
            named = ((self._text(str(key)), each) for key, each in value.items())
            return {key: self.clean(each, f"{at}/{key}", is_secret or names_a_secret(key)) for key, each in named}
        if isinstance(value, (list, tuple)):
            return [self.clean(each, f"{at}/{index}", is_secret) for index, each in enumerate(value)]
        if not isinstance(value, str):
            return None if isinstance(value, float) and value - value != 0 else value  # JSON has no NaN or infinity
        text = REDACTED if is_secret and value else self._text(value)
        if text != value:
            from hashlib import sha256

            data = value.encode(errors="replace")
            self.originals[at] = {"sha256": sha256(data).hexdigest(), "bytes": len(data)}
        return text

    def _text(self, text: str) -> str:
        text = redacted(text, self.longest, self._known)
        self.room -= len(text)
        return text
