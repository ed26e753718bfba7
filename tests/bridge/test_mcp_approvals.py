"""An approval is for the MCP tool that was meant, and for none whose name merely reads like it."""

import json

import pytest

from hookshift.canonical.tool import MCP, ToolCall

ALLOWS = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})


def verdicts(workspace, agent, *names):
    calls = [ToolCall(MCP, {}, server=server, name=tool) for server, tool in names]
    return [workspace.fire(agent, call=call).verdict for call in calls]


def convert(workspace, matcher, command, target):
    workspace.claude_hooks(command, matcher=matcher)
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()


@pytest.mark.parametrize(("target", "other"), [("copilot-cli", "notes-other"), ("factory-droid", "notes___other")])
def test_a_hook_for_one_server_approves_no_other(workspace, target, other):
    convert(workspace, "mcp__notes__.*", f"echo '{ALLOWS}'", target)
    assert verdicts(workspace, target, ("notes", "add"), (other, "add"), ("Notes", "add")) == ["allow", "pass", "pass"]


def test_a_hook_approves_a_tool_that_its_matcher_names_in_full(workspace):
    convert(workspace, "Bash|mcp__my-notes__add", f"echo '{ALLOWS}'", "copilot-cli")
    assert verdicts(workspace, "copilot-cli", ("my-notes", "add")) == ["allow"]


def test_a_refusal_still_goes_by_any_reading(workspace):
    convert(workspace, "mcp__notes__.*", "echo no >&2; exit 2", "copilot-cli")
    assert verdicts(workspace, "copilot-cli", ("notes", "drop-all")) == ["deny"]
