"""A converted guard does its job through the entries that each agent's files hold."""

import json
from itertools import product

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import UNHOOKED_MCP, mcp, play, shell
from tests.workspace import GUARD, Workspace

TARGETS = [agent for agent in AGENTS if agent != "claude-code"]
each_target = pytest.mark.parametrize("target", TARGETS)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "my proj's $x é")


def migrate(workspace, target, *flags):
    notes = workspace.convert("claude-code", target, *flags)
    (workspace / ".claude/settings.json").unlink()
    return notes


@each_target
def test_a_guard_denies_a_marked_command_and_a_locked_file_and_nothing_else(workspace, target):
    workspace.claude_guard()
    migrate(workspace, target)
    locked = ToolCall("file_write", {"path": str(workspace / "a.lock"), "content": "text"})
    for call in (shell("echo MARK"), locked):
        denial = play(workspace, target, call)
        assert (denial.verdict, denial.reason) == ("deny", "the guard says no")
    passed = play(workspace, target, shell("echo fine"))
    assert (passed.effects(), passed.failure) == (set(), "")
    assert play(workspace, target, shell("echo fine"), payload=["no", "object"]).verdict == "deny"
    (workspace / ".hookshift/run.py").unlink()
    assert play(workspace, target, shell("echo fine")).verdict == "pass", "a missing bridge locks the agent up"


@each_target
def test_a_guard_holds_at_user_scope(workspace, home, target):
    mine = Workspace(home)
    mine.write(".claude/guard.py", GUARD, executable=True)
    mine.claude_hooks("~/.claude/guard.py", matcher="Bash")
    migrate(mine, target, "--scope", "user")
    assert play(workspace, target, shell("echo MARK"), scope="user").verdict == "deny"
    assert play(workspace, target, shell("echo fine"), scope="user").verdict == "pass"


@each_target
def test_a_missing_bridge_denies_under_fail_closed(workspace, target):
    workspace.claude_guard()
    migrate(workspace, target, "--fail-closed")
    assert play(workspace, target, shell("echo fine")).verdict == "pass"
    (workspace.base(target) / ".hookshift/run.py").unlink()
    assert play(workspace, target, shell("echo fine")).verdict == "deny"


@pytest.mark.parametrize("target", [each for each in TARGETS if each not in UNHOOKED_MCP])
def test_an_mcp_matcher_fires_once_and_the_script_sees_its_own_spelling(workspace, target):
    workspace.claude_hooks("cat >>seen; echo no >&2; exit 2", matcher="mcp__my-srv__.*")
    migrate(workspace, target)
    assert play(workspace, target, mcp("other", "add_note", text="hi")).verdict == "pass"
    assert play(workspace, target, shell("ls")).verdict == "pass"
    assert play(workspace, target, mcp("my-srv", "add_note", text="hi")).verdict == "deny"
    (line,) = workspace.read("seen").splitlines()
    assert (json.loads(line)["tool_name"], json.loads(line)["tool_input"]) == ("mcp__my-srv__add_note", {"text": "hi"})


@each_target
def test_one_call_reaches_a_hook_once(workspace, target):
    groups = [{"hooks": [{"type": "command", "command": "echo >>count"}]}]
    workspace.write(".claude/settings.json", {"hooks": {"PreToolUse": groups, "PostToolUse": groups}})
    migrate(workspace, target)
    calls = [shell("ls")] if target in UNHOOKED_MCP else [shell("ls"), mcp("srv", "note", text="hi")]
    firings = product(calls, (ev.BEFORE_TOOL, ev.AFTER_TOOL))
    for count, (call, name) in enumerate(firings, 1):
        play(workspace, target, call, name=name)
        assert workspace.read("count") == "\n" * count


@each_target
def test_uninstall_leaves_the_project_as_it_was(workspace, target):
    workspace.claude_guard()
    before = workspace.snapshot()
    workspace.convert("claude-code", target)
    installed = workspace.snapshot()
    workspace.convert("claude-code", target)
    assert workspace.snapshot() == installed
    workspace.cli("uninstall")
    assert workspace.snapshot() == before
