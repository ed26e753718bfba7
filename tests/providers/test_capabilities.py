"""What each wire declares holds against what it writes and reads."""

from importlib import import_module

import pytest

from hookshift.bridge.fit import fit
from hookshift.bridge.wire.lookup import wire_for, wire_module
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.canonical.decision import EFFECTS, Answer, Decision
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from hookshift.providers.registry import provider
from tests.providers.recordings import AGENTS, ROOT, recordings

TEXT = 'why "é"\n$x'
ARGS = {
    kind.SHELL: {"command": 'echo "é" $x\nls'},
    kind.READ: {"path": "/project/a b.txt"},
    kind.WRITE: {"path": "/project/a b.txt", "content": "one\ntwo\n"},
    kind.EDIT: {"path": "/project/a b.txt", "old": "one", "new": "two"},
    kind.DELETE: {"path": "/project/a b.txt"},
    kind.SEARCH: {"pattern": "one"},
    kind.WEB_SEARCH: {"query": "one"},
    kind.WEB_FETCH: {"url": "https://example.com/a"},
    kind.AGENT: {"prompt": "one"},
    kind.MCP: {"text": "one"},
}
DIALECTS = [f"{agent}/{dialect}".rstrip("/") for agent in AGENTS for dialect in import_module(wire_module(agent)).WIRES]


def shown(wire, native, of):
    """The event as it comes back after the wire has written it."""
    event = Event(
        wire.events[native].names[0], native=native, root=ROOT, cwd=ROOT, session="s", prompt="do it", result="out"
    )
    if event.name in ev.TOOL_EVENTS:
        call = ToolCall(of, dict(ARGS[of]), name="greet", server="demo" if of == kind.MCP else "")
        event = event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))
    return event, wire.write_event(event)


def decision_with(effect, event):
    rewrites = {ev.BEFORE_PROMPT: TEXT, ev.BEFORE_MODEL: [{"role": "user", "content": TEXT}]}
    fields = {
        "context": {"context": TEXT},
        "rewrite": {"rewrite": rewrites.get(event.name, event.tool_input)},
        "replace": {"result": TEXT},
        "stop": {"stop": True, "reason": TEXT},
        "continue": {"follow_up": TEXT},
    }
    decision = Decision(**fields.get(effect, {"verdict": effect, "reason": TEXT}))
    if event.name == ev.PERMISSION and effect == "rewrite":
        decision.verdict = "allow"
    return decision


def as_the_agent_gets_it(wire, event, decision):
    answer = wire.write_answer(event, fit(wire, event, decision))
    return wire.parse_answer(
        event, Answer(answer.stdout, answer.stderr, wire.relayed_codes.get(answer.code, answer.code))
    )


def decoded(agent, native, effect=""):
    wire = wire_for(agent)
    kinds = wire.events[native].kinds or ((kind.MCP,) if (agent, effect) == ("cursor", "replace") else (kind.SHELL,))
    return wire.parse_event(native, shown(wire, native, kinds[0])[1], ROOT)[-1]


EVENTS = [(agent, native) for agent in AGENTS for native in wire_for(agent).events]
DECLARED = [
    (agent, native, effect) for agent, native in EVENTS for effect in sorted(wire_for(agent).events[native].can)
]


@pytest.mark.parametrize(("agent", "native", "effect"), DECLARED)
def test_a_declared_effect_reads_back(agent, native, effect):
    wire, event = wire_for(agent), decoded(agent, native, effect)
    assert effect in EFFECTS
    decision = decision_with(effect, event)
    read = as_the_agent_gets_it(wire, event, decision)
    assert effect in read.effects()
    field = {
        "deny": "reason",
        "context": "context",
        "rewrite": "rewrite",
        "replace": "result",
        "continue": "follow_up",
    }.get(effect)
    if field:
        assert getattr(read, field) == getattr(decision, field)
    assert read.verdict != "allow" or decision.verdict == "allow"


@pytest.mark.parametrize(("agent", "native"), EVENTS)
def test_no_objection_has_no_effect(agent, native):
    read = as_the_agent_gets_it(wire_for(agent), decoded(agent, native), Decision())
    assert (read.effects(), read.failure) == (set(), "")


def carried():
    for speaks in DIALECTS:
        wire = wire_for(speaks)
        for native, on in wire.events.items():
            if on.names[0] in (ev.BEFORE_TOOL, ev.AFTER_TOOL):
                kinds = {tool.kind for tool in wire.tools} | {kind.MCP}
                yield from ((speaks, native, of) for of in ARGS if of in kinds and of in (on.kinds or kinds))


# Where the agent's own payload has no room for a kind or an argument.
BLURRED_KINDS = {
    ("cursor", "preToolUse", kind.EDIT): kind.WRITE,
    ("cursor", "postToolUse", kind.EDIT): kind.WRITE,
    ("cursor", "afterFileEdit", kind.WRITE): kind.EDIT,
    ("kiro", "PostFileSave", kind.WRITE): kind.EDIT,
}


@pytest.mark.parametrize(("speaks", "native", "of"), list(carried()))
def test_a_call_survives_being_written_and_read(speaks, native, of):
    agent = speaks.partition("/")[0]
    hearer = wire_for(agent if agent == "cline" else speaks)
    event, payload = shown(wire_for(speaks), native, of)
    (call,) = hearer.parse_event(native, payload, ROOT)[-1].calls
    assert call.kind == BLURRED_KINDS.get((agent, native, of), of)
    expected = event.calls[0].args
    if call.kind != of or native.startswith("PostFile"):
        expected = {"path": expected["path"]}
    assert {key: call.args.get(key) for key in expected} == expected
    if of == kind.MCP:
        assert (call.server, call.name) == ("" if agent == "cursor" and "ToolUse" in native else "demo", "greet")


@pytest.mark.parametrize("agent", AGENTS)
def test_declarations_name_what_the_wire_has(agent):
    owner = provider(agent)
    reported = {name: on for on in owner.wire.events.values() if on.entry for name in (*on.names, *on.also)}
    for caveat in owner.capabilities.caveats:
        assert set(caveat.events) <= set(reported), caveat
    assert set(owner.capabilities.max_wait) <= {"", *owner.wire.events}
    assert not set(owner.own_events) & set(owner.wire.events)
    unconfirmed = [tool.name for tool in owner.wire.tools if tool.unconfirmed]
    assert all(any(name in gap for gap in owner.capabilities.gaps) for name in unconfirmed)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_supplied_field_is_filled_in_the_agents_payloads(agent):
    events = [each.event() for each in recordings(agent) if each.is_portable]
    for field, names in provider(agent).capabilities.supplies.items():
        relevant = [event for event in events if event.name in names]
        assert not relevant or any(getattr(event, field) for event in relevant), field
