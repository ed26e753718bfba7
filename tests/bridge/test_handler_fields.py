"""A handler's settings keep their effect in an agent that has no such settings."""

import sys

import pytest

from hookshift.canonical import event as ev
from hookshift.providers.catalogue import agents
from hookshift.providers.registry import open_project
from tests.bridge.calls import wait_for
from tests.workspace import notes_with

TARGET = "gemini-cli"


def verdicts(workspace, *commands, target=TARGET):
    return [workspace.shell(target, command).verdict for command in commands]


def test_if_limits_a_denial_and_an_allow(workspace):
    workspace.claude_hooks("exit 2", **{"if": "Bash(touch *)"})
    workspace.convert("claude-code", TARGET)
    assert verdicts(workspace, "touch a", "ls && touch a", "ls") == ["deny", "deny", "pass"]
    workspace.claude_hooks("""echo '{"decision":"approve"}'""", **{"if": "Bash(ls *)"})
    workspace.convert("claude-code", "copilot-cli", "--prune")
    assert verdicts(workspace, "ls -a", "touch a", target="copilot-cli") == ["allow", "pass"]


def test_args_reach_the_program_without_a_shell(workspace):
    workspace.write("my guard.sh", '#!/bin/sh\nprintf "[%s]" "$@" >&2; exit 2\n', executable=True)
    workspace.claude_hooks("${CLAUDE_PROJECT_DIR}/my guard.sh", args=["a b", "$HOME; touch x", ""])
    workspace.convert("claude-code", TARGET)
    assert workspace.shell(TARGET, "ls").reason == "[a b][$HOME; touch x][]"


def test_an_async_hook_runs_is_not_awaited_and_blocks_nothing(workspace):
    waits = "for i in $(seq 200); do [ -e go ] && break; sleep 0.05; done"
    workspace.claude_hooks(f"{waits}; cat > part; mv part seen; exit 2", **{"async": True})
    workspace.convert("claude-code", TARGET)
    assert verdicts(workspace, "echo MARK") == ["pass"]
    assert not (workspace / "seen").exists()
    workspace.write("go", "")
    wait_for(workspace / "seen")
    assert workspace.json("seen")["tool_input"]["command"] == "echo MARK"


def test_once_counts_by_session_and_only_calls_that_match(workspace):
    hook = {"name": "first", "event": ev.BEFORE_TOOL, "tools": ["shell"], "run": "echo >> runs", "once": True}
    workspace.manifest([TARGET], hook, {"name": "all", "event": ev.BEFORE_TOOL, "run": "true"})
    workspace.cli("sync")
    workspace.file(TARGET, "file_read", "a")
    assert not (workspace / "runs").exists()
    for session in ("one", "one", "two"):
        payload = {"session_id": session, "tool_name": "run_shell_command", "tool_input": {"command": "ls"}}
        workspace.fire(TARGET, payload=payload)
    assert workspace.read("runs") == "\n\n"


def test_once_does_not_take_all_calls_without_a_session_for_one_session(workspace):
    workspace.manifest([TARGET], {"name": "first", "event": ev.BEFORE_TOOL, "run": "exit 2", "once": True})
    workspace.cli("sync")
    payload = {"tool_name": "run_shell_command", "tool_input": {"command": "ls"}}
    assert [workspace.fire(TARGET, payload=payload).verdict for _ in range(2)] == ["deny", "deny"]


def test_once_in_claude_codes_settings_is_ignored_as_it_is_there(workspace):
    workspace.claude_hooks("exit 2", once=True)
    workspace.convert("claude-code", TARGET)
    assert verdicts(workspace, "ls", "ls") == ["deny", "deny"]


def test_env_and_cwd(workspace):
    handler = {"type": "command", "bash": 'echo "$WHO in ${PWD##*/}" > ../seen', "cwd": "sub", "env": {"WHO": "a b"}}
    workspace.write(".github/hooks/h.json", {"version": 1, "hooks": {"preToolUse": [handler]}})
    workspace.write("sub/file", "")
    workspace.convert("copilot-cli", TARGET)
    workspace.shell(TARGET, "ls")
    assert workspace.read("seen") == "a b in sub\n"


@pytest.mark.parametrize("command", ["exit 1", "./missing.sh", "sleep 9"])
@pytest.mark.parametrize(("rule", "verdict"), [("block", "deny"), ("continue", "pass")])
def test_on_failure(workspace, command, rule, verdict):
    workspace.claude_hooks(command, onFailure=rule, timeout=0.2)
    workspace.convert("claude-code", TARGET)
    assert verdicts(workspace, "ls") == [verdict]


@pytest.mark.parametrize(("closed", "verdict"), [(True, "deny"), (False, "pass")])
def test_cursors_fail_closed(workspace, closed, verdict):
    hooks = {"beforeShellExecution": [{"command": "exit 1", "failClosed": closed}]}
    workspace.write(".cursor/hooks.json", {"version": 1, "hooks": hooks})
    workspace.convert("cursor", TARGET)
    assert verdicts(workspace, "ls") == [verdict]


def test_the_command_for_this_system_is_the_one_that_runs(workspace):
    handler = {"type": "command", **{key: f"echo {key} >> seen" for key in ("command", "linux", "osx", "windows")}}
    workspace.write(".github/hooks/h.json", {"hooks": {"PreToolUse": [handler]}})
    workspace.convert("vs-code-copilot", TARGET)
    workspace.shell(TARGET, "ls")
    assert workspace.read("seen") == ("osx\n" if sys.platform == "darwin" else "linux\n")


@pytest.mark.parametrize(
    "handler",
    [
        {"type": "prompt", "prompt": "Safe? $ARGUMENTS"},
        {"type": "agent", "prompt": "Check it"},
        {"type": "mcp_tool", "server": "s", "tool": "t", "input": {"c": "${tool_input.command}"}},
    ],
    ids=lambda handler: handler["type"],
)
def test_a_handler_that_the_agent_runs_itself_is_native_or_a_lost_guard(workspace, handler):
    file = workspace.write("given.json", {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}})
    targets = [each for each in agents() if each.is_target and each.has_project_scope]
    to = ",".join(each.name for each in targets)
    notes = workspace.cli_json("convert", file, "--from", "claude-code", "--to", to, expect=1)["notes"]
    project, native = open_project(workspace.root), []
    for target in targets:
        hooks = [found.hook for name in target.files(project) for found in target.read(project, name).found]
        assert bool(hooks) != bool(notes_with(notes, target=target.name, code="handler-type", guard_lost=True))
        assert all({"type": hook.type, **hook.extra} == handler for hook in hooks)
        native += [target.name] * len(hooks)
    assert "claude-code" in native and "gemini-cli" not in native


def test_a_condition_that_a_native_prompt_handler_loses_is_noted(workspace):
    handler = {"type": "prompt", "prompt": "Safe?", "if": "Bash(git *)"}
    workspace.write(".claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    assert notes_with(workspace.convert("claude-code", "qwen-code"), field="if", status="not-portable")
