"""What `verify` found. Its checks are slow, so each one is worded alone, as it comes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..formats.text import one_line
from ..live.canary import Canary
from ..live.verification import Verification
from ..providers.registry import provider
from ..simulate.verify import COMPARED, FAILED, NOT_CHECKED, PASSED, STRENGTHENED, Checked
from .of_trial import simulated
from .terminal import heading, labelled

_COLOURS = {PASSED: "green", STRENGTHENED: "yellow", FAILED: "red", COMPARED: "cyan", NOT_CHECKED: "yellow"}


def data(verification: Verification) -> dict[str, Any]:
    cases = [
        {each.case.kind: each.case.text, "expect": each.expect, "agents": list(map(asdict, each.outcomes))}
        for each in verification.cases
    ]
    return {"cases": cases, "live": list(map(asdict, verification.canaries))}


def latest_lines(verification: Verification) -> Iterator[str]:
    """The check that has just ended. The real agents come after all the cases."""
    if not verification.canaries:
        yield from _case_lines(verification.cases[-1])
        return
    if len(verification.canaries) == 1:
        yield heading("In the real agents")
    yield _canary_line(verification.canaries[-1])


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


def _case_lines(checked: Checked) -> Iterator[str]:
    yield heading(one_line(f"{checked.case} (expect {checked.expect})"))
    for outcome in checked.outcomes:
        agent = provider(outcome.agent)
        label = agent.label if outcome.status == NOT_CHECKED else simulated(agent)
        if outcome.status == COMPARED:
            label += ", the source"
        found = f"{outcome.decision}. {outcome.detail}" if outcome.decision else outcome.detail
        yield labelled(outcome.status, _COLOURS[outcome.status], f"{label}: {found}")


def _canary_line(canary: Canary) -> str:
    title = provider(canary.agent).title
    label = f"{title} {canary.version}" if canary.version else title
    return labelled(canary.status, _COLOURS[canary.status], f"{label}: {canary.detail}")
