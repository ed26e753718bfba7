"""What the checking functions return. Import these from `hookshift.api`. A member may be added, but never removed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..canonical.note import Note


@dataclass(frozen=True, kw_only=True)
class HookAudit:
    """What would become of one hook in one agent."""

    agent: str
    name: str
    event: str
    file: str
    status: str  # translated, approximated or not-portable
    guard_lost: bool
    notes: tuple[Note, ...]


@dataclass(frozen=True, kw_only=True)
class AuditResult:
    agents: tuple[str, ...]  # the one that loses least comes first
    hooks: tuple[HookAudit, ...]
    notes: tuple[Note, ...]  # those that concern no single pair of a hook and an agent
    guard_lost: bool


@dataclass(frozen=True, kw_only=True)
class HookStatus:
    """One hook in one agent. It will fire if it has no problems."""

    agent: str
    name: str
    event: str
    file: str
    managed: bool  # installed from the manifest
    problems: tuple[Note, ...]


@dataclass(frozen=True, kw_only=True)
class StatusResult:
    ok: bool
    hooks: tuple[HookStatus, ...]
    notes: tuple[Note, ...]


@dataclass(frozen=True, kw_only=True)
class FireResult:
    """What the agent would take from its hooks' answers, all combined."""

    decision: str  # pass, allow, ask or deny
    reason: str
    context: str  # text for the model
    message: str  # text for the user
    rewrite: Any  # the new tool input, prompt or model messages; None if unchanged
    result: str | None  # what replaces a tool's result
    stop: bool
    follow_up: str | None  # the text with which the agent is kept going
    hooks: tuple[str, ...]  # the names of those that ran
    failures: tuple[str, ...]
    notes: tuple[Note, ...]


@dataclass(frozen=True, kw_only=True)
class CaseCheck:
    """One of the manifest's cases in one agent."""

    agent: str
    kind: str  # shell, read, write, edit, mcp or prompt; empty for a case that is only an event
    text: str
    event: str | None
    expect: str | None  # None for a case that checks only texts
    decision: str | None  # None if nothing was run
    status: str  # passed, strengthened, failed, compared or not-checked
    detail: str


@dataclass(frozen=True, kw_only=True)
class LiveCheck:
    """Whether one real agent honoured a denial."""

    agent: str
    version: str | None
    status: str  # passed, failed or not-checked
    detail: str


@dataclass(frozen=True, kw_only=True)
class VerifyResult:
    ok: bool
    cases: tuple[CaseCheck, ...]
    live: tuple[LiveCheck, ...]
