"""An approval is for the MCP tool that was meant, and for none whose name merely reads like it."""

import json

import pytest

from hookshift.canonical.tool import MCP, ToolCall
from hookshift.providers.registry import provider
from hookshift.simulate.trial import can_simulate
from tests.names import AGENTS
from tests.scopes import scope_of
from tests.workspace import notes_with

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


def sync_rule(workspace, target, tools, decision, default, *flags):
    workspace.manifest([target], policy={"default": default, "rules": [{"tools": tools, "decision": decision}]})
    notes = workspace.cli_json("sync", "--allow-loss", *flags)["notes"]
    return notes_with(notes, code="policy", field="rule 1", status="approximated")


@pytest.mark.parametrize("target", [each for each in AGENTS if can_simulate(provider(each))])
def test_sync_says_exactly_where_a_rule_for_a_server_misses_its_tools(workspace, target):
    scope, workspace = scope_of(target), workspace.base(target)
    noted = sync_rule(workspace, target, ["mcp:notes"], "allow", "deny", "--scope", scope)
    tools = ("notes/add_note", "notes/add-note")
    tried = [workspace.cli_json("try", "--as", target, "--mcp", tool, "--scope", scope) for tool in tools]
    assert bool(noted) == ("in doubt" in json.dumps(tried))


@pytest.mark.parametrize(
    ("tools", "decision", "default", "is_noted"),
    [
        (["mcp:notes"], "allow", "pass", True),
        (["mcp:notes"], "pass", "deny", True),
        (["mcp:notes"], "ask", "deny", True),
        (["mcp:notes"], "deny", "pass", False),
        (["mcp:notes/add_note"], "allow", "deny", False),
        (["mcp"], "allow", "deny", False),
    ],
)
def test_the_note_is_for_a_server_that_gets_more_than_the_default(workspace, tools, decision, default, is_noted):
    assert bool(sync_rule(workspace, "opencode", tools, decision, default)) == is_noted


def test_a_servers_own_name_can_leave_every_tool_in_doubt(workspace):
    [note] = sync_rule(workspace, "claude-code", ["mcp:my__notes"], "allow", "pass")
    assert "mcp__my__notes__list" in note["message"]
    assert verdicts(workspace, "claude-code", ("my__notes", "list")) == ["pass"]


@pytest.mark.parametrize(
    ("matcher", "target", "verdict"),
    [
        ("mcp__notes__.*", "copilot-cli", "pass"),
        ("mcp__notes__add-note", "copilot-cli", "allow"),
        ("mcp__notes__.*", "factory-droid", "allow"),
    ],
)
def test_a_hook_whose_approval_may_not_hold_gets_a_note(workspace, matcher, target, verdict):
    workspace.claude_hooks(f"echo '{ALLOWS}'", matcher=matcher)
    noted = notes_with(workspace.convert("claude-code", target, "--allow-loss"), field="MCP names")
    (workspace / ".claude/settings.json").unlink()
    assert verdicts(workspace, target, ("notes", "add-note")) == [verdict]
    assert bool(noted) == (verdict == "pass")
