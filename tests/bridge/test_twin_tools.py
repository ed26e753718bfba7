"""A guard may name only a tool that some models or systems have in place of the usual one."""

import pytest

from hookshift.bridge import selection
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.event import BEFORE_TOOL, Event
from hookshift.canonical.tool import EDIT, READ, SEARCH, SHELL, WRITE, ToolCall
from tests.names import AGENTS

ARGUMENTS = {"command": "ls", "path": "/project/a", "content": "text", "old": "old", "new": "new", "pattern": "word"}
TWINS = [
    pytest.param(agent, twin, id=f"{agent}-{twin.name}-{kind}")
    for agent in AGENTS
    for kind in (SHELL, READ, WRITE, EDIT, SEARCH)
    for twin in wire_for(agent).twins_for(ToolCall(kind, {}))
    if not wire_for(agent).matches("no_such_tool", "other", "")  # else matchers are ignored
]


@pytest.mark.parametrize(("agent", "twin"), TWINS)
def test_a_guard_on_a_twin_refuses_the_usual_tool_of_another_agent(workspace, agent, twin):
    guard = {"name": "g", "event": BEFORE_TOOL, "speaks": agent, "matcher": twin.name, "on_failure": "block"}
    workspace.manifest(["qwen-code"], {**guard, "run": "cat >seen; exit 1"})
    workspace.cli("sync", expect=None)
    verdict = workspace.fire("qwen-code", call=ToolCall(twin.kind, ARGUMENTS)).verdict
    assert verdict == ("pass" if twin.needs_windows else "deny")
    assert twin.needs_windows or workspace.read("seen")


def test_a_patch_guard_is_shown_a_write_as_a_patch(workspace):
    handler = {"type": "command", "command": "! grep -q 'Add File: .*deps.lock' || { echo no >&2; exit 2; }"}
    hooks = {"PreToolUse": [{"matcher": "ApplyPatch", "hooks": [handler]}]}
    workspace.write(".factory/settings.json", {"hooks": hooks})
    workspace.convert("factory-droid", "codex")
    assert [workspace.file("codex", WRITE, name).verdict for name in ("deps.lock", "a.txt")] == ["deny", "pass"]


@pytest.mark.parametrize(("system", "shown"), [("win32", ["PowerShell"]), ("linux", [])])
def test_a_powershell_guard_sees_another_agents_commands_on_windows(workspace, monkeypatch, system, shown):
    guard = {"name": "g", "event": BEFORE_TOOL, "speaks": "claude-code", "matcher": "PowerShell", "run": "true"}
    workspace.manifest(["codex"], guard)
    workspace.cli("sync")
    (route,) = workspace.json(".hookshift/routes/codex.json")["events"]["PreToolUse"]["hooks"]
    event = Event(BEFORE_TOOL, calls=(ToolCall(SHELL, {"command": "ls"}),))
    with monkeypatch.context() as patched:
        patched.setattr("sys.platform", system)
        views = selection.views(route, wire_for("claude-code"), wire_for("codex"), event)
    assert [view.tool_name for _, view in views] == shown
