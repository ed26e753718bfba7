"""The hooks that `list` found."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..bridge.text.redaction import masked_data
from ..formats.text import counted, one_line, series
from ..providers.registry import provider
from ..results import Result
from .causes import cause_lines
from .steps import step_lines
from .terminal import heading, note_lines

_MOST_COMMANDS = 8  # of any more hooks, only -v shows the commands
_CAUSE_LINES = 12


def data(result: Result) -> dict[str, Any]:
    return {"hooks": masked_data(result.hooks), "notes": [note.to_dict() for note in result.notes]}


def lines(result: Result, verbose: bool) -> Iterator[str]:
    own = [hook for hook in result.hooks if not hook["managed"]]
    yield _headline(own, len(result.hooks) - len(own))
    shows_commands = verbose or len(own) <= _MOST_COMMANDS
    for holder, group in groupby(masked_data(result.hooks), _holder):
        hooks = list(group)
        yield heading(one_line(holder))
        listed = [hook for hook in hooks if verbose or not hook["managed"]]
        for hook in listed:
            yield from map(one_line, _hook_lines(hook, shows_commands))
        if len(listed) < len(hooks):
            yield f"  {_entries(len(hooks) - len(listed))} installed from the manifest"
    if verbose:
        yield from note_lines(result.notes)
    else:
        yield from cause_lines(result.notes, _CAUSE_LINES)
        yield from step_lines(result.notes)


def _holder(hook: dict[str, Any]) -> str:
    return f"Pack {hook['pack']}" if "pack" in hook else provider(hook["agent"]).label


def _headline(own: list[dict[str, Any]], managed: int) -> str:
    holders = {
        "agent": {hook["agent"] for hook in own if "pack" not in hook},
        "pack": {hook["pack"] for hook in own if "pack" in hook},
    }
    agents = series([counted(len(names), noun) for noun, names in holders.items() if names])
    if not managed:
        return f"{counted(len(own), 'hook')} in {agents}." if own else "No hooks found."
    ours = f"{_entries(managed)} of hookshift's."
    return f"{counted(len(own), 'hook')} in {agents}, and {ours}" if own else ours


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count} entries"


def _hook_lines(hook: dict[str, Any], shows_command: bool) -> Iterator[str]:
    watched = hook.get("matcher") or ", ".join(hook.get("tools", ()))
    event = f"{hook['event']} ({watched})" if watched else hook["event"]
    place = f"{hook['file']}:{hook['line']}" if hook["line"] else hook["file"]
    yield f"  {hook['name']}  {event}  {place}"
    if shows_command:
        action = hook.get("run") or hook.get("url") or hook.get("type", "")
        yield f"      {'installed from the manifest' if hook['managed'] else action}"
