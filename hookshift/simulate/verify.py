"""Runs the manifest's cases through every target, and judges each result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

from ..bridge.text.values import listed
from ..canonical.decision import ALLOW, ASK, DENY, PASS, Decision, combine
from ..convert.manifest.model import Manifest
from ..convert.sources import packs
from ..providers.base.layout import pack_folder
from ..providers.base.project import Project
from ..providers.catalogue import is_agent
from ..providers.registry import provider
from .case import KINDS, Case
from .expectation import Expectation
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
class Check:
    case: Case
    expectation: Expectation
    targets: list[str]
    pack: str | None = None  # the one that brought it


@dataclass(frozen=True)
class Checked:
    check: Check
    outcomes: list[Outcome]

    @property
    def title(self) -> str:
        title = f"{self.check.case} (expect {self.check.expectation})"
        return f"{title}, from the pack {self.check.pack}" if self.check.pack else title


def checks_of(project: Project, manifest: Manifest) -> list[Check]:
    """The manifest's cases, and then each pack's own."""
    checks = [_check(entry, manifest.all_targets) for entry in listed(manifest.settings, "cases")]
    for pack in manifest.packs:
        if found := packs.own_manifest(project, pack_folder(pack.name)):
            cases = listed(found[0].settings, "cases")
            checks += [_check(entry, manifest.targets_of(pack), pack.name) for entry in cases]
    return checks


def _check(entry: dict[str, str], targets: list[str], pack: str | None = None) -> Check:
    case = Case.chosen({kind: entry.get(kind) for kind in KINDS}, entry.get("event"), entry.get("content"))
    expectation = Expectation(**{each.name: entry.get(each.name) for each in fields(Expectation)})
    return Check(case, expectation, targets, pack)


def check_cases(project: Project, manifest: Manifest, working_folder: Path) -> Iterator[Checked]:
    converted_from = _sources(project, manifest)
    for check in checks_of(project, manifest):
        sources = [] if check.pack else converted_from
        agents = [provider(name) for name in dict.fromkeys([*sources, *check.targets])]
        unchecked = [
            Outcome(agent.name, None, NOT_CHECKED, f"Not checked, as {CANNOT_SIMULATE.format(agent.title)}.")
            for agent in agents
            if not can_simulate(agent)
        ]
        awaits_context = check.expectation.context is not None
        is_a_project = any(pack.name == check.pack and pack.only_inside for pack in manifest.packs)
        folder = project.path(pack_folder(check.pack or "")).resolve() if is_a_project else working_folder
        trials = {
            agent.name: fire(project, agent, check.case, folder, awaits_async=awaits_context)
            for agent in filter(can_simulate, agents)
        }
        yield Checked(check, [*_judged(trials, check.expectation, sources, check.targets), *unchecked])


def _sources(project: Project, manifest: Manifest) -> list[str]:
    """The agents that hooks were converted from, and that still have a registration of their own."""
    origins = dict.fromkeys(hook.origin.agent for hook in manifest.hooks if hook.origin and is_agent(hook.origin.agent))
    return [name for name in origins if any(not each.is_bridge for each in loaded(project, provider(name)).found)]


def _judged(trials: dict[str, Trial], wanted: Expectation, sources: list[str], targets: list[str]) -> Iterator[Outcome]:
    original = combine([trials[name].decision for name in sources if not trials[name].failures]) if sources else None
    for name, trial in trials.items():
        if name in targets:
            status, detail = _standing(trial, wanted, original)
        else:  # a source holds only its own hooks, so the case need not hold there
            status, detail = COMPARED, " ".join(trial.failures)
        yield Outcome(name, trial.decision.verdict, status, detail)


def _standing(trial: Trial, wanted: Expectation, original: Decision | None) -> tuple[str, str]:
    got, expect = trial.decision.verdict, wanted.expect
    if trial.failures:
        return FAILED, " ".join(trial.failures)
    if original and _is_weaker(got, original.verdict):
        return FAILED, f"This is weaker than the source's {original.verdict}. {_cause(trial)}"
    if expect and got != expect:
        if _is_weaker(expect, got) and trial.wanted == expect:
            return STRENGTHENED, trial.decision.reason or f"{trial.agent.title} cannot {expect}."
        return FAILED, f"Expected {expect}. {_cause(trial)}"
    missing = wanted.missing_from(trial.decision)
    return (FAILED, " ".join([*missing, _cause(trial)])) if missing else (PASSED, "")


def _is_weaker(verdict: str, than: str) -> bool:
    return _WEAKEST_FIRST.index(verdict) < _WEAKEST_FIRST.index(than)


def _cause(trial: Trial) -> str:
    if trial.hooks:
        return trial.decision.reason or f"These ran: {', '.join(trial.hooks)}."
    return " ".join(["No hook ran.", *(note.message for note in trial.notes)])
