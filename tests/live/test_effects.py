"""Each effect that a target declares, on each event that a short headless turn reaches, happens in the real agent."""

import json

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.event import Event
from hookshift.providers.agents.opencode.wire import EVENTS_ONLY_IN_2
from hookshift.providers.catalogue import RUNNABLE
from tests.live.effects import HAS_NO_APPROVALS, NOT_HEADLESS, SCRIPTS, TEXT, play
from tests.live.offered_tools import WITH_OWN_WIRE
from tests.live.releases import agent_of
from tests.native_hook import register
from tests.workspace import notes_with

AGENTS = (*RUNNABLE, *WITH_OWN_WIRE)
# These take an interactive session. test_plugins.py plays those of the plugins on a terminal.
NEEDS_A_USER = {
    "codebuddy": {"continue"},
    "letta-code": {"continue"},
    "cline-plugin": {"continue"},
    "opencode": {"allow", "continue"},
    "qwen-code": {"allow"},
}
NEEDS_A_USER["kilo"] = NEEDS_A_USER["opencode"]
REWRITES = {
    ev.BEFORE_PROMPT: {"prompt": TEXT},
    ev.BEFORE_MODEL: {"messages": [{"role": "user", "content": TEXT}] * 2},
    ev.BEFORE_TOOL: {"input": {"command": "touch rewritten"}},
    ev.PERMISSION: {"input": {"command": "touch rewritten"}, "decision": "allow"},
}


def declared(agent):
    wire = wire_for(agent)
    payload = {} if agent == "opencode" else None  # without one, it declares what either of its releases can do
    return {
        (name, effect)
        for native, on in wire.events.items()
        for name in (*on.names, *on.also)
        for effect in wire.effects(Event(name, native=native, payload=payload))
        if on.entry and (agent != "opencode" or native not in EVENTS_ONLY_IN_2)
    }


def shown(agent):
    # At the end of a turn a stop has nothing left to end.
    return sorted(each for each in declared(agent) if each[0] in SCRIPTS and each != (ev.AGENT_STOP, "stop"))


def answer(event, effect):
    return {
        **{verdict: {"decision": verdict, "reason": TEXT} for verdict in ("deny", "ask", "allow")},
        "context": {"context": TEXT},
        "rewrite": REWRITES.get(event),
        "replace": {"result": TEXT},
        "stop": {"stop": True, "reason": TEXT},
        "continue": {"continue": TEXT},
    }[effect]


@pytest.mark.parametrize(("agent", "event", "effect"), [(agent, *each) for agent in AGENTS for each in shown(agent)])
def test_a_declared_effect_happens(agent, event, effect, turn, workspace):
    # A rewrite of the model's request lasts for that request alone. Any other answer is given once.
    once = "" if event == ev.BEFORE_MODEL else "[ -e fired ] && exit; "
    run = f"{once}touch fired; echo '{json.dumps(answer(event, effect))}'"
    workspace.manifest([agent_of(agent)], {"name": "hook", "event": event, "run": run})
    notes = workspace.cli_json("sync", "--allow-loss")["notes"]
    scene = play(turn, agent, workspace.root, event, effect)
    if (agent, event) in NOT_HEADLESS:
        assert notes_with(notes, hook="hook", status="approximated")
        assert scene.turn.rounds and not scene.shows(effect), scene.turn
        return
    assert scene.has("fired") and scene.shows(effect), scene.turn


def test_gemini_clis_own_ask_holds_up_a_headless_run(turn, workspace):
    """Which is why the bridge reads this answer, but never gives it."""
    register(workspace, "gemini-cli", "BeforeTool", """touch fired; echo '{"decision": "ask"}'""")
    done = turn("gemini-cli", workspace.root, ("shell", "touch ran"), seconds=30)
    assert (workspace / "fired").exists() and not (workspace / "ran").exists(), done
    assert done.rounds == 1, done  # a denial would have gone back to the model


@pytest.mark.parametrize("agent", AGENTS)
def test_an_allow_is_needed_where_calls_need_approval(agent, turn, workspace):
    scene = play(turn, agent, workspace.root, ev.BEFORE_TOOL, "allow")
    assert scene.turn.rounds and scene.has("ran") == (agent in HAS_NO_APPROVALS), scene.turn


@pytest.mark.parametrize("agent", AGENTS)
def test_every_declared_effect_is_seen_on_some_event(agent):
    seen = {effect for event, effect in shown(agent) if (agent, event) not in NOT_HEADLESS}
    assert {effect for _, effect in declared(agent)} - seen == NEEDS_A_USER.get(agent, set())
