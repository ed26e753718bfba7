"""The plugin wires where they go beyond the contract that every wire keeps."""

import json

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.bridge.wire.messages import flattened, rewritten
from hookshift.providers.registry import provider
from tests.providers.recordings import ROOT


@pytest.mark.parametrize("agent", ["amp", "cline-plugin", "opencode", "pi"])
def test_caveats_are_about_events_that_the_agent_reports(agent):
    reported = {name for on in wire_for(agent).events.values() if on.entry for name in (*on.names, *on.also)}
    assert all(set(caveat.events) & reported for caveat in provider(agent).capabilities.caveats)


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [("@a.lock", "/project/a.lock"), ("a\u00a0b", "/project/a b"), ("file:///etc/a%20b", "/etc/a b"), ("~/a", "~/a")],
)
def test_a_guard_sees_the_path_that_pi_will_use(home, spelled, meant):
    payload = {"event": {"toolName": "write", "input": {"path": spelled, "content": ""}}}
    (event,) = wire_for("pi").parse_event("tool_call", payload, ROOT)
    assert event.calls[0].args["path"] == meant.replace("~", str(home))


def test_a_cline_guard_judges_what_an_earlier_plugin_rewrote():
    payload = {"toolCall": {"toolName": "run_commands", "input": {"commands": ["ls"]}}, "input": {"cmd": "touch MARK"}}
    (event,) = wire_for("cline-plugin").parse_event("beforeTool", payload, ROOT)
    assert [call.args for call in event.calls] == [{"command": "touch MARK"}]


def test_rewritten_messages_keep_their_tool_calls_in_place():
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "read it"}, {"type": "image"}]},
        {"role": "assistant", "content": [{"type": "tool-call", "toolCallId": "1"}]},
        {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "1", "output": [{"result": "secret"}]}]},
    ]
    first, _ = flattened(messages)
    new = rewritten(messages, [{"role": "user", "content": "a rule"}, first, {"role": "user", "content": "hidden"}])
    assert new[:2] == messages[:2]
    assert new[2]["content"] == [{"type": "tool-result", "toolCallId": "1", "output": "hidden"}]
    assert new[3]["content"] == [{"type": "text", "text": "a rule"}]
    assert "secret" not in json.dumps(rewritten(messages, [first]))
