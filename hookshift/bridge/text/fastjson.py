"""Compact JSON through CPython's C accelerator, without importing `json` and with it `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    text = text.lstrip("\ufeff").strip()
    try:
        value, end = __import__("_json").make_scanner(_Options)(text, 0)
        if end == len(text):
            return value
    except Exception:  # a private API: whatever went wrong, `json` has the last word
        pass
    import json

    return json.loads(text)


def dumps(value: Any) -> str:
    try:
        fast = __import__("_json")
        encode = fast.make_encoder(None, None, fast.encode_basestring, None, ":", ",", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
