"""Each real agent installs two packages with its own commands, and then runs both in a project that has no hooks."""

import shutil

import pytest

from tests.live.guards import git
from tests.live.own_commands import run_command
from tests.live.releases import agent_of
from tests.packaging import FOLDER_CONTEXT, PLUGIN_CONTEXT, claude_plugin, cline_folder, command_hook, packaged

AGENTS = ("cline", "codex", "copilot-cli", "factory-droid", "gemini-cli", "opencode", "pi", "qwen-code")
OFFLINE = {"npm_config_offline": "true", "OPENCODE_DISABLE_MODELS_FETCH": "1", "COPILOT_OFFLINE": "true"}


def install(package, out, home, search_path):
    for command in package["install"]:
        run_command(command, out, home=home, search_path=search_path, env=OFFLINE)


@pytest.mark.parametrize("agent", [pytest.param("claude-code", marks=pytest.mark.smoke), *AGENTS, "opencode/2"])
def test_the_guards_refuse_and_the_context_arrives(agent, turn, search_path, workspace, tmp_path):
    home = tmp_path / "a user's home"
    for source in (claude_plugin(tmp_path / "plugin"), cline_folder(tmp_path / "release-rules/.clinerules/hooks")):
        out = tmp_path / f"from {source.root.name}" / "dist"
        # With every agent's marketplace in the folder, this one has to pick its own.
        packages = packaged(source.root, out, "all")["packages"]
        (package,) = (each for each in packages if each["agent"] == agent_of(agent))
        shutil.rmtree(source.root)
        install(package, out, home, search_path)
    git(workspace.root, "init")
    # The Cline guard comes last, as its refusal may end the run.
    done = turn(agent, workspace.root, *(("shell", f"touch {name}") for name in ("MARK", "fine", "OTHER")), home=home)
    assert done.unreached == 0, done
    assert [name for name in ("MARK", "fine", "OTHER", "started") if (workspace / name).exists()] == ["fine", "started"]
    assert [text for text in ("the guard says no", PLUGIN_CONTEXT, FOLDER_CONTEXT) if not done.saw(text)] == [], done


def test_opencode_1_installs_the_package_with_its_own_command_too(turn, search_path, workspace, tmp_path, home):
    out = tmp_path / "dist"
    packaged(claude_plugin(tmp_path / "plugin").root, out, "opencode")
    (folder,) = (out / "opencode").iterdir()
    install({"install": [f'opencode plugin "{folder}" -g']}, out, home, search_path)
    done = turn("opencode", workspace.root, ("shell", "touch MARK"), ("shell", "touch fine"), home=home)
    assert [name for name in ("MARK", "fine") if (workspace / name).exists()] == ["fine"], done
    assert done.saw("the guard says no") and done.saw(PLUGIN_CONTEXT), done


def test_a_hook_on_claude_codes_own_event_finds_its_files(turn, search_path, workspace, tmp_path, home):
    plugin = claude_plugin(tmp_path / "plugin")
    copying = command_hook('cp "${CLAUDE_PLUGIN_ROOT}/context.txt" copied.txt')
    plugin.write("hooks/hooks.json", {"hooks": {"PostToolBatch": copying}})
    install(
        packaged(plugin.root, tmp_path / "dist", "claude-code")["packages"][0], tmp_path / "dist", home, search_path
    )
    done = turn("claude-code", workspace.root, ("shell", "true"), home=home)
    assert workspace.read("copied.txt") == PLUGIN_CONTEXT, done
