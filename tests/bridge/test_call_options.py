"""What a model may add to a call, such as its folder, reaches a hook in its own agent's spelling, and comes back."""

import json
import os

import pytest

from tests.bridge.calls import send, tool_payload

IN_VENDOR = {
    "its folder": 'case "$(pwd)" in */vendor) echo no >&2; exit 2;; esac',
    "cwd": """grep -q '"cwd": *"[^"]*/vendor"' && { echo no >&2; exit 2; }; exit 0""",
}
EVENT = {"gemini-cli": "BeforeTool"}


def convert(workspace, script, target):
    workspace.write("vendor/file", "")
    workspace.write("hook.sh", script)
    workspace.claude_hooks('sh "$CLAUDE_PROJECT_DIR"/hook.sh')
    return workspace.convert("claude-code", target, "--allow-loss")


def fire(workspace, target, tool, given, cwd="."):
    payload = {**tool_payload(tool, **given), "cwd": os.path.normpath(workspace / cwd)}
    return send(workspace, target, EVENT.get(target, "PreToolUse"), payload)


@pytest.mark.parametrize("script", IN_VENDOR.values(), ids=IN_VENDOR)
@pytest.mark.parametrize(("target", "key"), [("gemini-cli", "dir_path"), ("qwen-code", "directory"), ("codex", "")])
def test_a_guard_sees_the_folder_that_a_call_names(workspace, script, target, key):
    convert(workspace, script, target)

    def verdict(folder):
        if key:
            return fire(workspace, target, "run_shell_command", {"command": "ls", key: folder}).verdict
        return fire(workspace, target, "Bash", {"command": "ls"}, cwd=folder).verdict

    assert [verdict(folder) for folder in ("vendor", str(workspace / "vendor"), ".")] == ["deny", "deny", "pass"]


@pytest.mark.parametrize("folder", ["..", "missing", "hook.sh"])
def test_a_guard_still_starts_when_the_calls_folder_is_none_of_the_project(workspace, folder):
    convert(workspace, "pwd >&2; exit 2", "gemini-cli")
    refused = fire(workspace, "gemini-cli", "run_shell_command", {"command": "ls", "dir_path": folder})
    assert refused.reason == str(workspace.root)


def test_a_guard_with_a_relative_path_stays_where_that_holds_and_a_note_says_so(workspace):
    workspace.write("vendor/file", "")
    workspace.write("hook.sh", "pwd >&2; exit 2")
    workspace.claude_hooks("sh hook.sh")
    assert "working-folder" in [note["code"] for note in workspace.convert("claude-code", "gemini-cli")]
    refused = fire(workspace, "gemini-cli", "run_shell_command", {"command": "ls", "dir_path": "vendor"})
    assert refused.reason == str(workspace.root)


@pytest.mark.parametrize(
    ("target", "tool", "given", "shown"),
    [
        ("gemini-cli", "run_shell_command", {"is_background": True}, {"run_in_background": True}),
        ("qwen-code", "run_shell_command", {"is_background": True}, {"run_in_background": True}),
        ("factory-droid", "Execute", {"fireAndForget": True}, {"run_in_background": True}),
        ("factory-droid", "Execute", {"timeout": 90}, {"timeout": 90_000}),
        ("gemini-cli", "read_file", {"start_line": 2, "end_line": 4}, {"offset": 2, "limit": 3}),
        ("qwen-code", "read_file", {"offset": 1, "limit": 3}, {"offset": 2, "limit": 3}),
        ("gemini-cli", "replace", {"allow_multiple": True}, {"replace_all": True}),
        ("gemini-cli", "grep_search", {"include_pattern": "*.env"}, {"glob": "*.env"}),
    ],
)
def test_a_guard_is_shown_an_option_in_its_own_spelling(workspace, target, tool, given, shown):
    convert(workspace, "cat >&2; exit 2", target)
    refused = fire(workspace, target, tool, {"command": "ls", "file_path": "a", "pattern": "x", **given})
    assert json.loads(refused.reason)["tool_input"].items() >= shown.items()


def test_a_guard_against_background_commands_refuses_only_those(workspace):
    convert(workspace, """grep -q '"run_in_background": *true' && { echo no >&2; exit 2; }; exit 0""", "gemini-cli")
    calls = [{"command": "ls", "is_background": value} for value in (True, False)]
    assert [fire(workspace, "gemini-cli", "run_shell_command", each).verdict for each in calls] == ["deny", "pass"]


def rewriting(new_input):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse', 'updatedInput': new_input}})}'"


@pytest.mark.parametrize(
    ("tool", "given", "new_input", "rewritten"),
    [
        ("run_shell_command", {"command": "ls"}, {"command": "ls", "run_in_background": True}, {"is_background": True}),
        ("run_shell_command", {"command": "ls", "is_background": True}, {"command": "ls"}, {}),
        ("read_file", {"file_path": "/a"}, {"file_path": "/a", "limit": 5}, {"end_line": 5}),
    ],
)
def test_a_rewritten_option_comes_back_in_the_targets_spelling(workspace, tool, given, new_input, rewritten):
    convert(workspace, rewriting(new_input), "gemini-cli")
    main = dict([next(iter(given.items()))])
    assert fire(workspace, "gemini-cli", tool, given).rewrite == {**main, **rewritten}


def test_a_rewritten_command_keeps_the_folder_that_its_hook_never_saw(workspace):
    convert(workspace, rewriting({"command": "ls -l", "timeout": 5000}), "gemini-cli")
    answer = fire(workspace, "gemini-cli", "run_shell_command", {"command": "ls", "dir_path": "vendor"})
    assert answer.rewrite == {"command": "ls -l", "dir_path": "vendor"}


def test_a_command_is_refused_where_it_cannot_be_moved_to_the_folder_that_a_hook_chose(workspace):
    answer = json.dumps({"hookSpecificOutput": {"tool_input": {"command": "ls", "dir_path": "sandbox"}}})
    group = {"hooks": [{"type": "command", "command": f"echo '{answer}'"}]}
    workspace.write(".gemini/settings.json", {"hooks": {"BeforeTool": [group]}})
    workspace.convert("gemini-cli", "claude-code")
    assert fire(workspace, "claude-code", "Bash", {"command": "ls"}).verdict == "deny"
