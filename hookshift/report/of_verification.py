"""What `verify` found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..bridge.text.values import present
from ..formats.text import counted, one_line
from ..live.canary import Canary
from ..live.verification import Verification
from ..providers.registry import provider
from ..simulate.verify import COMPARED, FAILED, NOT_CHECKED, PASSED, STRENGTHENED, Checked, Outcome
from .of_trial import simulated
from .terminal import heading, labelled, wrapped

_MOST_SHOWN = 12
_COLOURS = {PASSED: "green", STRENGTHENED: "yellow", FAILED: "red", COMPARED: "cyan", NOT_CHECKED: "yellow"}


def data(verification: Verification) -> dict[str, Any]:
    return {"cases": list(map(_case_data, verification.cases)), "live": list(map(asdict, verification.canaries))}


def _case_data(checked: Checked) -> dict[str, Any]:
    case, expectation = checked.check.case, checked.check.expectation
    data: dict[str, Any] = {case.kind: case.text} if case.kind else {}
    data |= present(event=case.event, content=case.content, pack=checked.check.pack)
    return data | {"expect": expectation.expect, **expectation.texts, "agents": list(map(asdict, checked.outcomes))}


def lines(verification: Verification, verbose: bool) -> Iterator[str]:
    """Of many checks, those that passed are only counted."""
    yield from wrapped(summary(verification))
    shows_all = verbose or len(verification.statuses) <= _MOST_SHOWN
    for checked in verification.cases:
        outcomes = [each for each in checked.outcomes if shows_all or each.status not in (PASSED, COMPARED)]
        if outcomes:
            yield heading(one_line(checked.title))
            yield from map(_outcome_line, outcomes)
    if verification.canaries:
        yield heading("In the real agents")
        yield from map(_canary_line, verification.canaries)


def progress(verification: Verification) -> str:
    return f"Checked {counted(len(verification.cases), 'case')} and {counted(len(verification.canaries), 'real agent')}"


def summary(verification: Verification) -> str:
    in_simulation = _counted([outcome.status for checked in verification.cases for outcome in checked.outcomes])
    in_real_agents = _counted([canary.status for canary in verification.canaries])
    sentences = [f"Simulated: {in_simulation}."] if in_simulation else []
    if in_real_agents:
        sentences.append(f"In the real agents: {in_real_agents}.")
    else:
        sentences.append("No real agent was started; --live does that.")
    return " ".join(sentences)


def _counted(statuses: list[str]) -> str:
    counts = Counter(status for status in statuses if status != COMPARED)
    return ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status])


def _outcome_line(outcome: Outcome) -> str:
    agent = provider(outcome.agent)
    label = agent.label if outcome.status == NOT_CHECKED else simulated(agent)
    if outcome.status == COMPARED:
        label += ", the source"
    found = f"{outcome.decision}. {outcome.detail}" if outcome.decision else outcome.detail
    return labelled(outcome.status, _COLOURS[outcome.status], f"{label}: {found}")


def _canary_line(canary: Canary) -> str:
    title = provider(canary.agent).title
    label = f"{title} {canary.version}" if canary.version else title
    return labelled(canary.status, _COLOURS[canary.status], f"{label}: {canary.detail}")
