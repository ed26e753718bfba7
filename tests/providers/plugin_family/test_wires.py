"""The plugin wires against their agents' recorded callbacks, and against their own declarations."""

import json

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.decision import Decision
from hookshift.providers.agents.cline_plugin.messages import flattened, rewritten
from hookshift.providers.registry import provider
from tests.providers import test_capabilities as contract
from tests.providers.recordings import FIXTURES, ROOT

SOURCES = ("cline-plugin", "opencode", "pi")
EVENTS = [(agent, native) for agent in SOURCES for native in wire_for(agent).events]


def recorded(name):
    agent, _, stem = name.partition("/")
    native = max((each for each in wire_for(agent).events if f"{stem}.".startswith(f"{each}.")), key=len)
    (file,) = (FIXTURES / agent).glob(f"*/{stem}.json")
    return wire_for(agent).parse_event(native, json.loads(file.read_text()), ROOT)[-1]


@pytest.mark.parametrize(
    ("name", "event", "calls"),
    [
        ("cline-plugin/beforeRun", ev.BEFORE_PROMPT, ""),
        ("cline-plugin/beforeRun.subagent", ev.SUBAGENT_START, ""),
        ("cline-plugin/beforeModel", ev.BEFORE_MODEL, ""),
        ("cline-plugin/beforeTool.shell", ev.BEFORE_TOOL, "shell"),
        ("cline-plugin/beforeTool.read", ev.BEFORE_TOOL, "file_read"),
        ("cline-plugin/beforeTool.write", ev.BEFORE_TOOL, "file_write"),
        ("cline-plugin/beforeTool.edit", ev.BEFORE_TOOL, "file_edit"),
        ("cline-plugin/beforeTool.subagent", ev.BEFORE_TOOL, "agent"),
        ("cline-plugin/afterTool.mcp", ev.AFTER_TOOL, "mcp"),
        ("cline-plugin/afterTool.shell-skipped", ev.TOOL_FAILURE, "shell"),
        ("cline-plugin/afterRun", ev.AGENT_STOP, ""),
        ("opencode/chat.message", ev.BEFORE_PROMPT, ""),
        ("opencode/tool.execute.before.bash", ev.BEFORE_TOOL, "shell"),
        ("opencode/tool.execute.before.read", ev.BEFORE_TOOL, "file_read"),
        ("opencode/tool.execute.before.write", ev.BEFORE_TOOL, "file_write"),
        ("opencode/tool.execute.before.edit", ev.BEFORE_TOOL, "file_edit"),
        ("opencode/tool.execute.before.apply_patch", ev.BEFORE_TOOL, "file_write"),
        ("opencode/tool.execute.before.grep", ev.BEFORE_TOOL, "search"),
        ("opencode/tool.execute.before.task", ev.BEFORE_TOOL, "agent"),
        ("opencode/tool.execute.after.notes_add_note", ev.AFTER_TOOL, "mcp"),
        ("opencode/tool.execute.after.bash.failure", ev.TOOL_FAILURE, "shell"),
        ("opencode/event.permission.asked", ev.PERMISSION, "shell"),
        ("opencode/event.session.error", ev.AGENT_CANCEL, ""),
        ("opencode/event.session.idle", ev.AGENT_STOP, ""),
        ("pi/session_start", ev.SESSION_START, ""),
        ("pi/input", ev.BEFORE_PROMPT, ""),
        ("pi/tool_call.bash.nested", ev.BEFORE_TOOL, "shell"),
        ("pi/tool_call.write", ev.BEFORE_TOOL, "file_write"),
        ("pi/tool_call.edit", ev.BEFORE_TOOL, "file_edit"),
        ("pi/tool_call.codemode", ev.BEFORE_TOOL, "other"),
        ("pi/tool_result.mcp__notes__add_note", ev.AFTER_TOOL, "mcp"),
        ("pi/tool_result.read.failure", ev.TOOL_FAILURE, "file_read"),
        ("pi/agent_before_settle", ev.AGENT_STOP, ""),
        ("amp/agent.start", ev.BEFORE_PROMPT, ""),
        ("amp/tool.call.Bash", ev.BEFORE_TOOL, "shell"),
        ("amp/tool.result.Bash", ev.AFTER_TOOL, "shell"),
        ("amp/agent.end", ev.AGENT_STOP, ""),
    ],
)
def test_a_callback_decodes_to_its_event_and_calls(name, event, calls):
    decoded = recorded(name)
    assert (decoded.name, " ".join(call.kind for call in decoded.calls)) == (event, calls)
    assert decoded.session and all(call.readable for call in decoded.calls)
    assert all(call.args["path"].startswith(f"{ROOT}/") for call in decoded.calls if "file" in call.kind)
    assert all((call.server, call.name) == ("notes", "add_note") for call in decoded.calls if call.kind == "mcp")
    assert bool(decoded.result) == (event in ev.RESULT_EVENTS)
    assert event != ev.BEFORE_PROMPT or decoded.prompt.strip('"') in ("do the task", "Say hello.")


@pytest.mark.parametrize(
    ("agent", "native", "effect"),
    [(agent, native, effect) for agent, native in EVENTS for effect in sorted(wire_for(agent).events[native].can)],
)
def test_a_declared_effect_reads_back(agent, native, effect):
    wire, event = wire_for(agent), contract.decoded(agent, native)
    decision = contract.decision_with(effect, event)
    read = contract.as_the_agent_gets_it(wire, event, decision)
    assert effect in read.effects()
    field = {"context": "context", "rewrite": "rewrite", "replace": "result", "continue": "follow_up"}.get(effect)
    assert not field or getattr(read, field) == getattr(decision, field)
    assert effect != "deny" or event.name not in (ev.BEFORE_TOOL, ev.BEFORE_PROMPT) or read.reason == decision.reason


@pytest.mark.parametrize(("agent", "native"), EVENTS)
def test_no_objection_has_no_effect(agent, native):
    wire = wire_for(agent)
    assert wire.output(contract.decoded(agent, native), Decision()) == {}


@pytest.mark.parametrize("agent", [*SOURCES, "amp"])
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
