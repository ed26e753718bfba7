"""What came of the event that `try` fired."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from click import style

from ..canonical.decision import ALLOW, ASK, DENY, PASS, Decision
from ..formats.text import one_line, series
from ..providers.base.provider import Provider
from ..simulate.trial import BRIDGE, Trial
from .terminal import labelled, note_lines

_COLOURS = {PASS: "green", ALLOW: "green", ASK: "yellow", DENY: "red"}
_SHOWN_WHEN_EMPTY = ("rewrite", "result")  # an empty one still replaces what was there


def simulated(agent: Provider) -> str:
    """The name of an agent whose part hookshift has played."""
    return f"{agent.title} (simulated{'' if agent.capabilities.version else ' from documentation'})"


def data(trial: Trial, verbose: bool) -> dict[str, Any]:
    found = {
        "decision": trial.decision.verdict,
        **_details(trial.decision),
        "hooks": trial.hooks,
        "failures": trial.failures,
        "notes": [note.to_dict() for note in trial.notes],
    }
    if verbose:
        found["steps"] = trial.steps
    return found


def lines(trial: Trial, verbose: bool) -> Iterator[str]:
    if verbose:
        for step in trial.steps:
            indent = "    " if step.get("bridged") else ""
            yield from (indent + one_line(line) for line in _step_lines(step, trial.agent.title))
    verdict = trial.decision.verdict
    ran = series(trial.hooks) or "no hook"
    yield style(verdict, fg=_COLOURS[verdict], bold=True) + one_line(f": {simulated(trial.agent)} ran {ran}.")
    for key, value in _details(trial.decision).items():
        if value or (key in _SHOWN_WHEN_EMPTY and value is not None):
            yield labelled(key, "cyan", value if isinstance(value, str) else json.dumps(value))
    for failure in trial.failures:
        yield labelled("failure", "red", failure)
    yield from note_lines(trial.notes)


def _details(decision: Decision) -> dict[str, Any]:
    return {
        "reason": decision.reason,
        "context": decision.context,
        "message": decision.message,
        "rewrite": decision.rewrite,
        "result": decision.result,
        "stop": decision.stop,
        "continue": decision.follow_up,
    }


def _step_lines(step: dict[str, Any], title: str) -> Iterator[str]:
    if step["step"] == "decided":
        if step.get("wanted") != step.get("decision"):
            yield f"{step['wanted']} becomes {step['decision']} for {step.get('hook', title)}"
        return
    who = "the bridge" if step["hook"] == BRIDGE else step["hook"]
    if step["step"] == "sent":
        yield f"{who} is sent {json.dumps(step['payload'], ensure_ascii=False)}"
        return
    ending = "runs out of time" if step["code"] is None else f"exits {step['code']}"
    yield f"{who} {ending} after {step['ms']:g} ms"
    for stream in ("stdout", "stderr"):
        if printed := step[stream].strip():
            yield f"  {stream}: {printed}"
