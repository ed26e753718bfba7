"""What the changing functions return. Import these from `hookshift.api`. A member may be added, but never removed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .canonical.note import Note
from .convert.assess.standing import Verdict, verdict_of
from .convert.edit.pending import Change
from .convert.plan.pack_update import PackUpdate


@dataclass(frozen=True)
class FileChange:
    path: str
    action: str  # create, update or remove
    _change: Change = field(repr=False)

    def diff(self) -> str:
        return self._change.diff()


@dataclass(frozen=True)
class Result:
    hooks: list[dict[str, Any]]  # with the manifest's keys
    files: list[FileChange]
    notes: list[Note]
    text: str | None = None  # of `export`
    _routed: dict[str, list[str]] = field(default_factory=dict, kw_only=True, compare=False, repr=False)
    _updates: list[PackUpdate] = field(default_factory=list, kw_only=True, compare=False, repr=False)

    @property
    def guard_lost(self) -> bool:
        return any(note.guard_lost for note in self.notes)


def verdict(result: Result) -> Verdict:
    """For hookshift's own reports. It is no part of the public API."""
    return verdict_of(result._routed, result.notes)
