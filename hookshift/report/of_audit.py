"""An audit as a page."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

from ..audit.projects import Audit, Entry
from ..audit.survival import Audited
from ..bridge.text.redaction import masked
from ..canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..convert.assess.standing import GUARD_LOST, HELD, STANDINGS, WEAKENED, Verdict
from ..convert.assess.target_notes import target_notes
from ..convert.plan.verdict_text import about_guards
from ..formats.text import counted, series
from ..providers.base.project import Project
from ..providers.base.provider import Provider
from .page import Cell, Column, Page, Row


def audit_page(project: Project, audit: Audit) -> Page:
    targets, detail = audit.targets, audit.detail
    gaps = {each.name: target_notes(project, each) for each in targets}
    columns = [
        Column(each.name, each.title, each.capabilities.evidence, _counts(audit.tallies[each.name]), gaps[each.name])
        for each in targets
    ]
    data: dict[str, Any] = {
        "targets": [{"agent": each.name, "evidence": each.evidence, **_keyed(each.counts)} for each in columns],
        "projects": [_entry_data(entry, targets) for entry in audit.entries],
    }
    if detail is None:
        rows = [_entry_row(entry, targets) for entry in audit.entries]
        return Page("Hook audit", _summary(audit), "project", columns, rows, data)
    data["hooks"] = [_hook_data(each, targets) for each in detail.hooks]
    data["notes"] = [
        note.to_dict() for note in detail.common_notes() + [note for each in gaps.values() for note in each]
    ]
    rows = [_hook_row(each, targets) for each in detail.hooks]
    verdict = detail.verdict(targets)
    return Page("Hook audit", _project_summary(verdict), "hook", columns, rows, data, detail.notes, verdict=verdict)


def _counts(tally: Counter[str]) -> dict[str, int]:
    return {
        TRANSLATED: tally[TRANSLATED] + tally[HELD],
        APPROXIMATED: tally[APPROXIMATED] + tally[WEAKENED],
        NOT_PORTABLE: tally[NOT_PORTABLE],
        GUARD_LOST: tally[GUARD_LOST],
    }


def _keyed(counts: dict[str, int]) -> dict[str, int]:
    return {standing.replace("-", "_"): count for standing, count in counts.items()}


def _project_summary(verdict: Verdict) -> str:
    return f"{counted(verdict.hook_count, 'hook')}. {about_guards(verdict, is_forecast=True)}"


def _summary(audit: Audit) -> str:
    hooks = counted(sum(entry.hooks for entry in audit.entries), "hook")
    broken = sum(bool(entry.error) for entry in audit.entries)
    sentences = [f"{hooks} in {len(audit.entries) - broken} projects."]
    if broken:
        sentences.append(f"{broken} more could not be read.")
    if audit.guard_lost:
        losing = [each.title for each in audit.targets if audit.tallies[each.name][GUARD_LOST]]
        where = series(losing) if len(losing) <= 3 else f"{len(losing)} of {len(audit.targets)} agents"
        sentences.append(f"A guard would be lost in {where or 'every agent'}.")
    else:
        sentences.append("No guard would be lost.")
    if weakening := [each for each in audit.targets if audit.tallies[each.name][WEAKENED]]:
        sentences.append(f"A guard would be weakened in {counted(len(weakening), 'agent')}.")
    return " ".join(sentences)


def _command(audited: Audited) -> str:
    hook = audited.hook
    return masked(" ".join([hook.run or hook.url or next(iter(hook.run_on.values()), ""), *(hook.args or ())]))


def _hook_row(audited: Audited, targets: list[Provider]) -> Row:
    hook, outcomes = audited.hook, [audited.outcomes[each.name] for each in targets]
    watched = hook.matcher or ", ".join(hook.tools or ())
    return Row(
        hook.name,
        [Cell(each.standing, [replace(note, hook=None) for note in each.notes]) for each in outcomes],
        f"{hook.event}{f' ({watched})' if watched else ''}, from {audited.file}",
        _command(audited),
        notes=[replace(note, hook=None) for note in audited.notes],
        file=audited.file,
    )


def _hook_data(audited: Audited, targets: list[Provider]) -> dict[str, Any]:
    hook, outcomes = audited.hook, {each.name: audited.outcomes[each.name] for each in targets}
    return {
        "name": hook.name,
        "event": hook.event,
        "speaks": hook.speaks,
        "file": audited.file,
        "run": _command(audited),
        "targets": {
            name: {
                "status": outcome.status,
                "guard_lost": outcome.guard_lost,
                "guard_weakened": outcome.standing == WEAKENED,
                "notes": [replace(note, hook=hook.name).to_dict() for note in outcome.notes],
            }
            for name, outcome in outcomes.items()
        },
    }


def _entry_row(entry: Entry, targets: list[Provider]) -> Row:
    if not entry.hooks:
        return Row(entry.path, [], error=entry.error)
    by_target: dict[str | None, list[Note]] = {}
    for note in entry.notes:
        by_target.setdefault(note.target, []).append(note)
    tallies = {each.name: entry.tallies[each.name] for each in targets}
    cells = [
        Cell(max(tally, key=STANDINGS.index), by_target.get(name, ()), _counts(tally))
        for name, tally in tallies.items()
    ]
    return Row(entry.path, cells, counted(entry.hooks, "hook"), notes=by_target.get(None, []))


def _entry_data(entry: Entry, targets: list[Provider]) -> dict[str, Any]:
    return {
        "path": entry.path,
        "error": entry.error,
        "hooks": entry.hooks,
        "targets": {each.name: _keyed(_counts(entry.tallies[each.name])) for each in targets if entry.tallies},
        "notes": [note.to_dict() for note in entry.notes],
    }
