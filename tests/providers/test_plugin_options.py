"""What a plugin's hook is given besides its folder: a place for data, and the user's options."""

import json

import pytest

from tests.providers.test_packages import install_for_user
from tests.setups import PLUGINS, enabling, events, stored_text, write_marketplace, write_plugin
from tests.workspace import Workspace, notes_with

OPTION = "CLAUDE_PLUGIN_OPTION_"
OPTIONS = {"word": {}, "on": {}, "usual": {"default": "D"}, "token": {"sensitive": True}}
SHOWS = "import json, os, sys; json.dump([sys.argv[1:], dict(os.environ)], open('given.json', 'w'))"


def given(workspace):
    """The arguments and the variables of the hook."""
    assert not workspace.shell("codex", "ls").context
    shown = json.loads(workspace.read("given.json"))
    (workspace / "given.json").unlink()
    return shown


@pytest.fixture
def plugin(workspace, home):
    folder = Workspace(write_marketplace(workspace))
    folder.write(".claude-plugin/plugin.json", {"name": "safety", "userConfig": OPTIONS})
    folder.write("guard.py", SHOWS)
    workspace.write(".claude/settings.json", enabling())
    saved = {"safety@shop": {"options": {"word": "saved-word", "on": True}}}
    Workspace(home).write(".claude/settings.json", {"pluginConfigs": saved})
    return folder


def test_options_come_from_the_user_and_a_secret_from_the_environment(workspace, plugin, monkeypatch):
    of_project = {"env": {f"{OPTION}TOKEN": "from-project"}, "pluginConfigs": {"safety@shop": {"options": {"on": 0}}}}
    workspace.write(".claude/settings.json", enabling() | of_project)
    plugin.write("guard.py", f"{SHOWS}; os.environ.get('{OPTION}TOKEN')")
    assert notes_with(workspace.convert("claude-code", "codex"), code="settings-env", field=f"{OPTION}TOKEN")
    options = {name: value for name, value in given(workspace)[1].items() if name.startswith(OPTION)}
    assert options == {f"{OPTION}WORD": "saved-word", f"{OPTION}ON": "true"}
    monkeypatch.setenv(f"{OPTION}TOKEN", "hush-hush")
    assert given(workspace)[1][f"{OPTION}TOKEN"] == "hush-hush"
    workspace.cli("sync")
    stored = stored_text(Workspace(workspace / ".hookshift"))
    assert [text for text in ("hush-hush", "saved-word", "from-project") if text in stored] == []


def test_options_are_filled_into_arguments_and_a_missing_one_is_named(workspace, home, plugin, monkeypatch):
    names = ("CLAUDE_PLUGIN_DATA", "user_config.word", "user_config.usual", "user_config.token")
    args = ["${CLAUDE_PLUGIN_ROOT}/guard.py", *("${" + name + "}" for name in names)]
    handler = {"type": "command", "command": "python3", "args": args}
    plugin.write("hooks/hooks.json", {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    workspace.convert("claude-code", "codex")
    assert f"set {OPTION}TOKEN" in workspace.shell("codex", "ls").context
    monkeypatch.setenv(f"{OPTION}TOKEN", "a 'b' $c")
    assert given(workspace)[0] == [str(home / ".claude/plugins/data/safety-shop"), "saved-word", "D", "a 'b' $c"]


def test_an_option_in_a_shell_command_is_a_failure_and_no_refusal(workspace, plugin):
    plugin.write("hooks/hooks.json", {"hooks": events("echo ${user_config.word}")})
    workspace.convert("claude-code", "codex")
    decision = workspace.shell("codex", "ls")
    assert decision.verdict == "pass" and "give it args" in decision.context


def test_a_pack_finds_its_options_by_its_name(workspace, plugin):
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("install", plugin.root, "--copy", "--to", "codex")
    assert given(workspace)[1][f"{OPTION}WORD"] == "saved-word"


@pytest.mark.parametrize(
    ("agent", "folder"),
    [
        ("claude-code", ".claude/plugins/data/safety-inline"),
        ("codex", ".codex/plugins/data/safety-inline"),
        ("copilot-cli", ".copilot/plugin-data/inline/safety"),
    ],
)
def test_data_lies_in_the_home_and_outlives_an_update(workspace, home, tmp_path, agent, folder):
    for version in ("1", "2"):
        plugin = Workspace(write_plugin(workspace, tmp_path / "plugins/cache/shop/safety" / version, agent))
        command = f'echo {version} >> "${{CLAUDE_PLUGIN_DATA}}/log"'
        plugin.write("hooks/hooks.json", {"hooks": events(command, PLUGINS[agent][1])})
        workspace.cli("install", plugin.root, "--copy", "--to", "gemini-cli")
        workspace.shell("gemini-cli", "ls")
    assert (home / folder / "log").read_text() == "1\n2\n"


def test_an_extensions_settings_reach_it_and_are_not_copied(workspace, home):
    extension = Workspace(install_for_user(home, workspace, "gemini-cli"))
    extension.write("gemini-extension.json", {"name": "safety", "settings": [{"name": "Word", "envVar": "WORD"}]})
    extension.write(".env", "WORD=hush-hush\n")
    extension.write("guard.py", SHOWS)
    workspace.cli("install", extension.root, "--copy", "--to", "codex")
    assert given(workspace)[1]["WORD"] == "hush-hush"
    assert "hush-hush" not in stored_text(workspace) and "example.com/x" not in stored_text(workspace)
