"""The hooks that `list` found."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..bridge.text.redaction import masked_data
from ..formats.text import one_line
from ..providers.registry import provider
from ..results import Result
from .terminal import heading, note_lines


def data(result: Result) -> dict[str, Any]:
    return {"hooks": masked_data(result.hooks), "notes": [note.to_dict() for note in result.notes]}


def lines(result: Result) -> Iterator[str]:
    for agent, hooks in groupby(masked_data(result.hooks), lambda hook: hook["agent"]):
        yield heading(provider(agent).label)
        for hook in hooks:
            yield from map(one_line, _hook_lines(hook))
    if not result.hooks:
        yield "No hooks found."
    yield from note_lines(result.notes)


def _hook_lines(hook: dict[str, Any]) -> Iterator[str]:
    watched = hook.get("matcher") or ", ".join(hook.get("tools", ()))
    event = f"{hook['event']} ({watched})" if watched else hook["event"]
    place = f"{hook['file']}:{hook['line']}" if hook["line"] else hook["file"]
    yield f"  {hook['name']}  {event}  {place}"
    action = hook.get("run") or hook.get("url") or hook.get("type", "")
    yield f"      {'installed from the manifest' if hook['managed'] else action}"
