"""The bridge: `run.py AGENT EVENT`, with the agent's payload on stdin and its answer on stdout."""

from __future__ import annotations

import os
import sys
import time

from ..canonical.decision import DENY, PASS, Answer, Decision, combine
from ..canonical.event import GUARD_EVENTS, SESSION_END, STOP_EVENTS, Event
from .dispatch import Dispatch
from .fit import fit
from .handler import Runner
from .routes import EXIT_CODE_TOO, KEEPS_STOP, KEEPS_TEXTS, load_routes, mark_call
from .selection import concerns
from .text.values import json_object
from .wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .handler import Route, Trace
    from .surroundings.conversation.memory import Memory
    from .wire.base import Json, Wire

    Outcomes = list[tuple[Event, Decision]]  # each event as the hooks left it

MAX_PAYLOAD = 64 << 20
_USUAL_PAYLOAD = 1 << 14  # a read takes time to reserve all the memory that it may need, so the first one is small


def main(folder: str) -> None:
    agent, native = sys.argv[1:3]
    if "HOOKSHIFT_SHLVL" in os.environ:
        from .startup_files import read_skipped_files

        read_skipped_files(os.environ["HOOKSHIFT_SHLVL"], os.environ.get("HOOKSHIFT_BASH_ENV", ""))
    given = sys.stdin.buffer.read(_USUAL_PAYLOAD)
    if len(given) == _USUAL_PAYLOAD:
        given += sys.stdin.buffer.read(MAX_PAYLOAD + 1 - _USUAL_PAYLOAD)
    if os.environ.get("HOOKSHIFT_TRACE") or os.environ.get("HOOKSHIFT_DEBUG", "") not in ("", "0"):
        from .trace import traced

        sys.tracebacklimit = 1000  # Python's usual limit, which the starter took away
        answer = traced(respond, folder, agent, native, given)
    else:
        answer = respond(folder, agent, native, given)
    if EXIT_CODE_TOO in sys.argv[3:]:
        from .startup_files import with_exit_code

        answer = with_exit_code(wire_for(agent), native, answer)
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
    target, hooks, started = wire_for(agent), entry["hooks"], time.monotonic()
    runner = Runner(os.path.dirname(folder), entry["seconds"], trace)
    try:
        payload = _payload(given)
        if "guests" in routes and not target.recognises(payload):
            from .shared_entries import real_target

            target, native = real_target(routes, target, native, payload)
        target, native = target.sender(native, payload)
        root = runner.base
        if routes["scope"] != "project":
            from .shared_entries import working_project

            root = working_project(target, payload)
        events = target.parse_event(native, payload, root)
        if target.agent != agent or "partner" in routes:
            from .shared_entries import still_due

            hooks = still_due(folder, routes, hooks, target, events)
        if routes["scope"] != "project" and any("within" in hook for hook in hooks):
            from .within import due_here

            hooks = due_here(hooks, runner, events[-1])
        deciding = [hook for hook in hooks if hook.get("type") != "journal"]
        memory = _memory(target, events, deciding, runner) if "remembers" in entry else None
        answer, outcomes = _answer(target, events, deciding, runner, routes.get("keeps", []), memory)
        if events[-1].name == SESSION_END and not events[-1].extra_firing:
            _end_session(routes, entry, runner.base, events[-1].session)
    except Exception as error:  # whatever went wrong, a guard must not pass for lack of an answer
        answer, outcomes = _after_error(target, native, entry, error, runner)
    if not os.environ.get("HOOKSHIFT_TRACE"):  # `try` and `verify` only play the agent
        mark_call(folder, target.agent, agent)
    if journal := next((hook for hook in hooks if hook.get("type") == "journal"), None):
        try:
            from .journal.record import Journal

            for event, decision in outcomes:
                Journal(folder, journal, target, routes["scope"]).record(event, decision, time.monotonic() - started)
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


def _end_session(routes: Json, entry: Json, base: str, session: str) -> None:
    if "forgets" in entry:
        from .session_store import SessionStore

        SessionStore(base, session).remove()
    if routes.get("plugins"):
        from .plugin_host.connection import end

        end(base, session)


def _memory(target: Wire, events: list[Event], hooks: list[Route], runner: Runner) -> Memory:
    """Completes the events from the rest of their session."""
    from .surroundings.conversation.memory import Memory

    memory = Memory(runner.base, target, events[-1], runner.deadline)
    for event in events:
        memory.complete(event, [hook for hook in hooks if "needs" in hook and concerns(hook, event)])
    return memory


def _answer(
    target: Wire, events: list[Event], hooks: list[Route], runner: Runner, keeps: list[str], memory: Memory | None
) -> tuple[Answer, Outcomes]:
    """One native event can stand for several canonical ones. The target is answered for the last."""
    decisions, final, translated = [], [], False
    for event in events:
        if event.first_only:
            from . import state

            event.extra_firing = event.extra_firing or not state.is_first(runner.base, event.session, event.name)
        dispatch = Dispatch(target, event, runner)
        if event.name in STOP_EVENTS:
            from .continuation import bounded

            decisions.append(bounded(dispatch, hooks))
        else:
            decisions.append(dispatch.decide(hooks))
        translated = translated or dispatch.translated
        final.append(dispatch.event)
    wanted = combine(decisions)
    if memory and memory.failure:
        wanted = combine([wanted, Decision(failure=memory.failure)])
    if keeps:
        own, wanted = wanted, _with_what_was_kept(keeps, target, events[-1], wanted, runner.base)
        translated = translated or vars(wanted) != vars(own)
    decision = fit(target, events[-1], wanted)
    _trace_decision(runner, target, events[-1], wanted, decision)
    outcomes = list(zip(final, [*decisions[:-1], decision]))
    if memory:
        memory.note(final[-1], decision)
    if not translated and _can_speak_for_itself(events[-1], decision, runner.answers):
        return Answer(runner.answers[0].stdout), outcomes
    answer = target.write_answer(events[-1], decision)
    answer.stderr = answer.stderr or decision.failure
    if decision.exports:
        from .surroundings.env_file import delivered

        answer = delivered(target, decision.exports, answer, events[-1].root, runner.deadline - time.monotonic())
    return answer, outcomes


def _with_what_was_kept(keeps: list[str], target: Wire, event: Event, decision: Decision, base: str) -> Decision:
    if KEEPS_STOP in keeps:
        from .stopping import upheld

        decision = upheld(target, event, decision, base)
    if KEEPS_TEXTS in keeps:
        from .late_delivery import exchanged

        decision = exchanged(target, event, decision, base)
    return decision


def _trace_decision(runner: Runner, target: Wire, event: Event, wanted: Decision, given: Decision) -> None:
    detail = {"agent": target.agent, "event": event.name, "wanted": wanted.verdict, "decision": given.verdict}
    runner.trace("decided", {**detail, "reason": given.reason, "failure": given.failure})


def _can_speak_for_itself(event: Event, decision: Decision, answers: list[Answer]) -> bool:
    """A lone hook of the target's own dialect keeps the parts of its answer that the model has no word for."""
    plain = decision.verdict == PASS and not decision.failure and event.name not in STOP_EVENTS
    return plain and len(answers) == 1 and answers[0].code == 0 and bool(json_object(answers[0].stdout))


def _after_error(target: Wire, native: str, entry: Json, error: Exception, runner: Runner) -> tuple[Answer, Outcomes]:
    """The answer when the bridge itself has failed: a denial where a guard was due, and else only a report."""
    failure = f"hookshift could not handle this {native} event: {error}"
    if native not in target.events:
        return Answer(stderr=failure, code=1), []
    event = Event(target.events[native].names[0], native=native)
    guarded = event.name in GUARD_EVENTS and entry.get("guards")
    decision = Decision(DENY, reason=failure, failure=failure) if guarded else Decision(failure=failure)
    fitted = fit(target, event, decision)
    _trace_decision(runner, target, event, decision, fitted)
    answer = target.write_answer(event, fitted)
    answer.stderr = answer.stderr or failure
    return answer, [(event, fitted)]
