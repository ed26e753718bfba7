"""The steps of one bridge call, as JSON lines: for `hookshift try` in HOOKSHIFT_TRACE, or for HOOKSHIFT_DEBUG."""

from __future__ import annotations

import os

from .clock import iso_now
from .journal import log_file
from .journal.scrub import Scrubber
from .text.values import parsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..canonical.decision import Answer
    from .handler import Trace

_DEBUG_BYTES, _DEBUG_STRING = 10_000_000, 16_384


def traced(respond: Callable[..., Answer], folder: str, agent: str, native: str, given: bytes) -> Answer:
    if path := os.environ.get("HOOKSHIFT_TRACE"):
        return respond(folder, agent, native, given, _to_file(path))
    trace = _to_debug_file(folder)
    trace("received", {"agent": agent, "native": native, "payload": parsed(given.decode(errors="replace"))})
    answer = respond(folder, agent, native, given, trace)
    trace("answered", vars(answer))
    return answer


def _to_debug_file(folder: str) -> Trace:
    def record(step: str, detail: Any) -> None:
        try:
            line = {"time": iso_now(), "pid": os.getpid(), "step": step, **detail}
            line = Scrubber(_DEBUG_STRING, _DEBUG_BYTES).clean(line)
            log_file.append(folder, "debug", log_file.line_of(line), _DEBUG_BYTES)
        except (OSError, ValueError, RecursionError):
            pass  # tracing must not change the answer

    return record


def _to_file(path: str) -> Trace:
    def record(step: str, detail: Any) -> None:
        with open(path, "ab") as file:
            log_file.write_whole(file.fileno(), log_file.line_of({"step": step, **detail}))

    return record
