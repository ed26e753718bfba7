"""To-do lists, skills and questions to the user: tools of no kind that several agents have, each in its own shape.

A wire lists one as a `Tool` of the kind `other`, with a `variant` that says which it is.
"""

from __future__ import annotations

from ...canonical.tool import OTHER, ToolCall
from ..text.values import dig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .tools import Tool, Vocabulary

_LIST = "[]"


def counterpart(tool: Tool, wire: Vocabulary) -> Tool | None:
    """The tool that does the same job in this wire's agent."""
    if tool.kind != OTHER or not tool.variant:
        return None
    return next((each for each in wire.tools if (each.kind, each.variant) == (OTHER, tool.variant)), None)


def as_counterpart(call: ToolCall, tool: Tool, wire: Vocabulary) -> ToolCall | None:
    """A call of `tool`, as this wire's agent would make it. It has a `variant` only if its input was reshaped."""
    own = counterpart(tool, wire)
    if own is None:
        return None
    values = {name: _read(call.args, path.split(".")) for name, path in tool.keys.items()}
    if all(value is None for value in values.values()):
        return None  # such as a call that only reads the list
    if own.keys == tool.keys:
        return ToolCall(OTHER, call.args, name=own.name)
    given: Any = {}
    for name, path in own.keys.items():
        if values.get(name) is not None:
            value = _at_depth(values[name], tool.keys[name].count(_LIST), path.count(_LIST))
            given = _written(given, path.split("."), value)
    return ToolCall(OTHER, given, name=own.name, variant=own.variant)


def _read(holder: Any, steps: list[str]) -> Any:
    """The value at a path, inside one list for each list on the way."""
    if not steps:
        return holder
    found = dig(holder, steps[0].removesuffix(_LIST))
    if not steps[0].endswith(_LIST):
        return _read(found, steps[1:])
    return [_read(item, steps[1:]) for item in found] if isinstance(found, list) else None


def _at_depth(value: Any, depth: int, wanted: int) -> Any:
    """Where an agent has room for one question only, a hook is shown them all as one."""
    if depth < wanted:
        return [_at_depth(value, depth, wanted - 1)]
    if depth == wanted:
        return value
    if wanted == 0:
        return "\n".join(str(item) for item in value if item is not None)
    return [item for items in value for item in items or ()]


def _written(holder: Any, steps: list[str], value: Any) -> Any:
    if value is None:
        return holder
    if not steps:
        return value
    key, holder = steps[0].removesuffix(_LIST), holder or {}
    if not steps[0].endswith(_LIST):
        return {**holder, key: _written(holder.get(key), steps[1:], value)}
    items = holder.get(key) or [None] * len(value)
    return {**holder, key: [_written(items[at], steps[1:], each) for at, each in enumerate(value)]}
