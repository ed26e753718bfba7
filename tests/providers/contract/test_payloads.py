"""Every agent's events and tools against its payload fixtures: what it reads, what it declares and what it writes."""

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.providers.registry import provider
from tests.providers.contract import samples
from tests.providers.contract.evidence import AGENTS, DIALECTS, agent_of, contract, is_shown, leaves, payloads
from tests.providers.recordings import ROOT, dialects, recording

ALL = [each for agent in AGENTS for each in payloads(agent)]
SOURCES = [agent for agent in AGENTS if provider(agent).is_source]
# Fields that only some agents send, all filled, so that a wire writes every key that it has.
OPTIONAL = {"transcript": "/t", "model": "m", "mode": "default", "reply": "r", "text": "t", "call_id": "c"}


def described(payload):
    """What a payload was read as, in the words of contract.json."""
    if not payload.is_portable:
        return "own" if payload.native in provider(payload.agent).own_events else "unused"
    event = payload.event()
    words = [event.name, *(call.kind for call in event.calls)]
    if event.extra_firing:
        words.append("extra")
    if not all(call.readable for call in event.calls):
        words.append("unreadable")
    return " ".join(words)


@pytest.mark.parametrize("agent", AGENTS)
def test_each_payload_parses_to_its_stated_event_and_calls(agent):
    assert payloads(agent)
    assert {each.id.partition("/")[2]: described(each) for each in payloads(agent)} == contract(agent)["payloads"]


@pytest.mark.parametrize("payload", [each for each in ALL if each.is_portable], ids=lambda each: each.id)
def test_a_payload_fills_the_fields_that_every_hook_counts_on(payload):
    event = payload.event()
    assert event.cwd.startswith(ROOT)
    assert event.session or payload.native in contract(payload.agent).get("events_without_session", ())
    if event.name == ev.BEFORE_PROMPT and payload.wire.events[payload.native].entry and not event.extra_firing:
        assert event.prompt
    for call in event.calls:
        if call.kind.startswith("file_"):
            assert call.args["path"].startswith(f"{ROOT}/")
        if call.kind == kind.MCP:
            assert (call.server, call.name) in (
                ("notes", "add_note"),
                (server_on(payload.agent, payload.native), "add_note"),
                (server_on(payload.agent, payload.native), "greet"),
            )
            assert call.args.keys() in ({"text"}, {"name"})


def server_on(agent, native):
    return "" if native in contract(agent).get("events_without_server", ()) else "demo"


@pytest.mark.parametrize("agent", AGENTS)
def test_each_event_has_a_payload_or_is_listed_as_lacking_one(agent):
    declared = {native for speaks in dialects(agent) for native in wire_for(speaks).events}
    lacking = declared - {each.native for each in payloads(agent)}
    assert lacking == set(contract(agent).get("events_without_payload", ()))


def keys_of(payload, *, whole=()):
    return {path for path, _ in leaves(payload, whole=whole)}


@pytest.mark.parametrize("agent", SOURCES)
def test_a_written_payload_has_only_keys_that_the_agents_payloads_have(agent):
    own = [each for each in payloads(agent) if each.is_portable]
    shown = {key for each in own for key in keys_of(each.payload)}
    sampled = {(each.native, each.event().tool_name) for each in own}
    written = set()
    for speaks in dialects(agent):
        wire = wire_for(speaks)
        for native in wire.events:
            for of in samples.kinds_on(wire, native):
                event = samples.event_on(wire, native, of, **OPTIONAL)
                if (native, event.tool_name) in sampled:
                    written |= keys_of(wire.write_event(event), whole=[event.tool_input] if event.calls else [])
    unknown = {key for key in written if not is_shown(key, shown)}
    assert unknown == set(contract(agent).get("keys_without_payload", ()))


@pytest.mark.parametrize("agent", SOURCES)
def test_a_written_tool_input_has_only_keys_that_the_tools_payloads_have(agent):
    shown = {}
    for event in (each.event() for each in payloads(agent) if each.is_portable):
        shown.setdefault(event.tool_name, set()).update(keys_of(event.tool_input))
    unknown = set()
    for wire in map(wire_for, dialects(agent)):
        native = next(native for native, on in wire.events.items() if on.names[0] == ev.BEFORE_TOOL)
        for of in {tool.kind for tool in wire.tools} & samples.ARGS.keys():
            event = samples.event_on(wire, native, of)
            if event.tool_name in shown and event.tool_input:
                keys = keys_of(event.tool_input)
                unknown |= {f"{event.tool_name} {key}" for key in keys if not is_shown(key, shown[event.tool_name])}
    assert unknown == set(contract(agent).get("arguments_without_payload", ()))


def calls_of(event):
    return [(call.kind, call.server, call.args) for call in event.calls]


def shown_to_hooks():
    # Cline's own wire hears three engines; what its scripts are sent is tested with its dialects.
    agents = set(SOURCES) - {"cline"}
    return [each for each in ALL if each.agent in agents and each.is_portable and not each.event().extra_firing]


@pytest.mark.parametrize("payload", shown_to_hooks(), ids=lambda each: each.id)
def test_a_payload_survives_being_read_and_written(payload):
    event = payload.event()
    again = payload.wire.parse_event(payload.native, payload.wire.write_event(event), ROOT)[-1]
    assert (again.name, calls_of(again), again.prompt) == (event.name, calls_of(event), event.prompt)


def carried():
    for speaks in DIALECTS:
        wire = wire_for(speaks)
        for native, on in wire.events.items():
            if agent_of(speaks) in SOURCES and on.names[0] in (ev.BEFORE_TOOL, ev.AFTER_TOOL):
                yield from ((speaks, native, of) for of in samples.kinds_on(wire, native) if of != kind.FIND)


@pytest.mark.parametrize(("speaks", "native", "of"), list(carried()))
def test_a_call_survives_being_written_and_read(speaks, native, of):
    agent = agent_of(speaks)
    event = samples.event_on(wire_for(speaks), native, of)
    hearer = wire_for(agent if agent == "cline" else speaks)
    (call,) = hearer.parse_event(native, wire_for(speaks).write_event(event), ROOT)[-1].calls
    # Where the agent's own payload has no room for a kind, only the path is left.
    blurred = contract(agent).get("calls_read_as", {}).get(f"{native} {of}")
    assert call.kind == (blurred or of)
    expected = {"path": samples.ARGS[of]["path"]} if blurred else samples.ARGS[of]
    assert {key: call.args.get(key) for key in expected} == expected
    if of == kind.MCP:
        assert call.server in ("demo", server_on(agent, native))
        assert call.name == "greet" or (not call.server and ("demo", "greet") in hearer.readings(call))


@pytest.mark.parametrize(
    ("name", "result", "code"),
    [
        ("claude-code/payloads/PostToolUse.Bash", "hello", 0),
        ("copilot-cli/payloads/postToolUse.bash-exit3", "out", 3),
        ("copilot-cli/payloads/pascal/PostToolUse.Bash-exit3", "out", 3),
        ("qwen-code/payloads/PostToolUseFailure.run_shell_command", "out", 3),
        ("qwen-code/payloads/PostToolUse.run_shell_command", "", 0),
        ("gemini-cli/payloads/AfterTool.run_shell_command-exit3", "out\nerr", 3),
        ("gemini-cli/payloads/AfterTool.run_shell_command", "", 0),
        ("factory-droid/payloads/PostToolUse.Execute", "hi\n", 0),
        ("mistral-vibe/payloads/post_tool.file_system.bash", "hi\n", 0),
        ("cursor/documented/postToolUse.Shell", "hello\n", 0),
        ("kiro/documented/PostToolUse.execute_bash", "hello\n", 0),
        ("devin/documented/PostToolUse.exec", "hello\n", 0),
        ("augment/documented/PostToolUse.launch-process", "hello\n", 0),
    ],
)
def test_a_commands_result_is_its_bare_output(name, result, code):
    event = recording(name).event()
    assert (event.result, event.exit_code) == (result, code)
