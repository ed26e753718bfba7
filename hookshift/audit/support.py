"""`matrix`: what each agent does with each event, decision, tool and payload field, from its capabilities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..canonical import event as ev
from ..canonical import tool as kind
from ..canonical.capability import TOOLS
from ..canonical.decision import EFFECTS
from ..canonical.errors import HookshiftError
from ..canonical.hook import Hook
from ..canonical.note import NOT_PORTABLE, Note
from ..convert.assess import features, matching, outcomes
from ..convert.assess.assessment import Assessment
from ..convert.assess.features import Use
from ..convert.assess.follow_through import follow_through, outcome_with
from ..convert.assess.memory_notes import field_note
from ..convert.assess.supply import OPTIONAL_FIELDS
from ..convert.place.placement import place
from ..providers.base.provider import AnswerPattern, Provider, native_event
from ..providers.catalogue import agents
from ..providers.registry import provider

EVENT, DECISION, TOOL, FIELD = "event", "decision", "tool", "payload-field"
_READS_ALL = features.Traits(fields=frozenset(OPTIONAL_FIELDS))


@dataclass(frozen=True)
class Surface:
    """An agent, or one of its surfaces, such as its CLI, where those differ."""

    agent: Provider
    name: str  # empty where the agent has only one
    evidence: str


@dataclass(frozen=True)
class Feature:
    kind: str
    name: str
    event: str
    native: str = ""  # what the source calls it


@dataclass
class Support:
    source: Provider | None
    surfaces: list[Surface]
    rows: dict[Feature, list[Note]]  # a note for each surface


def support(agent: str | None, targets: list[Provider]) -> Support:
    """With a source `agent`, it covers only what that one's hooks can use. Tested agents come first."""
    source = provider(agent) if agent else None
    if source and not source.is_source:
        raise HookshiftError(f"hooks cannot be read from {agent}")
    surfaces = [
        Surface(each, name, evidence)
        for each in sorted(targets, key=lambda each: not each.capabilities.version)
        if each is not source or len(targets) == 1
        for name, evidence in (each.capabilities.surfaces or {"": each.capabilities.evidence}).items()
    ]
    rows = {feature: [_note(source, feature, surface) for surface in surfaces] for feature in _features(source)}
    return Support(source, surfaces, rows)


def _features(source: Provider | None) -> Iterator[Feature]:
    wires = [each.wire for each in ([source] if source else agents())]
    for event in ev.EVENTS:
        reporting = [on for wire in wires for on in wire.events.values() if event in on.names]
        if source and not reporting:
            continue
        yield Feature(EVENT, event, event, (native_event(source.wire, event) or "") if source else "")
        usable = {effect for on in reporting for effect in on.can | on.reads} if source else _honoured(event)
        yield from (Feature(DECISION, effect, event) for effect in EFFECTS if effect in usable)
    for of in (*kind.BUILT_IN, kind.MCP):
        names = [tool.name for tool in source.wire.tools if tool.kind == of] if source else []
        if names or not source or of == kind.MCP:
            yield Feature(TOOL, of, ev.BEFORE_TOOL, ", ".join(dict.fromkeys(names)))
    for name, events in OPTIONAL_FIELDS.items():
        event = ev.BEFORE_TOOL if ev.BEFORE_TOOL in events else events[0]
        key = features.payload_keys(_hook(source, event)).get(name, "") if source else ""
        if not source or (key and native_event(source.wire, event)):
            yield Feature(FIELD, name, event, key)


def _honoured(event: str) -> set[str]:
    """The effects that some target honours."""
    placements = [place(Hook("", event), each) for each in agents()]
    return {effect for each in placements for sent in each.events() for effect in each.target.wire.effects(sent)}


def _hook(source: Provider | None, event: str) -> Hook:
    return Hook("", event, speaks=source.name) if source else Hook("", event)


def _note(source: Provider | None, feature: Feature, surface: Surface) -> Note:
    if feature.kind == TOOL:
        return _tool_note(feature.name, surface)
    placement = place(_hook(source, feature.event), surface.agent)
    placement.on = [feature.event]  # the source's event may stand for several, each of which has its own row
    if not placement.events():
        placement.natives = []
    assessment = Assessment(placement, _READS_ALL, complete=True, surface=surface.name)
    fires = assessment.event_note()
    if feature.kind == EVENT:
        return fires
    if fires.status == NOT_PORTABLE:
        return assessment.note("event", NOT_PORTABLE, f"There is no {feature.event} event here.", feature.name)
    if feature.kind == FIELD:
        return field_note(assessment, feature.name, feature.name)
    use = Use(AnswerPattern(feature.name, ()), (feature.name,), certain=True)
    following = follow_through(placement, _READS_ALL._replace(uses=(use,)))
    outcome = outcome_with(following, placement, feature.name, surface.name)
    outcome = outcome or outcomes.outcome_of(placement, feature.name, surface.name)
    return assessment.note("answer", outcome.status, f"It {outcome.text}.", feature.name, outcome.remedy)


def _tool_note(of: str, surface: Surface) -> Note:
    placement = place(Hook("", ev.BEFORE_TOOL, tools=[of]), surface.agent)
    note = next(matching.notes(Assessment(placement, _READS_ALL, complete=True)))
    if found := outcomes.caveats_for(placement, TOOLS, surface.name):
        return replace(
            note,
            status=outcomes.status_under(found, surface.name),
            message=f"It has nothing to watch: {found[0].text}.",
        )
    return note
