"""Plugins: a folder of any agent's, and those that a project enables."""

import shlex
import shutil

import pytest

from tests.setups import PLUGINS, enabling, events, refuses, stored_text, write_marketplace, write_plugin
from tests.workspace import Workspace, notes_with

SETTINGS = ".claude/settings.json"
# As each agent's own commands enable a plugin for a project.
ENABLING = {
    "claude-code": (SETTINGS, enabling()),
    "codex": (".codex/config.toml", '[plugins."safety@shop"]\nenabled = true\n'),
    "copilot-cli": (".github/copilot/settings.json", enabling()),
    "factory-droid": (".factory/settings.json", {"enabledPlugins": {"safety@shop": True}}),
}


def install_for_user(home, project, agent):
    """The plugin, and the records of it that the agent's own commands were seen to leave."""
    user = Workspace(home)
    if agent in ENABLING:
        file, settings = ENABLING[agent]
        project.write(file, settings if isinstance(settings, str) else {"enabledPlugins": {"safety@shop": True}})
    if agent == "claude-code":
        write_plugin(user, ".claude/plugins/cache/shop/safety/0.9.0", agent)
        folder = write_plugin(user, ".claude/plugins/cache/shop/safety/1.0.0", agent)
        records = {"safety@shop": [{"scope": "project", "installPath": str(folder)}]}
        user.write(".claude/plugins/installed_plugins.json", {"version": 2, "plugins": records})
    elif agent == "codex":
        folder = write_plugin(user, ".codex/plugins/cache/shop/safety/local", agent)
    elif agent == "copilot-cli":
        folder = write_marketplace(user, "shop", agent)
        user.write(".copilot/settings.json", enabling(home / "shop"))
    elif agent == "factory-droid":
        folder = write_plugin(user, ".factory/plugins/cache/shop-4c3b/safety-cd0a/my8a", agent)
        record = {"pluginId": "safety@shop", "entry": {"scope": "project", "installPath": str(folder)}}
        user.write(".factory/plugins/installed_plugins/safety-shop-project-fe67.json", record)
    else:
        short = agent.partition("-")[0]
        folder = write_plugin(user, f".{short}/extensions/safety", agent)
        user.write(folder / f".{short}-extension-install.json", {"source": "https://example.com/x", "type": "git"})
        rules = [f"!{home}/*", f"{project.root}/{'*' if short == 'gemini' else ''}"]
        user.write(f".{short}/extensions/extension-enablement.json", {"safety": {"overrides": rules}})
    return folder


def run_remedy(workspace, note):
    _, command, *words = shlex.split(note["remedy"][note["remedy"].index("hookshift ") :])
    workspace.cli(command, *words)


@pytest.mark.parametrize("agent", PLUGINS)
def test_a_plugins_folder_is_known_as_its_agents_and_runs_unedited(workspace, agent):
    folder = write_plugin(workspace, "plugins/my p's $x", agent)
    (hook,) = workspace.cli_json("convert", folder, "--to", "claude-code")["hooks"]
    assert (hook["speaks"], hook["run"]) == (agent, PLUGINS[agent][2])
    assert refuses(workspace, "claude-code")
    workspace.cli("sync", "--check")
    assert not notes_with(workspace.cli_json("sync")["notes"], code="script-missing")


@pytest.mark.parametrize("agent", PLUGINS)
def test_a_plugins_repository_needs_no_path(workspace, agent):
    write_plugin(workspace, ".", agent)
    assert [hook["agent"] for hook in workspace.cli_json("list")["hooks"]] == [agent]


def test_a_plugin_can_be_read_as_an_agent_that_borrows_it(workspace):
    folder = write_plugin(workspace, "safety")
    workspace.convert("codex", "gemini-cli", folder)
    assert refuses(workspace, "gemini-cli")


@pytest.mark.parametrize("agent", ENABLING)
def test_an_enabled_plugin_in_the_project_is_carried_and_not_doubled(workspace, agent):
    write_marketplace(workspace, "tools/shop" if agent in ("codex", "factory-droid") else "shop", agent)
    workspace.write(*ENABLING[agent])
    notes = workspace.convert(agent, f"gemini-cli,{agent}")
    assert notes_with(notes, code="held", target=agent) and not notes_with(notes, code="left-behind")
    assert not (workspace / f".hookshift/routes/{agent}.json").exists()
    assert refuses(workspace, "gemini-cli")
    workspace.cli("sync", "--check")


def test_a_plugin_that_is_switched_off_is_not_carried(workspace):
    write_marketplace(workspace)
    workspace.write(SETTINGS, enabling() | {"enabledPlugins": {"safety@shop": False}})
    assert workspace.cli_json("list") == {"hooks": [], "notes": []}


def test_a_plugin_that_is_switched_off_later_goes_with_a_prune(workspace):
    write_marketplace(workspace)
    workspace.write(SETTINGS, enabling())
    workspace.convert("claude-code", "codex")
    workspace.write(SETTINGS, enabling() | {"enabledPlugins": {"safety@shop": False}})
    workspace.convert("claude-code", "codex", "--prune")
    assert workspace.shell("codex", "touch MARK").verdict == "pass"


def test_a_plugin_among_the_skills_is_carried(workspace):
    write_plugin(workspace, ".claude/skills/safety")
    assert not notes_with(workspace.convert("claude-code", "codex,copilot-cli"), code="fires-twice")
    assert refuses(workspace, "codex")


def test_copilot_cli_is_said_to_load_a_marketplace_plugin_too(workspace):
    write_marketplace(workspace)
    workspace.write(SETTINGS, enabling())
    notes = notes_with(workspace.convert("claude-code", "copilot-cli,cursor"), code="fires-twice")
    assert [note["target"] for note in notes] == ["copilot-cli"]


@pytest.mark.parametrize("named", [(), ("shop/safety",)])
def test_a_marketplace_entry_replaces_the_events_that_it_names(workspace, named):
    write_marketplace(workspace, hooks=events(PLUGINS["claude-code"][2]))
    workspace.write("shop/safety/hooks/hooks.json", {"hooks": events("exit 2") | events("echo hello", "SessionStart")})
    workspace.write(SETTINGS, enabling())
    workspace.convert("claude-code", "codex", *(workspace / name for name in named))
    assert refuses(workspace, "codex")
    assert workspace.fire("codex", "session_start", cause="start").context == "hello"
    workspace.cli("sync", "--check")


def test_a_pack_says_that_its_marketplace_entry_stays_behind(workspace, tmp_path):
    folder = write_marketplace(Workspace(tmp_path / "outside"), hooks=events("exit 2"))
    notes = workspace.cli_json("install", folder, "--to", "codex", expect=1)["notes"]
    assert notes_with(notes, code="left-behind", guard_lost=True)


def test_a_plugins_other_parts_get_one_note(workspace):
    write_marketplace(workspace)
    workspace.write(SETTINGS, enabling())
    for name in ("skills/a/SKILL.md", "commands/b.md", ".mcp.json"):
        workspace.write(f"shop/safety/{name}", "{}")
    (note,) = notes_with(workspace.convert("claude-code", "codex,gemini-cli"), code="plugin-feature")
    assert "skills, commands and MCP servers" in note["message"]


def test_a_plugin_that_is_enabled_later_fails_the_check(workspace):
    workspace.claude_hooks("true")
    workspace.convert("claude-code", "codex")
    write_marketplace(workspace)
    workspace.write(SETTINGS, workspace.json(SETTINGS) | enabling())
    assert notes_with(workspace.cli_json("sync", "--check", expect=1)["notes"], code="source-changed")


def test_adopting_leaves_a_plugins_files_alone(workspace):
    plugin = Workspace(write_marketplace(workspace))
    workspace.write(SETTINGS, enabling())
    before = plugin.snapshot()
    workspace.convert("claude-code", "codex", "--adopt")
    assert plugin.snapshot() == before and not (workspace / ".hookshift/routes/claude-code.json").exists()


@pytest.mark.parametrize("agent", PLUGINS)
def test_an_outside_plugin_is_a_lost_guard_until_the_named_command_carries_it(workspace, home, agent):
    folder = install_for_user(home, workspace, agent)
    assert notes_with(workspace.cli_json("list")["notes"], code="left-behind", target=agent)
    assert str(folder) in workspace.cli("convert", "--from", agent, "--to", "cline", expect=2).stderr
    workspace.manifest(["cline"], {"name": "quiet", "event": "session_start", "run": "true"})
    (note,) = notes_with(workspace.cli_json("audit", "--to", "cline", expect=1)["notes"], code="left-behind")
    assert note["guard_lost"]
    run_remedy(workspace, note)
    assert workspace.shell("cline", "touch MARK").verdict == "deny"
    assert not notes_with(workspace.cli_json("audit", "--to", "cline", expect=None)["notes"], code="left-behind")


@pytest.mark.parametrize("agent", ["gemini-cli", "qwen-code"])
def test_an_extension_of_another_project_is_not_named(workspace, home, tmp_path, agent):
    install_for_user(home, Workspace(tmp_path / "other"), agent)
    assert workspace.cli_json("list")["notes"] == []


def test_an_outside_plugin_without_a_guard_loses_none(workspace, home):
    folder = install_for_user(home, workspace, "claude-code")
    workspace.write(folder / "hooks/hooks.json", {"hooks": events("true", "SessionStart")})
    workspace.write(SETTINGS, workspace.json(SETTINGS) | {"hooks": events("true")})
    assert notes_with(workspace.convert("claude-code", "codex"), code="left-behind", guard_lost=False)


def test_nothing_of_the_home_is_stored_and_a_teammate_is_in_step(workspace, home):
    install_for_user(home, workspace, "claude-code")
    workspace.write(SETTINGS, workspace.json(SETTINGS) | {"hooks": events("true")})
    (note,) = notes_with(workspace.convert("claude-code", "codex", expect=1), code="left-behind", guard_lost=True)
    assert str(home) not in stored_text(workspace) and "plugins/cache" not in stored_text(workspace)
    run_remedy(workspace, note)
    assert str(home) not in stored_text(workspace)
    shutil.rmtree(home / ".claude")
    workspace.cli("sync", "--check")
    assert not notes_with(workspace.convert("claude-code", "codex"), code="left-behind")
    assert refuses(workspace, "codex")


@pytest.mark.parametrize("file", [SETTINGS, ".claude/settings.local.json"])
def test_a_plugin_that_is_not_on_disk_may_hold_a_guard(workspace, file):
    workspace.claude_hooks("true")
    workspace.write(file, {"hooks": events("true"), "enabledPlugins": {"gone@shop": True, "own@builtin": True}})
    (note,) = notes_with(workspace.convert("claude-code", "codex", expect=1), code="left-behind")
    assert (note["field"], note["guard_lost"]) == ("gone@shop", True) and "hookshift install" in note["remedy"]
    assert "gone" not in workspace.read(".hookshift/NOTES.md")


@pytest.mark.parametrize("catalogue", ["", "{", "[]", '{"name": "shop", "plugins": [7, {"name": "safety"}]}'])
def test_a_broken_catalogue_loses_nothing_in_silence(workspace, catalogue):
    write_marketplace(workspace)
    workspace.write("shop/.claude-plugin/marketplace.json", catalogue)
    workspace.write(SETTINGS, enabling() | {"hooks": events("true")})
    assert notes_with(workspace.convert("claude-code", "codex", expect=1), code="left-behind", guard_lost=True)
