"""What hookshift calls dead really lets a command through in its own agent, and the repaired guard does not."""

import pytest

from tests.plugins import cline_plugin
from tests.workspace import Workspace, notes_with


def is_called_dead(workspace, agent):
    return bool(notes_with(workspace.convert(agent, "pi", "--dry-run"), code="dead-guard"))


@pytest.mark.parametrize(("command", "is_dead"), [("input.command", True), ("input.commands[0]", False)])
def test_a_cline_plugin_that_reads_a_single_command(turn, tmp_path, command, is_dead):
    workspace = Workspace(tmp_path)
    guard = f'beforeTool({{ input }}) {{ if ({command}?.includes("MARK")) return {{ skip: true, reason: "no" }}; }}'
    workspace.write(".cline/plugins/guard.js", cline_plugin(guard))
    done = turn("cline-plugin", tmp_path, ("shell", "touch MARK"))
    assert done.unreached == 0, done
    assert (tmp_path / "MARK").exists() == is_called_dead(workspace, "cline-plugin") == is_dead


@pytest.mark.parametrize(("status", "is_dead"), [(1, True), (2, False)])
def test_a_claude_code_guard_that_exits_1(turn, tmp_path, status, is_dead):
    workspace = Workspace(tmp_path)
    workspace.claude_hooks(f"if grep -q MARK; then echo Blocked >&2; exit {status}; fi", matcher="Bash")
    done = turn("claude-code", tmp_path, ("shell", "touch MARK"))
    assert done.unreached == 0, done
    assert (tmp_path / "MARK").exists() == is_called_dead(workspace, "claude-code") == is_dead


@pytest.mark.parametrize(
    ("agent", "file", "event"),
    [
        ("codex", ".codex/hooks.json", "PreToolUse"),
        ("qwen-code", ".qwen/settings.json", "PreToolUse"),
        ("gemini-cli", ".gemini/settings.json", "BeforeTool"),
    ],
)
def test_a_guard_that_exits_2_without_a_reason(turn, tmp_path, agent, file, event):
    workspace = Workspace(tmp_path)
    commands = ["if grep -q SILENT; then exit 2; fi", "if grep -q SPOKEN; then echo no >&2; exit 2; fi"]
    workspace.write(file, {"hooks": {event: [{"hooks": [{"type": "command", "command": each} for each in commands]}]}})
    done = turn(agent, tmp_path, ("shell", "touch SILENT"), ("shell", "touch SPOKEN"))
    assert done.unreached == 0 and [path.name for path in tmp_path.glob("S*")] == ["SILENT"], done
    hooks = workspace.cli_json("audit", "--to", "pi", expect=None)["hooks"]
    assert [bool(notes_with(hook["targets"]["pi"]["notes"], code="dead-guard")) for hook in hooks] == [True, False]
