"""The ways in which Letta Code is not Claude Code, through its entries and for its hooks elsewhere."""

import json

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from tests.providers.recordings import recording
from tests.providers.simulated_agent import play, shell
from tests.workspace import notes_with

SETTINGS = ".letta/settings.json"
REFUSE = "echo no >&2; exit 2"


def hooks(command, event="PreToolUse", matcher="Bash", **handler):
    return {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **handler}]}]}


def calls(tool, **given):
    (event,) = wire_for("letta-code").parse_event("PreToolUse", {"tool_name": tool, "tool_input": given}, "/project")
    return [(call.kind, call.args) for call in event.calls]


def test_a_timeout_is_in_milliseconds_both_ways(workspace):
    workspace.write(SETTINGS, {"hooks": hooks(f"sleep 0.3; {REFUSE}", timeout=30_000)})
    workspace.convert("letta-code", "letta-code,claude-code", "--adopt")
    assert "timeout: 30\n" in workspace.read(".hookshift/hooks.yaml")
    assert play(workspace, "claude-code", shell("ls")).verdict == "deny"
    assert json.loads(workspace.read(SETTINGS))["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] == 3_600_000


def test_a_shell_guard_is_registered_for_every_tool_that_runs_a_command(workspace):
    workspace.claude_hooks(REFUSE, matcher="Bash")
    workspace.convert("claude-code", "letta-code")
    (entry,) = json.loads(workspace.read(SETTINGS))["hooks"]["PreToolUse"]
    assert set(entry["matcher"].strip("^($)").split("|")) == {"Bash", "Monitor", "exec_command", "write_stdin"}


def test_a_call_that_has_no_command_is_no_shell_call():
    assert calls("write_stdin", session_id=1, chars="ls\n") == [("shell", {"command": "ls\n"})]
    assert [kind for kind, _ in calls("write_stdin", session_id=1) + calls("Monitor", script="1")] == ["other"] * 2


def test_a_guard_judges_the_path_that_variables_stand_for(home, monkeypatch):
    monkeypatch.setenv("SECRETS", "/vault")
    paths = [calls("Read", file_path=path)[0][1]["path"] for path in ("$SECRETS/key", "~/key", "$UNSET/key")]
    assert paths == ["/vault/key", f"{home}/key", "/project/$UNSET/key"]


def test_a_guard_on_mcp_calls_is_reported_as_lost(workspace):
    workspace.claude_hooks(REFUSE, matcher="mcp__db__.*")
    notes = workspace.convert("claude-code", "letta-code", "--allow-loss")
    assert [note["guard_lost"] for note in notes_with(notes, code="matcher")] == [True]


def test_a_silent_permission_hook_does_not_come_to_approve(workspace):
    workspace.write(".claude/settings.json", {"hooks": hooks("cat >>log", "PermissionRequest")})
    workspace.convert("claude-code", "letta-code")
    assert play(workspace, "letta-code", shell("ls"), name=ev.PERMISSION).verdict == "pass"
    assert workspace.read("log")


def test_a_plain_entry_is_told_that_silence_now_approves(workspace):
    workspace.write(".claude/settings.json", {"hooks": hooks("cat >>log", "PermissionRequest")})
    notes = workspace.convert("claude-code", "letta-code", "--no-bridge", "--allow-loss")
    assert [note["status"] for note in notes_with(notes, code="protocol", field="exit 0")] == ["not-portable"]


@pytest.mark.parametrize(
    "name", ["PostToolUse.Bash-exit3", "PostToolUseFailure.Bash", "PostToolUse.exec_command-exit3"]
)
def test_a_failed_command_has_its_bare_output(name):
    event = recording(f"letta-code/payloads/{name}").event()
    assert (event.result, event.exit_code) == ("out\n", 3)


def test_a_hook_for_all_tools_that_reads_their_input_converts(workspace):
    workspace.claude_hooks("tee log | jq .tool_input.pattern")
    workspace.convert("claude-code", "letta-code", "--allow-loss")
    play(workspace, "letta-code", shell("ls"))
    assert json.loads(workspace.read("log"))["tool_input"] == {"command": "ls"}


def test_a_plain_guard_on_a_tool_that_it_lacks_is_not_put_on_all_others(workspace):
    workspace.claude_hooks(REFUSE, matcher="Grep")
    workspace.convert("claude-code", "letta-code", "--no-bridge", "--allow-loss")
    assert play(workspace, "letta-code", shell("ls")).verdict == "pass"


def test_a_guard_written_for_the_other_toolset_guards_in_another_agent(workspace):
    workspace.write(SETTINGS, {"hooks": hooks(f"cat >>seen; {REFUSE}", matcher="exec_command|ApplyPatch")})
    workspace.convert("letta-code", "claude-code")
    assert workspace.shell("claude-code", "ls").verdict == "deny"
    assert workspace.file("claude-code", "file_write", "a.txt").verdict == "deny"
    command, patch = (json.loads(line)["tool_input"] for line in workspace.read("seen").splitlines())
    assert command == {"cmd": "ls"} and "Add File" in patch["input"]


def test_a_guard_for_all_tools_is_told_that_it_misses_mcp_calls(workspace):
    workspace.claude_hooks(REFUSE)
    notes = workspace.convert("claude-code", "letta-code")
    assert [(note["status"], note["guard_lost"]) for note in notes_with(notes, code="matcher")] == [
        ("not-portable", False)
    ]
