"""A guard that lives in a setup's settings or plugins still guards in a real agent."""

import shlex
import subprocess

import pytest

from hookshift.providers.catalogue import RUNNABLE, driver
from tests.convert.test_pack_folders import STRIPS_THE_PROJECT
from tests.live.own_commands import run_command
from tests.providers.test_packages import run_remedy
from tests.setups import PLUGINS, enabling, events, write_marketplace, write_plugin, write_word_guard
from tests.workspace import Workspace, notes_with

_FROM_MARKETPLACE = ["plugin", "marketplace", "add", "SHOP"]
# Each agent's own commands that install the plugin, and the scope at which they enable it.
INSTALLING = {
    "claude-code": ("project", _FROM_MARKETPLACE, ["plugin", "install", "safety@shop", "--scope", "project"]),
    "codex": ("user", _FROM_MARKETPLACE, ["plugin", "add", "safety@shop"]),
    "copilot-cli": ("user", _FROM_MARKETPLACE, ["plugin", "install", "safety@shop"]),
    "factory-droid": ("project", _FROM_MARKETPLACE, ["plugin", "install", "safety@shop", "--scope", "project"]),
    "gemini-cli": ("user", ["extensions", "install", "SHOP/safety", "--consent"]),
    "qwen-code": ("user", ["extensions", "install", "SHOP/safety", "--consent"]),
}
KEEPS_DATA = 'echo "$CLAUDE_PLUGIN_OPTION_WORD $CLAUDE_PLUGIN_OPTION_TOKEN" >> "$CLAUDE_PLUGIN_DATA/log"'
EXPORTS = """printf '%%s\\n' 'export WORD="two words"' 'export PATH="/%s:$PATH"' >> "$CLAUDE_ENV_FILE" """


@pytest.fixture
def project(workspace):
    subprocess.run(["git", "init", "-q", workspace.root], check=True)
    return workspace


@pytest.fixture
def manage(search_path, home, project):
    """Runs one of an agent's own commands, in the sandbox."""

    def run(agent, *words):
        env = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_API_KEY": "scripted"}
        command = shlex.join([driver(agent).binary, *words])
        run_command(command, project.root, home=home, search_path=search_path, env=env)

    return run


def assert_guarded(turn, project, agent, **options):
    done = turn(agent, project.root, ("shell", "touch MARK"), ("shell", "touch allowed"), **options)
    assert not (project / "MARK").exists() and (project / "allowed").exists() and done.saw("the guard says no"), done


@pytest.mark.parametrize("file", [".claude/settings.json", ".claude/settings.local.json"])
def test_a_guard_gets_its_word_from_the_settings(turn, project, file):
    write_word_guard(project)
    shared = project.json(".claude/settings.json") if file == ".claude/settings.json" else {}
    project.write(file, shared | {"env": {"WORD": "MARK"}})
    assert_guarded(turn, project, "claude-code")
    (project / "allowed").unlink()
    project.convert("claude-code", "codex")
    assert_guarded(turn, project, "codex")


def test_an_enabled_plugin_in_the_project_guards(turn, project):
    write_marketplace(project)
    project.write(".claude/settings.json", enabling())
    project.convert("claude-code", "gemini-cli")
    assert_guarded(turn, project, "gemini-cli")


@pytest.mark.parametrize("source", ["codex", "gemini-cli"])
def test_another_agents_plugin_guards_in_claude_code(turn, project, tmp_path, source):
    project.cli("install", write_plugin(project, tmp_path / "my plugin", source), "--to", "claude-code")
    assert_guarded(turn, project, "claude-code")


@pytest.mark.parametrize("source", PLUGINS)
def test_a_plugin_that_its_agent_installed_is_found_and_carried(turn, manage, project, home, tmp_path, source):
    write_marketplace(Workspace(tmp_path), "shop", source)
    scope, *commands = INSTALLING[source]
    for words in commands:
        manage(source, *(word.replace("SHOP", str(tmp_path / "shop")) for word in words))
    assert_guarded(turn, project, source, home=home)
    (project / "allowed").unlink()
    (note,) = notes_with(project.cli_json("list", "--scope", scope)["notes"], code="left-behind")
    run_remedy(project, {"remedy": note["remedy"].replace("AGENT", "pi")})
    assert_guarded(turn, project, "pi", home=home)


def test_a_packs_script_is_given_the_project(turn, project, tmp_path):
    pack = Workspace(tmp_path / "pack")
    pack.write(".claude/hooks/g.py", STRIPS_THE_PROJECT, executable=True)
    pack.claude_hooks('"$CLAUDE_PROJECT_DIR"/.claude/hooks/g.py', matcher="Write")
    project.cli("install", pack.root, "--to", "codex")
    done = turn("codex", project.root, ("write", "yarn.lock", "x"), ("write", "a.txt", "x"))
    assert not (project / "yarn.lock").exists() and (project / "a.txt").exists(), done


# Cline's plugin would stand in for its file hook, so that one gets a project of its own.
@pytest.mark.parametrize(
    "targets", [[name for name in RUNNABLE if name not in ("claude-code", "cline")], ["cline"]], ids=["most", "cline"]
)
def test_a_plugin_has_the_same_data_and_options_in_every_agent(turn, manage, project, home, targets):
    plugin = Workspace(write_marketplace(project))
    option = {"type": "string", "title": "An option", "description": "For the test."}
    options = {"word": option, "token": option | {"sensitive": True}}
    plugin.write(".claude-plugin/plugin.json", {"name": "safety", "userConfig": options})
    plugin.write("hooks/hooks.json", {"hooks": events(KEEPS_DATA)})
    manage("claude-code", "plugin", "marketplace", "add", str(project / "shop"))
    manage("claude-code", *INSTALLING["claude-code"][-1], "--config", "word=saved", "--config", "token=dummy")
    project.convert("claude-code", ",".join(targets))
    turn("claude-code", project.root, ("shell", "true"), home=home)
    for agent in targets:
        turn(agent, project.root, ("shell", "true"), home=home, env={"CLAUDE_PLUGIN_OPTION_TOKEN": agent})
    log = (home / ".claude/plugins/data/safety-shop/log").read_text()
    assert log.splitlines() == [f"saved {token}" for token in ("dummy", *targets)]


@pytest.mark.parametrize("agent", ["claude-code", "factory-droid", "opencode", "pi"])
def test_exports_reach_later_shell_calls(turn, project, agent):
    starts = [{"hooks": [{"type": "command", "command": EXPORTS % name} for name in ("first", "second")]}]
    hooks = {"SessionStart": starts, **events('echo "[$WORD]" >> seen-by-hook')}
    project.write(".claude/settings.json", {"hooks": hooks})
    if agent != "claude-code":
        project.convert("claude-code", agent)
    done = turn(agent, project.root, *[("shell", "printenv WORD PATH >> seen")] * 2)
    lines = project.read("seen").splitlines()
    assert lines[::2] == ["two words"] * 2 and all("/second:/first:" in path for path in lines[1::2]), done
    # Droid puts the exports into its own environment.
    assert project.read("seen-by-hook") == ("[two words]\n" if agent == "factory-droid" else "[]\n") * 2


def test_a_droid_hooks_exports_stay_literal_in_claude_code(turn, project):
    command = """echo 'export WORD="a $HOME"' >> "$CLAUDE_ENV_FILE" """
    project.write(".factory/hooks.json", events(command, "SessionStart"))
    project.convert("factory-droid", "claude-code")
    for agent in ("factory-droid", "claude-code"):
        turn(agent, project.root, ("shell", "printenv WORD >> seen"))
    assert project.read("seen") == "a $HOME\n" * 2
