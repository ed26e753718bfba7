"""Runs the manifest's cases through every target, and judges each verdict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..canonical.decision import ALLOW, ASK, DENY, PASS, Decision, combine
from ..convert.manifest.model import Manifest
from ..providers.base.project import Project
from ..providers.catalogue import AGENTS
from ..providers.registry import provider
from .case import KINDS, Case
from .loaded import loaded
from .trial import CANNOT_SIMULATE, Trial, can_simulate, fire

PASSED, STRENGTHENED, FAILED, COMPARED, NOT_CHECKED = "passed", "strengthened", "failed", "compared", "not-checked"
_WEAKEST_FIRST = (ALLOW, PASS, ASK, DENY)


@dataclass(frozen=True)
class Outcome:
    agent: str
    decision: str | None
    status: str
    detail: str = ""


@dataclass(frozen=True)
class Checked:
    case: Case
    expect: str
    outcomes: list[Outcome]


def cases_of(manifest: Manifest) -> list[tuple[Case, str]]:
    entries = manifest.settings.get("cases") or []
    return [(Case(kind, entry[kind]), entry["expect"]) for entry in entries for kind in KINDS if kind in entry]


def check_cases(project: Project, manifest: Manifest, working_folder: Path) -> Iterator[Checked]:
    sources = _sources(project, manifest)
    agents = [provider(name) for name in dict.fromkeys([*sources, *manifest.all_targets])]
    unchecked = [
        Outcome(agent.name, None, NOT_CHECKED, f"Not checked, as {CANNOT_SIMULATE.format(agent.title)}.")
        for agent in agents
        if not can_simulate(agent)
    ]
    for case, expect in cases_of(manifest):
        trials = {agent.name: fire(project, agent, case, working_folder) for agent in filter(can_simulate, agents)}
        yield Checked(case, expect, [*_judged(trials, expect, sources, manifest.all_targets), *unchecked])


def _sources(project: Project, manifest: Manifest) -> list[str]:
    """The agents that hooks were converted from, and that still have a registration of their own."""
    origins = dict.fromkeys(hook.origin.agent for hook in manifest.hooks if hook.origin and hook.origin.agent in AGENTS)
    return [name for name in origins if any(not each.is_bridge for each in loaded(project, provider(name)).found)]


def _judged(trials: dict[str, Trial], expect: str, sources: list[str], targets: list[str]) -> Iterator[Outcome]:
    original = combine([trials[name].decision for name in sources if not trials[name].failures]) if sources else None
    for name, trial in trials.items():
        status, detail = _standing(trial, expect, original) if name in targets else _compared(trial)
        yield Outcome(name, trial.decision.verdict, status, detail)


def _compared(source: Trial) -> tuple[str, str]:
    """A source holds only its own hooks, so the case need not hold there."""
    return COMPARED, " ".join(source.failures)


def _standing(trial: Trial, expect: str, original: Decision | None) -> tuple[str, str]:
    got = trial.decision.verdict
    if trial.failures:
        return FAILED, " ".join(trial.failures)
    if original and _is_weaker(got, original.verdict):
        return FAILED, f"This is weaker than the source's {original.verdict}. {_cause(trial)}"
    if got == expect:
        return PASSED, ""
    if _is_weaker(expect, got) and trial.wanted == expect:
        return STRENGTHENED, trial.decision.reason or f"{trial.agent.title} cannot {expect}."
    return FAILED, f"Expected {expect}. {_cause(trial)}"


def _is_weaker(verdict: str, than: str) -> bool:
    return _WEAKEST_FIRST.index(verdict) < _WEAKEST_FIRST.index(than)


def _cause(trial: Trial) -> str:
    if trial.hooks:
        return trial.decision.reason or f"These ran: {', '.join(trial.hooks)}."
    return " ".join(["No hook ran.", *(note.message for note in trial.notes)])
