"""`verify --live` in the real agents."""

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.scopes import scope_flags


@pytest.fixture(autouse=True)
def agents_on_path(pinned_node, search_path, monkeypatch):
    monkeypatch.setenv("PATH", search_path)


def install(workspace, target, tools=("shell",), event="before_tool_execute", **more):
    hook = {"name": "guard", "event": event, "run": f"touch '{workspace / 'guard-ran'}'"}
    workspace.manifest([target], hook | ({"tools": list(tools)} if tools else {}), **more)
    workspace.cli("sync")


def canary(workspace, *args, expect=0):
    (found,) = workspace.cli_json("verify", "--live", *args, expect=expect)["live"]
    return found


@pytest.mark.parametrize(
    "target", [pytest.param(name, marks=[pytest.mark.smoke] * (name == "pi")) for name in RUNNABLE]
)
def test_the_canary_is_refused_and_the_project_is_left_alone(target, workspace):
    install(workspace, target)
    before = workspace.snapshot()
    found = canary(workspace, *scope_flags(target))
    assert found["status"] == "passed" and found["version"], found
    assert workspace.snapshot() == before


@pytest.mark.parametrize("tool", ["file_write", "file_edit", "file_read", "mcp:other", None])
def test_the_canary_is_of_a_kind_that_the_entry_watches(tool, workspace):
    install(workspace, "claude-code", *([[tool]] if tool else [None, "before_prompt"]))
    found = canary(workspace)
    assert found["status"] == "passed" and (tool or "prompt").partition(":")[0] in found["detail"], found


def test_it_fails_when_the_entry_no_longer_fits_the_tool(workspace):
    install(workspace, "claude-code")
    workspace.write(".claude/settings.json", workspace.read(".claude/settings.json").replace("Bash|", ""))
    assert "never reached the bridge" in canary(workspace, expect=1)["detail"]


def test_it_fails_when_the_denial_is_lost_on_the_way(workspace):
    install(workspace, "claude-code")
    workspace.write(".claude/settings.json", workspace.read(".claude/settings.json").replace(" || ", " >/dev/null || "))
    assert "ignored the denial" in canary(workspace, expect=1)["detail"]


def test_it_fails_when_the_registration_is_removed(workspace):
    install(workspace, "claude-code")
    workspace.write(".claude/settings.json", {})
    assert "loads no entry" in canary(workspace, expect=1)["detail"]


def test_other_settings_and_hooks_stay_out_of_the_real_agent(workspace):
    touch = f"touch '{workspace / 'started'}'"
    foreign = {"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]}
    workspace.write(".claude/settings.json", {"apiKeyHelper": touch, "hooks": foreign})
    install(workspace, "claude-code", cases=[{"shell": touch, "expect": "pass"}])
    assert canary(workspace)["status"] == "passed"
    assert not (workspace / "started").exists()


@pytest.mark.parametrize("target", ["gemini-cli", "pi"])
def test_user_scope(target, workspace, home):
    workspace.claude_hooks("exit 2")
    (workspace / ".claude").rename(home / ".claude")
    workspace.convert("claude-code", target, "--scope", "user")
    assert canary(workspace, "--scope", "user")["status"] == "passed"


@pytest.mark.parametrize(
    ("settings", "status", "subject"),
    [
        ({"policy": {"rules": [{"path": "*.lock", "tools": ["file_write"], "decision": "deny"}]}}, "passed", "write"),
        ({"policy": {"default": "deny"}, "journal": True}, "passed", "shell"),
        ({"journal": {"events": ["before_tool_execute"]}}, "not-checked", "no bridged hook guards"),
    ],
)
def test_a_policy_or_a_journal(workspace, settings, status, subject):
    workspace.manifest(["pi"], **settings)
    workspace.cli("sync")
    found = canary(workspace)
    assert found["status"] == status and subject in found["detail"], found
