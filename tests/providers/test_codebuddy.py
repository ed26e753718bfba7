"""The ways in which CodeBuddy Code is not Claude Code, through its entries and for its hooks elsewhere."""

import json
import re

import pytest

from hookshift.bridge.main import respond
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from tests.providers.recordings import recording
from tests.providers.simulated_agent import play, shell
from tests.workspace import notes_with

SETTINGS = ".codebuddy/settings.json"
REFUSE = "cat >>seen; echo no >&2; exit 2"


def own_hook(workspace, command, event="PreToolUse", matcher=None, **handler):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command, **handler}]}
    workspace.write(SETTINGS, {"hooks": {event: [group]}})


def sent(workspace, name):
    payload = recording(f"codebuddy/payloads/{name}")
    return respond(str(workspace / ".hookshift"), "codebuddy", payload.native, json.dumps(payload.payload).encode())


def seen(workspace):
    return [json.loads(line) for line in workspace.read("seen").splitlines()]


def test_its_hook_that_times_out_refuses_in_another_agent(workspace):
    own_hook(workspace, "sleep 5", timeout=0.2)
    workspace.convert("codebuddy", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == "deny"


def test_another_agents_slow_hook_does_not_become_a_guard(workspace):
    workspace.claude_hooks("sleep 5", timeout=0.2)
    workspace.convert("claude-code", "codebuddy")
    assert play(workspace, "codebuddy", shell("ls")).verdict == "pass"


def test_a_plain_entry_is_told_that_a_timeout_now_refuses(workspace):
    workspace.claude_hooks("cat >>log")
    notes = workspace.convert("claude-code", "codebuddy", "--no-bridge")
    assert [note["status"] for note in notes_with(notes, code="protocol", field="timeout")] == ["approximated"]


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse"])
def test_an_mcp_call_reaches_a_hook_once(event, workspace):
    workspace.write(".claude/settings.json", {"hooks": {event: [{"hooks": [{"type": "command", "command": REFUSE}]}]}})
    workspace.convert("claude-code", "codebuddy")
    sent(workspace, f"{event}.DeferExecuteTool-mcp")
    sent(workspace, f"{event}.mcp__notes__add_note")
    assert [each["tool_name"] for each in seen(workspace)] == ["mcp__notes__add_note"]


def test_a_guard_sees_a_built_in_tool_inside_the_wrapper(workspace):
    workspace.claude_hooks(REFUSE, matcher="NotebookEdit")
    workspace.convert("claude-code", "codebuddy")
    (entry,) = json.loads(workspace.read(SETTINGS))["hooks"]["PreToolUse"]
    assert re.search(entry["matcher"], "DeferExecuteTool")
    assert sent(workspace, "PreToolUse.DeferExecuteTool-notebook").code
    assert [each["tool_input"]["notebook_path"] for each in seen(workspace)] == ["/project/n.ipynb"]


def test_its_own_guard_on_the_wrapper_still_hears_it(workspace):
    own_hook(workspace, REFUSE, matcher="DeferExecuteTool")
    workspace.convert("codebuddy", "codebuddy", "--adopt")
    assert sent(workspace, "PreToolUse.DeferExecuteTool-notebook").code
    assert [each["tool_name"] for each in seen(workspace)] == ["DeferExecuteTool"]


def test_a_matcher_is_not_anchored(workspace):
    own_hook(workspace, REFUSE, matcher="as")
    workspace.convert("codebuddy", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == "deny"


def test_continue_false_at_a_stop_keeps_another_agent_working(workspace):
    own_hook(workspace, """echo '{"continue": false, "reason": "Run the tests."}'""", "Stop")
    workspace.convert("codebuddy", "claude-code")
    decision = workspace.fire("claude-code", ev.AGENT_STOP)
    assert (decision.follow_up, decision.stop) == ("Run the tests.", False)


def test_a_guard_judges_the_path_that_a_tilde_stands_for(home):
    payload = {"tool_name": "Write", "tool_input": {"file_path": "~/.ssh/config", "content": ""}}
    (event,) = wire_for("codebuddy").parse_event("PreToolUse", payload, "/project")
    assert event.calls[0].args["path"] == f"{home}/.ssh/config"


def test_a_failed_command_has_its_bare_output_and_a_start_has_a_folder():
    failed = recording("codebuddy/payloads/PostToolUse.Bash-exit3").event()
    assert (failed.result, failed.exit_code, failed.subagent_type) == ("out\n", 3, "")
    assert recording("codebuddy/payloads/SessionStart").event().cwd == "/project"
