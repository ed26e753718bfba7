"""Stands in for an agent: fires one event through the hooks that its files register, and reads them by its rules."""

from __future__ import annotations

import json
import math
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..bridge import selection
from ..bridge.plugin_host import connection
from ..bridge.routes import load_routes
from ..bridge.wire.lookup import wire_for
from ..canonical import event as ev
from ..canonical import tool as kind
from ..canonical.capability import FIRES
from ..canonical.decision import DENY, STRICTNESS, Decision, combine
from ..canonical.errors import HookshiftError
from ..canonical.event import Event
from ..canonical.hook import Hook
from ..canonical.note import APPROXIMATED, NOT_PORTABLE, Note
from ..convert.assess.hook_notes import missing_scripts
from ..convert.assess.outcomes import caveats
from ..convert.place.placement import NATIVE_TYPES
from ..convert.place.routes import max_wait
from ..convert.plan import project_scope
from ..convert.scripts.hook_code import code_of
from ..convert.scripts.naming import suggested_name
from ..convert.sources.discover import Names
from ..providers.base.layout import FOLDER
from ..providers.base.project import Project
from ..providers.base.provider import Found, Provider, native_event, native_of
from ..providers.base.registration import BROKEN
from .agents_shell import AgentRunner
from .case import Case
from .loaded import loaded

BRIDGE = "hookshift"
# One made-up payload is enough for these in every agent.
_SELF_CONTAINED = (ev.SESSION_START, ev.BEFORE_PROMPT, ev.BEFORE_TOOL, *ev.RESULT_EVENTS)
CANNOT_SIMULATE = "too little is known of {}'s events to fire one through its hooks"


@dataclass
class Trial:
    agent: Provider
    event: Event
    decision: Decision = field(default_factory=Decision)
    # What each hook was `sent` and `printed`, and what the bridge `decided`. The bridge's own steps have `bridged`.
    steps: list[dict[str, Any]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    # The effects that the answers have on some surface of the agent, such as its editor extension.
    on_other_surfaces: set[str] = field(default_factory=set)

    @property
    def hooks(self) -> list[str]:
        """The user's hooks that ran."""
        return list(dict.fromkeys(step["hook"] for step in self.steps if step.get("hook", BRIDGE) != BRIDGE))

    @property
    def wanted(self) -> str | None:
        """The verdict of the bridged hooks, before the bridge fitted it to what the agent can do."""
        return max((step["wanted"] for step in self.steps if "agent" in step), key=STRICTNESS.index, default=None)

    def note(self, code: str, status: str, message: str, remedy: str | None = None) -> None:
        self.notes.append(Note(code, status, message, target=self.agent.name, remedy=remedy))


def can_simulate(agent: Provider) -> bool:
    """Only a source's wire can write its payloads and read its answers."""
    return agent.is_source


def fire(project: Project, agent: Provider, case: Case, working_folder: Path, awaits_async: bool = False) -> Trial:
    """`working_folder` is the project that the agent is in, which at user scope is not `project`."""
    if not can_simulate(agent):
        raise HookshiftError(CANNOT_SIMULATE.format(agent.title))
    project_scope.refuse_named(project, [agent.name])
    if case.event in agent.own_events and case.event not in agent.simulation_wire.events:
        raise HookshiftError(f"too little is known of {agent.title}'s {case.event} event to fire it")
    event = case.as_event(agent.simulation_wire, str(working_folder), session=str(uuid.uuid4()))
    reading = loaded(project, agent)
    trial = Trial(agent, event, notes=reading.notes)
    natives = _natives(trial, case)
    # The bridge keeps its state under TMPDIR, so a trial leaves none behind and meets none of a real session.
    with tempfile.TemporaryDirectory(prefix="hookshift-", ignore_cleanup_errors=True) as scratch:
        firing = _Firing(project, trial, Path(scratch), awaits_async and agent.capabilities.late_context)
        try:
            due = [(each, native) for each in reading.found if (native := _heard_as(agent, each.hook)) in natives]
            decision = combine([firing.run(each, native) for each, native in due])
            trial.decision = decision.but(rewrite=None) if decision.verdict == DENY else decision
        finally:
            firing.end_plugin_hosts()
    if trial.steps:
        _note_limits(trial)
    return trial


def _note_limits(trial: Trial) -> None:
    name, title = trial.event.name, trial.agent.title
    for effect in (FIRES, *sorted(trial.decision.effects() | trial.on_other_surfaces)):
        for caveat in caveats(trial.agent, [name], effect):
            trial.note("target-gap", APPROXIMATED, f"In {title}, {caveat.text}.", caveat.remedy or None)
    heard = name in (*_SELF_CONTAINED, *(step.get("event") for step in trial.steps))
    if not heard and any(step.get("hook") == BRIDGE for step in trial.steps):
        message = f"The bridge heard no {name}: {title} reports it only in a real session, so this shows nothing of it."
        trial.note("event", NOT_PORTABLE, message)


def _natives(trial: Trial, case: Case) -> list[str]:
    """The agent's events that report this one."""
    wire, event, title = trial.agent.wire, trial.event, trial.agent.title
    if case.event in trial.agent.own_events:
        return [str(case.event)]
    call = event.calls[0] if event.calls else None
    if call and call.kind != kind.MCP and not wire.tool_for(call):
        trial.note("matcher", NOT_PORTABLE, f"{title} has no {call.kind} tool, so no hook sees this.")
        return []
    related = set(ev.RESULT_EVENTS) if event.name in ev.RESULT_EVENTS else {event.name}
    natives = [
        native
        for native, on in wire.events.items()
        if event.name in on.also or (related & set(on.names) and wire.fires(event.but(native=native)))
        if not (call and on.kinds) or call.kind in on.kinds
    ]
    if not natives:
        trial.note("event", NOT_PORTABLE, f"{title} has no event for this {event.name}, so no hook sees it.")
    return [case.event] if case.event in natives else natives


def _heard_as(agent: Provider, hook: Hook) -> str:
    """A hook in another agent's file goes by the name that it has there, where this agent knows that name too."""
    own = native_of(wire_for(hook.speaks), hook)
    return own if own in agent.simulation_wire.events else native_event(agent.wire, hook.event) or ""


class _Firing:
    def __init__(self, project: Project, trial: Trial, scratch: Path, awaits_async: bool) -> None:
        self.project, self.trial, self.scratch, self.awaits_async = project, trial, scratch, awaits_async
        self.agent, self.wire = trial.agent, trial.agent.simulation_wire
        self.bridge_trace = scratch / "trace"
        self.runner = AgentRunner(str(project.root), math.inf, self._record)
        self.names = Names([BRIDGE])

    def run(self, found: Found, native: str) -> Decision:
        hook_code = code_of(self.project, found.hook)
        name = BRIDGE if found.is_bridge else self.names.take(found.hook.name or suggested_name(found.hook, hook_code))
        hook = replace(found.hook, name=name)
        event, route = self._view(native), self._route(hook, native, found.is_bridge)
        if not selection.whole_view(route, self.wire, event):
            return Decision()
        if hook.type in NATIVE_TYPES:
            self.trial.note("handler-type", NOT_PORTABLE, f"Only the agent can run the {hook.type} handler {name}.")
            return Decision()
        decision = self.runner.run(route, self.wire, event, self.wire.write_event(event))
        if self.agent.capabilities.surfaces:
            self.trial.on_other_surfaces |= self.agent.wire.parse_answer(event, self.runner.answers[-1]).effects()
        if not found.is_bridge:
            self.trial.failures += [decision.failure] if decision.failure else self._missing([hook])
        elif not self.trial.failures:
            answer = self.runner.answers[-1]
            is_broken = decision.failure or BROKEN in answer.stdout + answer.stderr
            self.trial.failures += [BROKEN] if is_broken else self._missing(self._bridged(hook.agent))
        return decision

    def _missing(self, hooks: list[Hook]) -> list[str]:
        """Python exits 2 when its script is missing, which most agents take for a denial and not for a failure."""
        notes = [note for hook in hooks for note in missing_scripts(hook, code_of(self.project, hook))]
        return list(dict.fromkeys(f"hookshift: the hook {note.hook}: {note.message}" for note in notes))

    def _bridged(self, agent: str) -> list[Hook]:
        """The hooks that the bridge has run."""
        ran = {step.get("hook") for step in self.trial.steps if "bridged" in step}
        entries = load_routes(str(self.project.path(FOLDER)), agent)["events"].values() if ran else ()
        routes = [route for entry in entries for route in entry["hooks"] if route["name"] in ran]
        return [Hook.from_dict({**route, "event": self.trial.event.name}) for route in routes]

    def _view(self, native: str) -> Event:
        event = self.trial.event.but(native=native)
        if event.name == ev.SESSION_START:  # some agents report it with the first prompt
            event.name = self.wire.events[native].names[0]
        for call in event.calls:
            event = event.but(tool_name=self.wire.name_of(call), tool_input=self.wire.input_of(call, event))
        return event

    def _route(self, hook: Hook, native: str, is_bridge: bool) -> dict[str, Any]:
        route = hook.to_dict() | {"native": native, "background": hook.background, "kinds": [*kind.BUILT_IN, kind.MCP]}
        if hook.background and self.awaits_async:
            route |= {"background": False, "blocking": False}
        if hook.type != "plugin":  # a plugin's time would include starting its host
            route["timeout"] = min(hook.timeout or self.wire.default_timeout, max_wait(self.agent, native))
        if is_bridge:
            route["env"] = {**hook.env, "TMPDIR": str(self.scratch), "HOOKSHIFT_TRACE": str(self.bridge_trace)}
        elif script := self.agent.script(hook):
            route["script"] = str(self.project.path(script))
        return route

    def _record(self, step: str, detail: dict[str, Any]) -> None:
        for inner in self._bridge_steps():
            self.trial.steps.append({**inner, "bridged": True})
            if inner.get("failure"):
                self.trial.failures.append(inner["failure"])
        self.trial.steps.append({"step": step, **detail})

    def _bridge_steps(self) -> Iterator[dict[str, Any]]:
        if self.bridge_trace.exists():
            yield from map(json.loads, self.bridge_trace.read_bytes().splitlines())
            self.bridge_trace.unlink()

    def end_plugin_hosts(self) -> None:
        """Ours, and those that the bridge started."""
        connection.end(self.runner.base, self.trial.event.session)
        for address in filter(Path.is_socket, self.scratch.glob("hookshift-*/*")):
            deadline = time.monotonic() + 2
            with suppress(OSError):
                if link := connection.connect(str(address), deadline):
                    connection.ask(link, '{"end":true}', deadline)
                    link.close()
