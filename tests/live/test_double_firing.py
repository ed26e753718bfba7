"""Copilot CLI runs Claude Code's settings too. A bridged hook still runs once per event, in both agents."""

import pytest

from tests.workspace import Workspace

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
GUARD = "if grep -q MARK; then echo the guard says no >&2; exit 2; fi"


def counting_project(folder, targets):
    workspace = Workspace(folder)
    hooks = {event: [{"hooks": [{"type": "command", "command": f"echo {event} >>fired"}]}] for event in EVENTS}
    hooks["PreToolUse"].append({"matcher": "Bash", "hooks": [{"type": "command", "command": GUARD}]})
    workspace.write(".claude/settings.json", {"hooks": hooks})
    workspace.convert("claude-code", targets, "--adopt")
    return workspace


@pytest.mark.parametrize(
    ("agent", "targets"),
    [
        ("claude-code", "copilot-cli"),
        ("copilot-cli", "copilot-cli"),
        ("copilot-cli", "copilot-cli,vs-code-copilot"),
        ("copilot-cli", "claude-code"),
    ],
)
def test_each_event_reaches_the_hook_once(turn, tmp_path, agent, targets):
    workspace = counting_project(tmp_path, targets)
    done = turn(agent, tmp_path, ("shell", "touch MARK"), ("shell", "touch ok"))
    assert (tmp_path / "ok").exists() and not (tmp_path / "MARK").exists() and done.saw("the guard says no"), done
    assert sorted(workspace.read("fired").split()) == sorted([*EVENTS, "PreToolUse"]), done
