"""Parses JSON with comments and trailing commas, keeping where each value lies in the text."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ..canonical.errors import HookshiftError
from . import conflicts
from .size import MAX_DEPTH, MAX_VALUES, too_deep, too_many_values

BOM, COMMENT, TRAILING_COMMA = "a byte-order mark", "a comment", "a trailing comma"

Path = tuple[str | int, ...]

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|-?\d[\d.eE+-]*|true|false|null')


@dataclass(slots=True)
class Node:
    value: Any
    start: int
    end: int
    members: dict[str | int, Node] = field(default_factory=dict)  # of a repeated key, the last
    in_order: list[Node] = field(default_factory=list)
    lead: int = 0  # where it starts, its key included
    comma: int | None = None  # where the comma after it is


class Document:
    def __init__(self, text: str, file: str = "") -> None:
        self.text = text
        self.file = file
        self.liberties: dict[str, int] = {BOM: 0} if text.startswith("\ufeff") else {}  # beyond strict JSON, and where
        self._at = len(self.liberties)
        self._values = 0
        self._skip()
        self.blank = self._at == len(text)
        self.root = Node({}, self._at, self._at) if self.blank else self._value(0)
        self._skip()
        if self._at < len(text):
            self._fail("the end of the file")

    def find(self, path: Path) -> Node | None:
        node: Node | None = self.root
        for step in path:
            node = node.members.get(step) if node else None
        return node

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def _skip(self) -> None:
        gap = _GAP.match(self.text, self._at)
        assert gap
        if "/" in gap[0]:
            self.liberties.setdefault(COMMENT, self._at + gap[0].index("/"))
        self._at = gap.end()

    def _take(self, char: str) -> bool:
        self._skip()
        found = self.text.startswith(char, self._at)
        self._at += found
        return found

    def _fail(self, expected: str) -> NoReturn:
        conflicts.refuse(self.text, self.file)
        found = self.text[self._at : self._at + 20].partition("\n")[0].strip()
        saw = repr(found) if found else "the end of the file"
        raise HookshiftError(f"not valid JSON: expected {expected}, found {saw}", self.file, self.line(self._at))

    def _value(self, depth: int) -> Node:
        self._skip()
        start = self._at
        if depth > MAX_DEPTH:
            raise too_deep(self.file, self.line(start))
        if self._take("{"):
            return self._container(Node({}, start, start), "}", depth)
        if self._take("["):
            return self._container(Node([], start, start), "]", depth)
        token = _SCALAR.match(self.text, start)
        if not token:
            self._fail("a value")
        try:
            value = json.loads(token[0])
        except ValueError as error:
            cause = getattr(error, "msg", "a number out of range").removesuffix(" at")
            raise HookshiftError(f"not valid JSON: {cause}", self.file, self.line(start)) from None
        self._at = token.end()
        return Node(value, start, self._at)

    def _container(self, node: Node, closer: str, depth: int) -> Node:
        while not self._take(closer):
            if node.in_order and node.in_order[-1].comma is None:
                self._fail(f"',' or '{closer}'")
            lead = self._at
            key: str | int = len(node.in_order)
            if closer == "}":
                if not self.text.startswith('"', lead):
                    self._fail("a key in double quotes")
                key = self._value(depth).value
                if not self._take(":"):
                    self._fail("':'")
            self._values += 1
            if self._values > MAX_VALUES:
                raise too_many_values(self.file)
            member = self._value(depth + 1)
            member.lead = lead
            member.comma = self._at - 1 if self._take(",") else None
            node.members[key] = member
            node.in_order.append(member)
        if node.in_order and node.in_order[-1].comma is not None:
            self.liberties.setdefault(TRAILING_COMMA, node.in_order[-1].comma)
        values = {key: member.value for key, member in node.members.items()}
        node.value = values if closer == "}" else list(values.values())
        node.end = self._at
        return node
