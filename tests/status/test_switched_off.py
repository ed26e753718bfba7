"""One setting in the user's own file can switch a project's guards off. The live tests check these rows."""

import pytest
import tomli_w

from tests.workspace import Workspace

GUARD = {"name": "guard", "event": "before_tool_execute", "run": "echo no >&2; exit 2"}
# The agent, the user's file, the key, the value that means off, and whether a project can switch its hooks on again.
SWITCHES = [
    ("claude-code", ".claude/settings.json", "disableAllHooks", True, False),
    ("codex", ".codex/config.toml", "features.hooks", False, True),
    ("factory-droid", ".factory/hooks.json", "hooksDisabled", True, True),
    ("factory-droid", ".factory/settings.json", "hooks.hooksDisabled", True, True),
    ("gemini-cli", ".gemini/settings.json", "hooksConfig.enabled", False, True),
    ("letta-code", ".letta/settings.json", "hooks.disabled", True, False),
    ("qwen-code", ".qwen/settings.json", "disableAllHooks", True, True),
]
COPILOTS = ("copilot-cli", ".copilot/settings.json", "disableAllHooks", True)


def install(workspace, agent):
    workspace.manifest([agent], GUARD)
    workspace.cli("sync", "--allow-loss")


def set_key(workspace, file, key, value):
    settings = holder = workspace.json(file) if (workspace / file).exists() else {}
    *parents, last = key.split(".")
    for parent in parents:
        holder = holder.setdefault(parent, {})
    holder[last] = value
    workspace.write(file, tomli_w.dumps(settings) if file.endswith(".toml") else settings)


def is_called_off(workspace):
    (row,) = workspace.cli_json("status", expect=None)["hooks"]
    return any(note["code"] == "hooks-off" for note in row["problems"])


@pytest.mark.parametrize(("agent", "file", "key", "off", "is_overridable"), SWITCHES)
def test_status_tells_of_the_users_switch(workspace, home, agent, file, key, off, is_overridable):
    install(workspace, agent)
    assert not is_called_off(workspace)
    set_key(Workspace(home), file, key, off)
    assert f"~/{file}: {key}" in " ".join(workspace.cli("status", expect=1).stdout.split())
    set_key(workspace, file, key, not off)
    assert is_called_off(workspace) != is_overridable


@pytest.mark.parametrize(("agent", "file", "key", "off"), [row[:4] for row in SWITCHES])
def test_status_tells_of_the_projects_switch(workspace, agent, file, key, off):
    install(workspace, agent)
    set_key(workspace, file, key, off)
    assert is_called_off(workspace)


def test_copilots_switch_in_the_home_leaves_a_project_alone(workspace, home):
    agent, *setting = COPILOTS
    install(workspace, agent)
    set_key(Workspace(home), *setting)
    assert not is_called_off(workspace)
