"""Adds up a run's tokens, for an agent that reports them only after each model request."""

from __future__ import annotations

import os

from ..formats.values import json_object
from . import log_file, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event


def add(folder: str, event: Event) -> None:
    if not event.usage:
        return
    # A streamed reply is reported chunk by chunk, each with its request and its count so far.
    request = f"{len(event.messages)} {event.usage.get('input_tokens')}" if event.messages else os.urandom(8).hex()
    with open(state.path_of("tokens", folder, event.session), "ab") as file:
        file.write(log_file.line_of({request: event.usage}))


def take(folder: str, event: Event) -> dict[str, int]:
    """The sums since they were last taken."""
    key = ("tokens", folder, event.session)
    requests = {
        name: usage for line in state.recall(*key).split("\n") for name, usage in (json_object(line) or {}).items()
    }
    state.remember("", *key)
    sums: dict[str, int] = {}
    for usage in requests.values():
        sums |= {name: sums.get(name, 0) + count for name, count in usage.items() if isinstance(count, int)}
    return sums
