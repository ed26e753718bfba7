"""Reading JSON values whose shape nobody promised."""

from __future__ import annotations

from .fastjson import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parsed(text: Any) -> Any:
    """The object or list that a string holds as JSON; anything else as it is."""
    if isinstance(text, str) and text.lstrip("\ufeff \t\r\n")[:1] in ("{", "["):
        try:
            return loads(text)
        except (ValueError, RecursionError):
            pass
    return text


def json_object(text: str) -> dict[str, Any] | None:
    value = parsed(text)
    return value if isinstance(value, dict) else None


def dig(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step] if isinstance(value, (dict, list)) else None  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def mapping(value: Any, *path: str | int) -> dict[str, Any]:
    found = dig(value, *path)
    return found if isinstance(found, dict) else {}


def listed(value: Any, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def string(value: Any, *path: str | int) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def put(value: Any, path: tuple[str | int, ...], new: Any) -> Any:
    """A copy of `value` with `new` at `path`."""
    if not path:
        return new
    copy = value.copy() if isinstance(value, (dict, list)) else {}
    copy[path[0]] = put(dig(value, path[0]), path[1:], new)  # type: ignore[index]
    return copy


def present(**fields: Any) -> dict[str, Any]:
    """Leaves out what is absent: in several agents one null voids a whole answer."""
    return {key: value for key, value in fields.items() if value is not None and value != ""}


def text_of(value: Any) -> str:
    """The text in a tool result: a string, content blocks, or failing that its JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list):
        return "\n".join(text_of(each) for each in value)
    for key in ("text", "content", "llmContent", "output", "result"):
        if dig(value, key) is not None:
            return text_of(value[key])
    return dumps(value)


def text_blocks(text: str) -> list[dict[str, str]]:
    return [{"type": "text", "text": text}]


def number_after(label: str, text: str) -> int:
    """The integer that follows the last `label` in the text, or 0."""
    _, found, rest = text.rpartition(label)
    digits = rest[: len(rest) - len(rest.lstrip("0123456789"))]
    return int(digits[:9]) if found and digits else 0
