"""Every agent's answers against its fixtures: what it reads, what it declares and what it writes."""

import json

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.canonical.decision import EFFECTS, Decision
from hookshift.providers.registry import provider
from tests.providers.contract import samples
from tests.providers.contract.evidence import (
    AGENTS,
    DIALECTS,
    agent_of,
    answers_on,
    contract,
    is_shown,
    known_answers,
    leaves,
    payloads,
)

TOOLS = {"mcp": kind.MCP, "apply_patch": kind.WRITE}
# An agent whose hooks hookshift cannot take has no parser for their answers.
PARSED = [each for agent in AGENTS if provider(agent).is_source for each in known_answers(agent)]
EVENTS = [(agent, native) for agent in AGENTS for native in wire_for(agent).events]
DECLARED = [
    (agent, native, effect) for agent, native in EVENTS for effect in sorted(wire_for(agent).events[native].can)
]


def event_for(speaks, native, tool=None):
    """A payload of the agent's own, or a made-up one where the agent has none."""
    wire = wire_for(speaks)
    of = TOOLS.get(tool) or samples.kinds_on(wire, native)[0]
    recorded_first = sorted(payloads(agent_of(speaks)), key=lambda each: "/documented/" in each.id)
    for payload in recorded_first:
        if payload.native != native or payload.speaks != speaks:
            continue
        event = payload.event()
        is_usual = event.name == wire.events[native].names[0] and not event.subagent
        if is_usual and (not event.calls or event.calls[0].kind == of):
            return event
    return samples.heard(wire, native, of)


def event_that_honours(agent, native, effect):
    """Some effects work for one kind of tool only, which the first fixture with the effect names."""
    rows = [each.row for each in answers_on(agent, native) if effect in each.effects]
    return event_for(agent, native, rows[0].get("tool") if rows else None)


@pytest.mark.parametrize("known", PARSED, ids=lambda each: each.id)
def test_a_fixture_answer_parses_to_its_effect(known):
    event, expected = event_for(known.speaks, known.native, known.row.get("tool")), known.effects
    if not known.is_recorded:
        event = event.but(prompt="PROMPT", result="RESULT")
    read = wire_for(known.speaks).parse_answer(event, known.answer).effects()
    if known.is_recorded:
        if "allow" not in expected and "approval" not in known.row.get("note", ""):
            read.discard("allow")  # every call was approved in these runs, so an allow could not show
        if "deny" in read:
            read.discard("rewrite")  # nothing runs
        if event.name in (ev.BEFORE_PROMPT, *ev.STOP_EVENTS):
            # A run ends with a blocked prompt or a finished turn, whether or not a hook also stopped it.
            read, expected = read - {"stop"}, expected - {"stop"}
    assert read == expected, known.row


@pytest.mark.parametrize("agent", AGENTS)
def test_an_event_declares_the_effects_that_fixtures_show_and_no_others(agent):
    shown = {f"{each.native} {effect}" for each in known_answers(agent) for effect in each.effects}
    declared = set()
    for speaks in DIALECTS:
        if agent_of(speaks) == agent:
            for native, on in wire_for(speaks).events.items():
                assert on.can | on.reads <= set(EFFECTS)
                declared |= {f"{native} {effect}" for effect in on.can | on.reads}
    assert shown - declared == set()
    assert declared - shown == set(contract(agent).get("effects_without_answer", ()))


@pytest.mark.parametrize("agent", AGENTS)
def test_an_effect_that_was_seen_is_dependable_unless_the_contract_says_why_not(agent):
    events = wire_for(agent).events
    recorded = [each for each in known_answers(agent) if each.is_recorded]
    unused = {f"{each.native} {effect}" for each in recorded for effect in each.effects - events[each.native].can}
    assert unused == set(contract(agent).get("effects_not_dependable", ()))


def document(answer):
    try:
        return json.loads(answer.stdout)
    except ValueError:
        return answer.stdout


def channels(answer):
    """The exit code, and what each stream holds."""
    stdout = "object" if isinstance(document(answer), dict) else "text"
    return answer.code, stdout if answer.stdout.strip() else "", bool(answer.stderr.strip())


def unknown_parts(written, fixtures, event):
    """The keys of a written answer that no fixture has, or that hold a fixed value which no fixture has."""
    shown = [leaf for each in fixtures for leaf in leaves(document(each.answer))]
    given = {(path.rpartition(".")[2], json.dumps(value)) for path, value in leaves(event.payload)}
    unknown = set()
    for path, value in leaves(document(written), whole=[event.tool_input or samples.TEXT]):
        parent, _, key = path.rpartition(".")
        is_text = isinstance(value, str) and samples.TEXT in value
        if is_text or value in (event.tool_input, event.result, event.prompt) or (path, "ANY") in shown:
            is_known = is_shown(path, dict(shown))
        else:
            is_handed_back = (key, json.dumps(value)) in given and is_shown(parent, dict(shown))
            is_known = is_handed_back or (path, value) in shown
        if not is_known:
            unknown.add(path)
    return unknown


def backed():
    for agent, native, effect in DECLARED:
        if f"{native} {effect}" not in contract(agent).get("effects_without_answer", ()):
            yield agent, native, effect


@pytest.mark.parametrize(("agent", "native", "effect"), list(backed()))
def test_a_written_answer_has_only_what_a_fixture_with_its_effect_has(agent, native, effect):
    event = event_that_honours(agent, native, effect)
    written = samples.as_the_agent_gets_it(wire_for(agent), event, samples.decision_with(effect, event))
    fixtures = [each for each in answers_on(agent, native) if effect in each.effects]
    alike = [each for each in fixtures if channels(each.answer) == channels(written)]
    assert alike, vars(written)
    # A fixture with several effects shows keys that this effect alone must not write.
    fewest = min(len(each.effects) for each in alike)
    unknown = unknown_parts(written, [each for each in alike if len(each.effects) == fewest], event)
    excused = {
        each for each in contract(agent).get("keys_without_answer", ()) if each.startswith(f"{native} {effect} ")
    }
    assert {f"{native} {effect} {key}" for key in unknown} == excused


@pytest.mark.parametrize(("agent", "native"), EVENTS)
def test_no_objection_is_written_as_an_answer_that_has_no_effect(agent, native):
    wire, event = wire_for(agent), event_for(agent, native)
    written = samples.as_the_agent_gets_it(wire, event, Decision())
    if provider(agent).is_source:
        read = wire.parse_answer(event, written)
        assert (read.effects(), read.failure) == (set(), "")
    harmless = [each for each in known_answers(agent) if not each.effects]
    alike = [each for each in harmless if channels(each.answer) == channels(written)]
    assert alike, vars(written)
    assert not document(written) or unknown_parts(written, alike, event) == set()


@pytest.mark.parametrize(("agent", "native", "effect"), [each for each in DECLARED if provider(each[0]).is_source])
def test_a_written_answer_reads_back_with_its_text(agent, native, effect):
    wire = wire_for(agent)
    calls = event_that_honours(agent, native, effect).calls
    event = samples.heard(wire, native, calls[0].kind if calls else None)
    decision = samples.decision_with(effect, event)
    read = wire.parse_answer(event, samples.as_the_agent_gets_it(wire, event, decision))
    assert effect in read.effects()
    assert read.verdict != "allow" or decision.verdict == "allow"
    fields = {"context": "context", "rewrite": "rewrite", "replace": "result", "continue": "follow_up"}
    if native not in contract(agent).get("refusals_without_reason", ()):
        fields["deny"] = "reason"
    if effect in fields:
        assert getattr(read, fields[effect]) == getattr(decision, fields[effect])


@pytest.mark.parametrize("agent", AGENTS)
def test_a_message_for_the_user_is_written_under_a_key_that_a_fixture_has(agent):
    wire, written = wire_for(agent), set()
    for native in wire.events:
        answer = samples.as_the_agent_gets_it(wire, event_for(agent, native), Decision(message=samples.TEXT))
        written |= {path for path, value in leaves(document(answer)) if value == samples.TEXT}
    shown = {path for each in known_answers(agent) for path, _ in leaves(document(each.answer))}
    assert written <= shown
