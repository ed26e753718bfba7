"""Edits JSON text in place. Every other byte stays, and each result is parsed again and compared with the intent."""

from __future__ import annotations

import copy
import json
import re
from typing import Any

from ..bridge.text.values import dig, put
from ..canonical.errors import HookshiftError
from .jsonc import Document, Node, Path

_Edit = tuple[int, int, str]
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)


def append(document: Document, path: Path, members: list[Any] | dict[str, Any]) -> Document:
    """Adds items to the list, or new keys to the object, at `path`."""
    node = _node(document, path)
    text = document.text
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = _indent_unit(document)
    tail = node.start + len(text[node.start : node.end - 1].rstrip(" \t\r\n"))
    last = node.in_order[-1] if node.in_order else None
    on_one_line = last is not None and "\n" not in text[node.start : node.end]
    outer = _indent_at(text, node.start)
    indent = _indent_at(text, last.lead) if last and "\n" in text[node.start : last.lead] else outer + unit

    def spelled(key: str | None, value: Any) -> str:
        body = json.dumps(value, ensure_ascii=False, indent=None if on_one_line else unit)
        member = body if key is None else f"{json.dumps(key, ensure_ascii=False)}: {body}"
        return " " + member if on_one_line else ("\n" + member).replace("\n", newline + indent)

    pairs = members.items() if isinstance(members, dict) else [(None, item) for item in members]
    added = ",".join(spelled(key, value) for key, value in pairs)
    edits = []
    if last and last.comma is None:
        edits.append((last.end, last.end, ","))
    elif last:
        added += ","
    elif "\n" not in text[tail : node.end]:
        added += newline + outer
    edits.append((tail, tail, added))
    intended = {**node.value, **members} if isinstance(members, dict) else [*node.value, *members]
    return _apply(document, edits, put(document.root.value, path, intended))


def remove(document: Document, paths: list[Path]) -> Document:
    """Takes out members, none of which lies inside another. It undoes `append` on a container that was not empty."""
    by_parent: dict[Path, set[Any]] = {}
    for path in paths:
        by_parent.setdefault(path[:-1], set()).add(path[-1])
    intended = copy.deepcopy(document.root.value)
    containers = {parent: dig(intended, *parent) for parent in by_parent}
    edits: list[_Edit] = []
    for parent, keys in by_parent.items():
        node = _node(document, parent)
        going = {id(node.members[key]) for key in keys}
        staying = [member for member in node.in_order if id(member) not in going]
        edits += _cuts(document.text, node, going)
        for key in sorted(keys, reverse=True):
            del containers[parent][key]
        if staying and staying[-1].comma is not None and node.in_order[-1].comma is None:
            edits.append((staying[-1].comma, staying[-1].comma + 1, ""))
    return _apply(document, edits, intended)


def replace(document: Document, path: Path, value: Any) -> Document:
    node = _node(document, path)
    text = document.text
    spread = _indent_unit(document) if "\n" in text[node.start : node.end] else None
    newline = "\r\n" if "\r\n" in text else "\n"
    body = json.dumps(value, ensure_ascii=False, indent=spread).replace("\n", newline + _indent_at(text, node.start))
    return replace_text(document, path, body)


def replace_text(document: Document, path: Path, text: str) -> Document:
    node = _node(document, path)
    intended = put(document.root.value, path, Document(text, document.file).root.value)
    return _apply(document, [(node.start, node.end, text)], intended)


def text_at(document: Document, path: Path) -> str:
    node = _node(document, path)
    return document.text[node.start : node.end]


def _node(document: Document, path: Path) -> Node:
    node = document.find(path)
    if node is None:
        raise KeyError(path)
    return node


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(document: Document) -> str:
    first = re.search(r'\n([ \t]+)"', document.text)
    return first[1] if first else "  "


def _cuts(text: str, node: Node, going: set[int]) -> list[_Edit]:
    """Each member goes with its comma and the space before it. Comments stay, and so does a break that ends one."""
    cuts: list[_Edit] = []
    rest = node.end - 1  # where the text that stays goes on, after this member
    for index, member in reversed(list(enumerate(node.in_order))):
        if id(member) not in going:
            continue
        opened = node.start if index == 0 else node.in_order[index - 1].comma or 0
        gap = text[opened + 1 : member.lead]
        start, end = opened + 1 + len(gap.rstrip(" \t\r\n")), member.end + (member.comma == member.end)
        rest = rest if cuts and cuts[-1][0] == end else end
        follows_line_comment = any(comment.startswith("//") for comment in _COMMENT.findall(gap)[-1:])
        if follows_line_comment and text[rest] not in "\r\n":
            start = member.lead
        if member.comma is not None and member.comma != member.end:
            cuts.append((member.comma, member.comma + 1, ""))
        cuts.append((start, end, ""))
    return cuts


def _apply(document: Document, edits: list[_Edit], intended: Any) -> Document:
    pieces, at = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [document.text[at:start], new]
        at = end
    result = Document("".join(pieces) + document.text[at:], document.file)
    if result.root.value != intended:
        raise HookshiftError("cannot be edited without changing other settings; is a key repeated?", document.file)
    return result
