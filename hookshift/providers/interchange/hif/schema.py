"""What makes a HIF 0.1 document valid. Unknown keys are allowed at every level."""

from __future__ import annotations

from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ....formats.jsonc import Path

_TEXT, _WORD, _FLAG = {"type": "string"}, {"type": "string", "pattern": r"\S"}, {"type": "boolean"}


def _object(*required: str, **properties: Any) -> dict[str, Any]:
    return {"type": "object", "required": list(required), "properties": properties}


def _mapping_of(shape: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": shape}


_ONE_MATCHER = {
    **_object(pattern=_TEXT, mcp=_object("server", server=_WORD, tool=_WORD)),
    "type": ["string", "object"],
    "if": {"not": {"required": ["mcp"]}},
    "then": {"required": ["pattern"]},
}
_HANDLER = _object(
    "type",
    type=_WORD,
    command=_TEXT,
    platform=_object(windows=_TEXT, linux=_TEXT, darwin=_TEXT),
    cwd=_TEXT,
    env=_mapping_of(_TEXT),
    timeout={"type": "number", "minimum": 0},
    timeout_action={"enum": ["warn", "block"]},
    **{"async": _FLAG},
)
_HOOK = _object(
    "event",
    "handler",
    name=_TEXT,
    event=_WORD,
    matcher={**_ONE_MATCHER, "type": ["string", "object", "array"], "items": _ONE_MATCHER, "minItems": 1},
    handler=_HANDLER,
    blocking=_FLAG,
    degradation=_mapping_of({"enum": ["block", "warn", "exclude"]}),
    provider_data=_mapping_of({"type": "object"}),
)
_DOCUMENT = _object("spec", "hooks", spec=_TEXT, hooks={"type": "array", "minItems": 1, "items": _HOOK})


def first_fault(data: Any) -> tuple[Path, str] | None:
    error = best_match(Draft202012Validator(_DOCUMENT).iter_errors(data))
    if error is None:
        return None
    at = tuple(error.absolute_path)
    name = next((step for step in reversed(at) if isinstance(step, str)), "the document")
    return at, f"{name}: {error.message[:300]}"
