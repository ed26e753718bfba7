"""Adds up a run's tokens, for an agent that reports them only after each model request."""

from __future__ import annotations

from .. import state
from ..text.values import json_object, mapping
from . import log_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event


def add(folder: str, event: Event) -> None:
    """A streamed reply is reported chunk by chunk, each with its request and its count so far.

    An event without usage, such as a tool call, shows that the next chunk belongs to another request.
    """
    usage = event.usage or {}
    request = [len(event.messages), usage.get("input_tokens")] if event.messages else None
    with open(state.path_of("tokens", folder, event.session), "ab") as file:
        log_file.write_whole(file.fileno(), log_file.line_of({"request": request, "usage": usage}))


def take(folder: str, event: Event) -> dict[str, int]:
    """The sums since they were last taken."""
    key = ("tokens", folder, event.session)
    reports = [json_object(line) or {} for line in state.recall(*key).split("\n")]
    state.remember("", *key)
    sums: dict[str, int] = {}
    for report, following in zip(reports, [*reports[1:], {}]):
        if report.get("request") and report["request"] == following.get("request"):
            continue  # the next chunk's count includes this one's
        for name, count in mapping(report, "usage").items():
            if isinstance(count, int):
                sums[name] = sums.get(name, 0) + count
    return sums
