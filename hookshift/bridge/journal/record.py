"""The journal: one line for each canonical event, of one shape from every agent. docs/journal.md has the format."""

from __future__ import annotations

import os

from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.decision import DENY, Decision
from ..clock import iso_now
from ..text.values import present
from . import log_file
from .scrub import Scrubber, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event
    from ..handler import Route
    from ..wire.base import Json, Wire

VERSION = 1
NAME = "journal"
MAX_LINE = 64 << 10
MAX_STRING = 2048
COMPLETED, FAILED, CANCELLED = "completed", "failed", "cancelled"
OUTCOMES = {ev.AGENT_STOP: COMPLETED, ev.ERROR: FAILED, ev.AGENT_CANCEL: CANCELLED}
_METADATA_STRING, _METADATA_PATHS = 256, 16  # what an oversized event is cut to, if dropping its content is not enough


class Journal:
    def __init__(self, folder: str, route: Route, target: Wire, scope: str) -> None:
        self.folder, self.route, self.target, self.scope = folder, route, target, scope

    def record(self, event: Event, decision: Decision, seconds: float) -> None:
        if event.extra_firing:
            return
        if event.name == ev.AGENT_STOP:
            self._record_own_refusals(event)
        self._write(event, decision, seconds, present(usage=self._usage(event, decision) or None))

    def _write(self, event: Event, decision: Decision, seconds: float, more: Json) -> None:
        if event.name in self.route["events"]:
            event = event if self.scope == "project" else self._without_guessed_root(event)
            metadata = self._metadata(event, decision, seconds) | more
            content = _content(event) if self.route["content"] else {}
            log_file.append(self.folder, NAME, _line(metadata, content), self.route["max_bytes"])

    def _record_own_refusals(self, end: Event) -> None:
        from .. import state

        try:
            refusals = self.target.own_refusals(end)
        except OSError:
            return  # the run's end is worth having without them
        for call, reason in refusals:
            if state.is_first("refused", self.folder, end.session, call.call_id):
                self._write(call, Decision(DENY, reason=reason), 0.0, {"refused_by_agent": True})

    def _usage(self, event: Event, decision: Decision) -> Json:
        """Of the whole run, at its end. A zero is what an agent says when it does not know."""
        ends = event.name in OUTCOMES and not decision.follow_up
        usage = event.usage if self.route["usage"] and (ends or event.name == ev.SUBAGENT_STOP) else None
        if self.route.get("tally") and (ends or event.name in (ev.AFTER_MODEL, ev.BEFORE_TOOL)):
            from . import tally

            try:
                tally.add(self.folder, event)
                usage = tally.take(self.folder, event) if ends else None
            except OSError:
                pass  # the line is worth having without its tokens
        return {key: value for key, value in (usage or {}).items() if value}

    def _metadata(self, event: Event, decision: Decision, seconds: float) -> Json:
        calls = event.calls
        kinds = [call.kind if call.readable or call.kind == kind.SHELL else kind.OTHER for call in calls]
        outcome = None if decision.follow_up else OUTCOMES.get(event.name)
        is_mcp = kinds[:1] == [kind.MCP]
        return {
            "version": VERSION,
            "time": iso_now(),
            "agent": self.target.agent,
            "session": event.session or None,
            "event": event.name,
            "tool": kinds[0] if kinds else None,
            "decision": decision.verdict,
            "hook": decision.hook or None,
            "duration_ms": round(seconds * 1000, 1),
        } | present(
            reason=decision.reason,
            failure=decision.failure,
            effects=sorted(decision.effects() - {decision.verdict}) or None,
            native_tool=event.tool_name,
            mcp=f"{calls[0].server}/{calls[0].name}" if is_mcp else None,
            call_id=event.call_id,
            paths=_paths(event) or None,
            exit_code=event.exit_code or next((call.exit_code for call in calls if call.exit_code), None),
            tool_duration_ms=event.duration_ms or None,
            root=event.root,
            model=event.model,
            subagent=event.subagent,
            outcome=outcome,
            cause=event.cause or (CANCELLED if outcome == CANCELLED else None),
            trial=bool(os.environ.get("HOOKSHIFT_TRACE")) or None,
        )

    def _without_guessed_root(self, event: Event) -> Event:
        """Where the agent names no folder, the bridge has fallen back on its own."""
        if not event.payload or self.target.stated_root(event.payload):
            return event
        if self.target.parse_event(event.native, event.payload, "")[-1].cwd:
            return event
        event = event.but(root="", cwd="")
        return event.but(calls=tuple(self.target.parse_calls(event))) if _paths(event) else event


def _paths(event: Event) -> list[str]:
    paths = (call.args["path"] for call in event.calls if call.kind in kind.BUILT_IN and "path" in call.args)
    return list(dict.fromkeys(paths))


def _content(event: Event) -> Json:
    calls = [{"kind": call.kind, "input": call.args} for call in event.calls if call.readable]
    prompt = "" if event.name in ev.STOP_EVENTS else event.prompt  # some agents repeat it there
    return present(calls=calls or None, prompt=prompt, result=event.result, reply=event.reply, text=event.text)


def _line(metadata: Json, content: Json) -> bytes:
    marked = {**metadata, "field_truncated": True}
    line = _within_limit(metadata | present(content=content or None), MAX_STRING) or _within_limit(marked, MAX_STRING)
    if line:
        return line
    paths = metadata.get("paths", [])[:_METADATA_PATHS]
    return _within_limit(marked | present(paths=paths or None), _METADATA_STRING)


def _within_limit(record: Json, longest: int) -> bytes:
    """Empty when it does not fit on a line."""
    scrubber = Scrubber(longest, MAX_LINE)
    try:
        line = log_file.line_of(scrubber.clean(record) | present(originals=scrubber.originals or None))
    except (TooLarge, RecursionError):
        return b""
    return line if len(line) <= MAX_LINE else b""
