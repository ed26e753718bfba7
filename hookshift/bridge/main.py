"""The bridge: `run.py AGENT EVENT`, with the agent's payload on stdin and its answer on stdout."""

from __future__ import annotations

import os
import sys
import time

from ..canonical.decision import DENY, PASS, Answer, Decision, combine
from ..canonical.event import GUARD_EVENTS, SESSION_END, STOP_EVENTS, Event
from ..formats.values import json_object
from ..providers.wire import wire_for
from .dispatch import Dispatch
from .fit import fit
from .handler import Runner
from .routes import load_routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..providers.wire import Json, Wire
    from .handler import Route, Trace

    Outcomes = list[tuple[Event, Decision]]  # each event as the hooks left it

MAX_PAYLOAD = 64 << 20
_USUAL_PAYLOAD = 1 << 14


def main(folder: str) -> None:
    agent, native = sys.argv[1:3]
    given = sys.stdin.buffer.read(_USUAL_PAYLOAD)  # a read reserves all the memory that it may need
    if len(given) == _USUAL_PAYLOAD:
        given += sys.stdin.buffer.read(MAX_PAYLOAD + 1 - _USUAL_PAYLOAD)
    if os.environ.get("HOOKSHIFT_TRACE") or os.environ.get("HOOKSHIFT_DEBUG", "") not in ("", "0"):
        from .trace import traced

        answer = traced(respond, folder, agent, native, given)
    else:
        answer = respond(folder, agent, native, given)
    for stream, text in ((sys.stdout, answer.stdout), (sys.stderr, answer.stderr)):
        stream.buffer.write(text.encode(errors="backslashreplace"))
        stream.flush()
    os._exit(answer.code or 0)  # skips the interpreter's tear-down


def respond(folder: str, agent: str, native: str, given: bytes, trace: Trace | None = None) -> Answer:
    try:
        routes = load_routes(folder, agent)
        entry = routes["events"].get(native, {"seconds": 0, "hooks": []})
    except (OSError, ValueError, LookupError, TypeError) as error:
        # As with a missing bridge, the entry's own fallback decides.
        return Answer(stderr=f"hookshift cannot read its routes: {error}\n", code=1)
    host, hooks, started = wire_for(agent), entry["hooks"], time.monotonic()
    runner = Runner(os.path.dirname(folder), entry["seconds"], trace)
    try:
        payload = _payload(given)
        if "guests" in routes and not host.recognises(payload):
            from .hosts import real_host

            host, native = real_host(routes, host, native, payload)
        events = host.decode(native, payload, _project_root(runner.base, routes, host, payload))
        if host.agent != agent or "partner" in routes:
            from .hosts import still_due

            hooks = still_due(folder, routes, hooks, host, events)
        answer, outcomes = _answer(host, events, [hook for hook in hooks if hook.get("type") != "journal"], runner)
        if routes.get("plugins") and events[-1].name == SESSION_END and not events[-1].surplus:
            from .plugin_host import end

            end(runner.base, events[-1].session)
    except Exception as error:  # whatever went wrong, a guard must not pass for lack of an answer
        answer, outcomes = _refusal(host, native, entry, error, runner)
    if journal := next((hook for hook in hooks if hook.get("type") == "journal"), None):
        try:
            from .journal import Journal

            for event, decision in outcomes:
                Journal(folder, journal, host, routes["scope"]).record(event, decision, time.monotonic() - started)
        except Exception as error:  # the agent goes on without its journal
            runner.trace("decided", {"journal_error": str(error)})
    return answer


def _payload(given: bytes) -> Json:
    if len(given) > MAX_PAYLOAD:
        raise ValueError(f"the payload is larger than {MAX_PAYLOAD >> 20} MB")
    payload = json_object(given.decode(errors="replace"))
    if payload is None:
        raise ValueError("the payload is not a JSON object")
    return payload


def _project_root(base: str, routes: Json, host: Wire, payload: Json) -> str:
    if routes["scope"] == "project":
        return base
    from .hosts import working_project

    return working_project(host, payload)


def _answer(host: Wire, events: list[Event], hooks: list[Route], runner: Runner) -> tuple[Answer, Outcomes]:
    decisions, final, translated = [], [], False
    for event in events:
        if event.first_only:
            from . import state

            event.surplus = event.surplus or not state.is_first(runner.base, event.session, event.name)
        dispatch = Dispatch(host, event, runner)
        if event.name in STOP_EVENTS:
            from .continuation import bounded

            decisions.append(bounded(dispatch, hooks))
        else:
            decisions.append(dispatch.decide(hooks))
        translated = translated or dispatch.translated
        final.append(dispatch.event)
    wanted = combine(decisions)
    decision = fit(host, events[-1], wanted)
    _trace_decision(runner, host, events[-1], wanted, decision)
    outcomes = list(zip(final, [*decisions[:-1], decision]))
    if not translated and _can_speak_for_itself(events[-1], decision, runner.answers):
        return Answer(runner.answers[0].stdout), outcomes
    answer = host.answer(events[-1], decision)
    answer.stderr = answer.stderr or decision.failure
    return answer, outcomes


def _trace_decision(runner: Runner, host: Wire, event: Event, wanted: Decision, given: Decision) -> None:
    detail = {"agent": host.agent, "event": event.name, "wanted": wanted.verdict, "decision": given.verdict}
    runner.trace("decided", {**detail, "reason": given.reason, "failure": given.failure})


def _can_speak_for_itself(event: Event, decision: Decision, answers: list[Answer]) -> bool:
    """A lone hook of the host's own dialect keeps the parts of its answer that the model has no word for."""
    plain = decision.verdict == PASS and not decision.failure and event.name not in STOP_EVENTS
    return plain and len(answers) == 1 and answers[0].code == 0 and bool(json_object(answers[0].stdout))


def _refusal(host: Wire, native: str, entry: Json, error: Exception, runner: Runner) -> tuple[Answer, Outcomes]:
    failure = f"hookshift could not handle this {native} event: {error}"
    if native not in host.events:
        return Answer(stderr=failure, code=1), []
    event = Event(host.events[native].names[0], native=native)
    guarded = event.name in GUARD_EVENTS and entry.get("guards")
    decision = Decision(DENY, reason=failure, failure=failure) if guarded else Decision(failure=failure)
    fitted = fit(host, event, decision)
    _trace_decision(runner, host, event, decision, fitted)
    answer = host.answer(event, fitted)
    answer.stderr = answer.stderr or failure
    return answer, [(event, fitted)]
