"""Lays JSON out as Prettier does by default, so that a project's format check accepts what we generate."""

from __future__ import annotations

import json
from typing import Any

_WIDTH = 80
_UNIT = "  "


def laid_out(value: Any) -> str:
    return _text(value, "", _WIDTH) + "\n"


def _text(value: Any, indent: str, room: int) -> str:
    """`room` is what is left of the line on which the value starts."""
    if not value or not isinstance(value, dict | list | tuple):
        return json.dumps(value)
    if isinstance(value, dict):
        members, brackets = [(f"{json.dumps(key)}: ", each) for key, each in value.items()], "{}"
    elif _may_share_a_line(value) and len(json.dumps(value)) <= room:
        return json.dumps(value)
    else:
        members, brackets = [("", each) for each in value], "[]"
    inner, lines = indent + _UNIT, [brackets[0]]
    for position, (label, each) in enumerate(members, 1):
        comma = "," if position < len(members) else ""
        lines.append(inner + label + _text(each, inner, _WIDTH - len(inner + label + comma)) + comma)
    return "\n".join([*lines, indent + brackets[1]])


def _may_share_a_line(value: Any) -> bool:
    """Not an object, a table of several rows and columns, or a list that holds either."""
    if not isinstance(value, list | tuple):
        return not (isinstance(value, dict) and value)
    is_table = len(value) > 1 and all(isinstance(row, list | tuple) and len(row) > 1 for row in value)
    return not is_table and all(map(_may_share_a_line, value))
