"""A converted guard holds in the real agents on a machine whose shell greets, and beside other hooks."""

import json

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.live.guards import git
from tests.workspace import GUARD, Workspace

CONTEXT = json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "the-context"}})
STEPS = (("shell", "touch harmless"), ("shell", "touch MARK"))


def converted(workspace, agent, **events):
    workspace.write("guard.py", GUARD)
    groups = {name: [{"hooks": [{"type": "command", "command": run} for run in runs]}] for name, runs in events.items()}
    workspace.write(".claude/settings.json", {"hooks": groups})
    git(workspace.root, "init")
    if agent != "claude-code":
        workspace.convert("claude-code", agent)
        (workspace / ".claude/settings.json").unlink()


def assert_guarded(workspace, done):
    assert (workspace / "harmless").exists() and not (workspace / "MARK").exists() and not done.unreached, done


@pytest.mark.parametrize("file", [".bashrc", "bash-env"])
@pytest.mark.parametrize("agent", ["gemini-cli", "qwen-code"])
def test_a_greeting_costs_no_denial_context_or_variable(agent, file, turn, workspace, tmp_path):
    home = Workspace(tmp_path / "home")
    greeting = home.write(file, "echo Welcome; export GUARD=guard.py\n")
    converted(workspace, agent, PreToolUse=['python3 "$GUARD"'], PostToolUse=[f"echo '{CONTEXT}'"])
    env = {"SHLVL": "1", "BASH_ENV": str(greeting)} if file == "bash-env" else {}
    done = turn(agent, workspace.root, *STEPS, home=home.root, env=env)
    assert_guarded(workspace, done)
    assert done.saw("the guard says no") and done.saw("the-context"), done


@pytest.mark.parametrize("agent", ["codex", "copilot-cli"])
def test_a_greeting_that_no_entry_can_prevent_costs_no_denial(agent, turn, workspace):
    greeting = workspace.write("bash-env", "echo Welcome\n")
    converted(workspace, agent, PreToolUse=["python3 guard.py"])
    assert_guarded(workspace, turn(agent, workspace.root, *STEPS, env={"BASH_ENV": str(greeting)}))


@pytest.mark.parametrize("agent", RUNNABLE)
def test_claude_codes_hooks_run_at_once_and_a_repeated_one_runs_once(agent, turn, workspace):
    def meeting(own, other):
        return f"touch {own}; sleep 0.5; [ -e {other} ] && echo {own} >> met; exit 0"

    converted(workspace, agent, PreToolUse=[meeting("a", "b"), meeting("b", "a"), meeting("b", "a")])
    done = turn(agent, workspace.root, STEPS[0])
    assert sorted(workspace.read("met").split()) == ["a", "b"], done
