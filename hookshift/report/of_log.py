"""The journal, as `log` shows it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from click import style

from ..audit.log import Entry, Run, time_of
from ..bridge.text.values import string
from ..canonical.decision import ALLOW, ASK, DENY, PASS
from ..formats.text import counted, one_line
from .terminal import heading

_COLOURS = {DENY: "red", ASK: "yellow", ALLOW: "green"}
_SUBJECT_WIDTH = 100


def data(entries: list[Entry], runs: list[Run]) -> dict[str, Any]:
    return {"events": entries, "runs": [asdict(run) for run in runs]}


def damage(count: int) -> str:
    return f"Left out {counted(count, 'damaged line')}."


def lines(entries: list[Entry], runs: list[Run], has_journal: bool) -> Iterator[str]:
    if not has_journal:
        yield "There is no journal yet. `journal: true` in .hookshift/hooks.yaml and `hookshift sync` start one."
        return
    if not entries:
        yield "No event matches."
        return
    denied = sum(entry["decision"] == DENY for entry in entries)
    yield f"{counted(len(entries), 'event')} in {counted(len(runs), 'run')}, {denied} denied."
    width = max(len(entry["agent"]) for entry in entries)
    for entry in entries:
        yield from _entry_lines(entry, width)
    yield heading("\nRuns")
    for run in runs:
        yield one_line(f"{_local(run.started)}  {run.agent.ljust(width)}  {_summary(run)}")


def _entry_lines(entry: Entry, width: int) -> Iterator[str]:
    verdict = entry["decision"]
    shown = style(one_line("" if verdict == PASS else verdict).ljust(5), fg=_COLOURS.get(verdict))
    about = " ".join(filter(None, (entry["event"], string(entry, "tool"), _subject(entry))))
    lead = one_line(f"{_local(entry['time'])}  {entry['agent'].ljust(width)}")
    yield f"{lead}  {shown}  {one_line(about)}{' (tried)' if entry.get('trial') else ''}"
    if why := string(entry, "reason") or string(entry, "failure"):
        who = entry["agent"] if entry.get("refused_by_agent") else entry.get("hook") or "hookshift"
        yield " " * (len(lead) + 9) + one_line(why if why.startswith("hookshift") else f"{who}: {why}")


def _subject(entry: Entry) -> str:
    content = entry.get("content", {})
    inputs = [call.get("input") for call in content.get("calls", ())]
    said = [string(each, key) for each in inputs for key in ("command", "pattern", "url", "query")]
    paths = [path.removeprefix(f"{entry['root']}/") if "root" in entry else path for path in entry.get("paths", ())]
    choices = (
        string(entry, "mcp"),
        "; ".join(filter(None, said + paths)),
        string(entry, "native_tool") or string(entry, "cause"),
        string(content, "text") or string(content, "prompt"),
    )
    text = next(filter(None, choices), "")
    return text if len(text) <= _SUBJECT_WIDTH else text[: _SUBJECT_WIDTH - 3] + "..."


def _summary(run: Run) -> str:
    parts = [run.outcome, counted(run.tool_calls, "tool call"), f"{run.denied} denied"]
    if run.usage.keys() & {"input_tokens", "output_tokens"}:
        parts.append(f"{run.usage.get('input_tokens', 0)} tokens in and {run.usage.get('output_tokens', 0)} out")
    if "cost" in run.usage:
        parts.append(f"cost {run.usage['cost']:g}")
    return f"{run.session or '(no session)'}  {', '.join(parts)}"


def _local(time: str) -> str:
    return f"{time_of(time):%Y-%m-%d %H:%M:%S}"
