"""Reads the journal, and sums it up by run."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ..bridge.journal import log_file
from ..bridge.journal import record as journal
from ..bridge.text.values import mapping
from ..canonical import event as ev
from ..canonical.decision import DENY
from ..canonical.errors import HookshiftError, check_version
from ..providers.base.layout import FOLDER
from ..providers.base.project import Project

Entry = dict[str, Any]

FILE = f"{FOLDER}/{journal.NAME}{log_file.SUFFIX}"
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_OPENING = b'{"version":'
_TEXT_KEYS = ("time", "agent", "event", "decision")
# An agent may report an error or a plain stop on its way out of a cancelled run.
_SUREST_LAST = (journal.COMPLETED, journal.FAILED, journal.CANCELLED)
_STARTS_A_RUN = (ev.SESSION_START, ev.BEFORE_PROMPT, ev.BEFORE_TOOL, ev.BEFORE_MODEL)


def moment(text: str) -> datetime:
    """A time span back from now, or an ISO date or time, which is local unless it names a zone."""
    try:
        if span := re.fullmatch(r"(\d+) ?([smhdw])", text.strip()):
            return datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: int(span[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError):
        raise HookshiftError(f"{text!r} is no time: write 30m, 2h, 7d, 2026-01-31 or 2026-01-31T09:00") from None


class Reader:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.damaged = 0  # lines that were cut short, as by a full disk, or that the bridge cannot have written

    @property
    def files(self) -> list[Path]:
        """Oldest first."""
        current = self.project.path(FILE)
        older = log_file.rotated(str(current.parent), journal.NAME) if current.parent.is_dir() else []
        return [path for path in (*map(Path, older), current) if path.is_file()]

    def entries(self, agent: str | None, session: str | None, since: datetime | None) -> Iterator[Entry]:
        """`session` may be the start of one."""
        for path in self.files:
            with path.open("rb") as file:
                for entry in filter(None, (self._entry(line, path) for line in file if line.strip())):
                    in_session = str(entry.get("session") or "").startswith(session or "")
                    is_recent = since is None or time_of(entry["time"]) >= since
                    if agent in (None, entry["agent"]) and in_session and is_recent:
                        yield entry

    def _entry(self, line: bytes, path: Path) -> Entry | None:
        entry = _decoded(line)
        check_version(entry.get("version"), journal.VERSION, self.project.shown(self.project.name(path)))
        if not _is_whole(entry):
            self.damaged += 1
            entry = _decoded(line[line.rfind(_OPENING) :])  # the next line was written onto the end of the cut one
        return entry if _is_whole(entry) else None


def _decoded(line: bytes) -> Entry:
    try:
        return mapping(json.loads(line))
    except (ValueError, RecursionError):
        return {}


def _is_whole(entry: Entry) -> bool:
    """Whether each value that `log` works with is of the kind that the bridge writes."""
    content = entry.get("content", {})
    return (
        all(isinstance(entry.get(key), str) for key in _TEXT_KEYS)
        and _is_time(entry["time"])
        and isinstance(entry.get("session"), str | None)
        and _is_list_of(str, entry.get("paths", []))
        and isinstance(content, dict)
        and _is_list_of(dict, content.get("calls", []))
    )


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)


def _is_time(text: str) -> bool:
    try:
        time_of(text)
    except (ValueError, OverflowError, OSError):
        return False
    return True


def time_of(text: str) -> datetime:
    """A line's time, in the local zone."""
    return datetime.fromisoformat(text).astimezone()


@dataclass
class Run:
    """From a prompt to the agent's stop. Until the agent says otherwise, it counts as completed."""

    agent: str
    session: str | None
    started: str
    ended: str | None = None
    outcome: str = journal.COMPLETED
    tool_calls: int = 0
    denied: int = 0
    usage: dict[str, float] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        self.tool_calls += entry["event"] == ev.BEFORE_TOOL
        self.denied += entry["decision"] == DENY
        total = Counter(self.usage)
        total.update({name: count for name, count in mapping(entry, "usage").items() if isinstance(count, int | float)})
        self.usage = dict(total)
        if entry.get("outcome") in _SUREST_LAST:
            self.ended = entry["time"]
            self.outcome = max(self.outcome, entry["outcome"], key=_SUREST_LAST.index)


def runs_of(entries: Iterable[Entry]) -> list[Run]:
    runs: list[Run] = []
    latest: dict[tuple[str, str | None], Run] = {}
    for entry in entries:
        key = (entry["agent"], entry.get("session"))
        if key not in latest or (latest[key].ended and entry["event"] in _STARTS_A_RUN):
            latest[key] = Run(*key, entry["time"])
            runs.append(latest[key])
        latest[key].add(entry)
    return runs
