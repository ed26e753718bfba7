"""OpenHands: one hook file hides the other, its file has several forms, and one tool does several jobs."""

import json

import pytest

from hookshift.canonical import event as ev
from tests.providers.recordings import recording
from tests.providers.simulated_agent import mcp, play
from tests.workspace import Workspace, notes_with

HOOKS = ".openhands/hooks.json"
REFUSE = "echo no >&2; exit 2"
OWN_GUARD = "if grep -q OWN; then echo mine >&2; exit 2; fi"


def groups(command, matcher="*"):
    return [{"matcher": matcher, "hooks": [{"command": command}]}]


def hiding(notes):
    return notes_with(notes, code="never-loaded", target="openhands")


def recorded(workspace, name, **changes):
    payload = recording(f"openhands/payloads/{name}").payload
    return {**payload, "working_dir": str(workspace.root), "tool_input": {**payload["tool_input"], **changes}}


@pytest.mark.parametrize(("command", "is_guard"), [(OWN_GUARD, True), ("true", False)])
def test_a_project_file_is_said_to_switch_off_the_users_hooks(workspace, home, command, is_guard):
    Workspace(home).write(HOOKS, {"pre_tool_use": groups(command)})
    workspace.claude_guard()
    for flags in (["--dry-run"], []):
        (note,) = hiding(workspace.convert("claude-code", "openhands", *flags, expect=int(is_guard)))
        assert (note["guard_lost"], note["field"]) == (is_guard, f"~/{HOOKS}")
    for command_name in ("sync", "status"):
        assert f"switches off ~/{HOOKS}" in " ".join(workspace.cli(command_name, expect=None).output.split())
    assert hiding(workspace.cli_json("status", expect=1)["notes"])
    assert "switches off" not in workspace.read(".hookshift/NOTES.md")
    workspace.cli("uninstall")
    assert not (workspace / HOOKS).exists() and not hiding(workspace.cli_json("status")["notes"])


def test_even_an_empty_project_file_is_said_to_hide_an_install_at_user_scope(workspace, home):
    Workspace(home).claude_hooks(REFUSE)
    assert not hiding(workspace.convert("claude-code", "openhands", "--scope", "user"))
    assert not hiding(workspace.cli_json("status", "--scope", "user")["notes"])
    workspace.write(HOOKS, {})
    (note,) = hiding(workspace.convert("claude-code", "openhands", "--scope", "user", expect=1))
    assert note["guard_lost"]
    for scope in ("user", "project"):
        assert hiding(workspace.cli_json("status", "--scope", scope, expect=1)["notes"])


def test_a_hook_at_both_scopes_is_neither_lost_nor_run_twice(workspace, home):
    Workspace(home).claude_hooks(REFUSE)
    workspace.claude_hooks(REFUSE)
    workspace.convert("claude-code", "openhands", "--scope", "user")
    notes = workspace.convert("claude-code", "openhands")
    assert not hiding(notes) and not notes_with(notes, code="fires-twice")


@pytest.mark.parametrize("key", ["PreToolUse", "pre_tool_use", "preToolUse"])
@pytest.mark.parametrize("is_wrapped", [True, False])
def test_each_form_of_the_file_is_read_and_keeps_its_form(workspace, key, is_wrapped):
    events = {key: groups(OWN_GUARD, "terminal")}
    workspace.write(HOOKS, {"hooks": events} if is_wrapped else events)
    workspace.claude_guard()
    before = workspace.snapshot()
    workspace.convert("claude-code", "openhands")
    written = workspace.json(HOOKS)
    assert list(written) == (["hooks"] if is_wrapped else [key]) and list(written.get("hooks", written)) == [key]
    verdicts = [workspace.shell("openhands", command).verdict for command in ("OWN", "MARK", "ls")]
    assert verdicts == ["deny", "deny", "pass"]
    workspace.cli("sync", "--check")
    workspace.cli("uninstall")
    assert workspace.snapshot() == before
    workspace.convert("openhands", "codex", "--adopt")
    assert [workspace.shell(agent, "OWN").verdict for agent in ("codex", "openhands")] == ["deny", "deny"]
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


@pytest.mark.parametrize(
    "text",
    [
        '{"hooks": {"PreCompact": []}}',
        '{"description": "mine", "stop": []}',
        '{"Stop": [], "stop": []}',
        '{"hooks": {"Stop": null}}',
        '{"stop": [{"hooks": [{"type": "http", "url": "x"}]}]}',
        '{"stop": [{"hooks": [{"command": "true", "timeout": 1.5}]}]}',
        '{"stop": [{"matcher": null, "hooks": [{"command": "true"}]}]}',
        '{"stop": ["true"]}',
        '{"stop": [],}',
        '\ufeff{"stop": []}',
        '// mine\n{"stop": []}',
    ],
)
def test_a_file_that_crashes_it_is_reported(workspace, text):
    workspace.write(HOOKS, text)
    workspace.claude_guard()
    notes = workspace.convert("claude-code", "openhands", expect=1)
    assert notes_with(notes, code="file-dropped", guard_lost=True)


def test_a_blank_file_is_reported_until_a_conversion_fills_it(workspace):
    workspace.write(HOOKS, "")
    assert notes_with(workspace.cli_json("status", expect=1)["notes"], code="file-dropped")
    workspace.claude_guard()
    assert not notes_with(workspace.convert("claude-code", "openhands"), code="file-dropped")


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"hooks": {}, "stop": groups("true")}, "never-loaded"),
        ({"stop": groups("true", ".*")}, "dead-matcher"),
        ({"pre_tool_use": groups(REFUSE, "Bash")}, "dead-matcher"),
        ({"stop": [{"command": "true"}]}, "bad-entry"),
    ],
)
def test_a_hook_that_never_runs_is_reported(workspace, settings, code):
    workspace.write(HOOKS, settings)
    found = json.dumps(workspace.cli_json("status", expect=1))
    assert f'"{code}"' in found and "file-dropped" not in found


def test_an_event_that_it_lacks_is_never_written(workspace):
    hooks = {event: [{"hooks": [{"type": "command", "command": "true"}]}] for event in ("PreCompact", "Stop")}
    workspace.write(".claude/settings.json", {"hooks": hooks})
    for flags in ([], ["--no-bridge"]):
        workspace.convert("claude-code", "openhands", *flags)
        assert list(workspace.json(HOOKS)["hooks"]) == ["Stop"]


@pytest.mark.parametrize(("matcher", "fires"), [("startup|resume", True), ("compact", False)])
def test_a_plain_entry_for_the_start_fires_as_its_matcher_meant(workspace, matcher, fires):
    workspace.claude_hooks("touch started", event="SessionStart", matcher=matcher)
    workspace.convert("claude-code", "openhands", "--no-bridge")
    workspace.fire("openhands", ev.SESSION_START)
    assert (workspace / "started").exists() == fires


@pytest.mark.parametrize(
    ("command", "shown_as"),
    [("view", "Read"), ("create", "Write"), ("str_replace", "Edit"), ("insert", "Edit"), ("undo_edit", "Edit")],
)
def test_the_editor_is_a_read_a_write_or_an_edit_by_its_command(workspace, command, shown_as):
    workspace.claude_hooks("cat >> seen", matcher="Read|Write|Edit|Bash")
    workspace.convert("claude-code", "openhands")
    workspace.fire("openhands", payload=recorded(workspace, f"PreToolUse.file_editor.{command}"))
    seen = workspace.json("seen")
    keys = {"Read": set(), "Write": {"content"}, "Edit": {"old_string", "new_string"}}[shown_as]
    assert seen["tool_name"] == shown_as and seen["tool_input"].keys() - {"replace_all"} == {"file_path", *keys}


def test_a_whole_timeout_comes_as_an_integer(workspace):
    workspace.claude_hooks("cat > seen")
    workspace.convert("claude-code", "openhands")
    workspace.fire("openhands", payload=recorded(workspace, "PreToolUse.terminal", timeout=90.0))
    assert repr(workspace.json("seen")["tool_input"]["timeout"]) == "90000"


@pytest.mark.parametrize(("text", "verdict"), [("touch x", "deny"), ("C-c", "pass"), ("", "pass")])
def test_text_that_is_typed_into_a_running_command_is_a_command(workspace, text, verdict):
    workspace.claude_hooks(REFUSE, matcher="Bash")
    workspace.convert("claude-code", "openhands")
    assert (
        workspace.fire("openhands", payload=recorded(workspace, "PreToolUse.terminal.input", command=text)).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("servers", "name", "verdict"),
    [
        ({"notes": {}}, "add_note", "deny"),
        ({"notes": {}, "other": {"enabled": False}}, "add_note", "deny"),
        ({"other": {}}, "add_note", "pass"),
        ({"notes": {}, "other": {}}, "notes_add_note", "deny"),
        ({"notes": {}, "other": {}}, "other_add_note", "pass"),
        ({}, "notes_add_note", "deny"),
    ],
)
def test_a_guard_for_one_mcp_server_gets_its_calls_and_their_arguments(workspace, home, servers, name, verdict):
    Workspace(home).write(".openhands/mcp.json", {"mcpServers": servers})
    workspace.claude_hooks(f"cat > seen; {REFUSE}", matcher="mcp__notes__.*")
    workspace.convert("claude-code", "openhands")
    payload = {**recorded(workspace, "PreToolUse.add_note"), "tool_name": name}
    assert workspace.fire("openhands", payload=payload).verdict == verdict
    if verdict == "deny":
        seen = workspace.json("seen")
        assert (seen["tool_name"], seen["tool_input"]) == ("mcp__notes__add_note", {"text": "note"})


@pytest.mark.parametrize("name", ["add_note", "notes_add_note"])
def test_its_guard_for_an_mcp_tool_holds_elsewhere_under_either_name(workspace, name):
    workspace.write(HOOKS, {"pre_tool_use": groups(f"cat > seen; {REFUSE}", name)})
    workspace.convert("openhands", "claude-code")
    assert play(workspace, "claude-code", mcp("notes", "list_notes")).verdict == "pass"
    assert play(workspace, "claude-code", mcp("notes", "add_note", text="note")).verdict == "deny"
    seen = workspace.json("seen")
    assert (seen["tool_name"], seen["tool_input"]["data"]) == (name, {"text": "note"})


def test_a_stop_hook_is_told_that_it_has_already_continued_the_turn(workspace):
    workspace.claude_hooks(f"""grep -q '"stop_hook_active": *true' || {{ {REFUSE}; }}""", event="Stop")
    workspace.convert("claude-code", "openhands")
    assert [workspace.fire("openhands", ev.AGENT_STOP).follow_up for _ in range(3)] == ["no", "", "no"]
