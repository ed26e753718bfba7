"""The arguments that a model may add to a tool call, and how one tool spells them."""

from __future__ import annotations

from ...canonical.tool import FIRST_LINE, FOLDER, LINE_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...canonical.tool import ToolCall

    Json = dict[str, Any]


class Option:
    """`name` is the canonical option and `key` the tool's own.

    One of the tool's numbers is `unit` canonical ones. `words` are what it writes for false and for true.
    """

    def __init__(self, name: str, key: str, *, unit: int = 1, words: tuple[str, ...] = ()) -> None:
        self.name = name
        self.key = key
        self.unit = unit
        self.words = words

    def parse(self, given: Json) -> Json:
        value = given.get(self.key)
        if value is None:
            return {}
        if self.words:
            return {self.name: value == self.words[1]}
        if isinstance(value, float) and value.is_integer():  # a shell's arithmetic fails on 90.0
            value = int(value)
        return {self.name: value * self.unit if _is_number(value) else value}

    def write(self, options: Json) -> Json:
        value = options.get(self.name)
        if value is None:
            return {}
        if self.words:
            return {self.key: self.words[bool(value)]}
        if self.unit != 1 and _is_number(value):
            value = value / self.unit if value % self.unit else value // self.unit
        return {self.key: value}


class Lines:
    """A part of a file: its `first` line, with either a `count` or the `last` line. The tool counts from `start`."""

    def __init__(self, first: str, *, count: str = "", last: str = "", start: int = 1) -> None:
        self.first = first
        self.count = count
        self.last = last
        self.start = start

    def parse(self, given: Json) -> Json:
        first, count, last = (given.get(key) for key in (self.first, self.count, self.last))
        options = {FIRST_LINE: first - self.start + 1} if isinstance(first, int) else {}
        if isinstance(last, int) and last >= self.start:  # a negative one stands for the end of the file
            count = last - self.start + 2 - options.get(FIRST_LINE, 1)
        return {**options, LINE_COUNT: count} if isinstance(count, int) else options

    def write(self, options: Json) -> Json:
        first = options.get(FIRST_LINE, 1) + self.start - 1
        written = {self.first: first} if FIRST_LINE in options else {}
        if LINE_COUNT in options and self.count:
            written[self.count] = options[LINE_COUNT]
        elif LINE_COUNT in options:
            written[self.last] = first + options[LINE_COUNT] - 1
        return written


class LinePair(Lines):
    """The first and the last line as one list."""

    def __init__(self, key: str) -> None:
        super().__init__("first", last="last")
        self.key = key

    def parse(self, given: Json) -> Json:
        pair = given.get(self.key)
        return super().parse(dict(zip(("first", "last"), pair))) if isinstance(pair, list) else {}

    def write(self, options: Json) -> Json:
        lines = super().write(options)
        return {self.key: [lines.get("first", 1), lines.get("last", -1)]} if lines else {}


def changed_options(before: ToolCall, after: ToolCall, root: str) -> Json:
    """With None for one that a hook has taken away."""
    names = (
        name for name in {**before.options, **after.options} if before.options.get(name) != after.options.get(name)
    )
    changed = {name: after.options.get(name) for name in names}
    folder = changed.get(FOLDER)
    if isinstance(folder, str):
        from ..text.paths import absolute

        changed[FOLDER] = absolute(folder, root)
    return changed


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)
