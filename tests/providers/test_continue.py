"""Continue's CLI has settings for hooks and starts none, so no command takes it."""

import pytest
from click.testing import CliRunner

from hookshift.cli.main import main

COMMANDS = [
    "convert --to NAME",
    "convert --to codex,NAME",
    "convert --from NAME --to codex",
    "convert --to NAME --scope user",
    "install pack --to NAME",
    "install pack --from NAME --to codex",
    "package pack --to NAME --out dist",
    "package pack --from NAME --to codex --out dist",
    "audit --to NAME",
    "audit --from NAME",
    "matrix --to NAME",
    "matrix --from NAME",
    "try --as NAME --shell ls",
    "log --agent NAME",
    "uninstall --agent NAME",
]
SAID = "Continue's CLI 1.5.47 starts no hook at all"


@pytest.mark.parametrize("name", ["continue", "continue-cli"])
@pytest.mark.parametrize("command", COMMANDS)
def test_naming_it_says_so_and_writes_nothing(workspace, home, monkeypatch, command, name):
    workspace.claude_guard()
    workspace.write("pack/hooks/hooks.json", workspace.read(".claude/settings.json"))
    workspace.write("pack/.claude-plugin/plugin.json", {"name": "pack"})
    monkeypatch.chdir(workspace.root)
    before = workspace.snapshot(), list(home.rglob("*"))
    result = CliRunner().invoke(main, command.replace("NAME", name).split())
    assert result.exit_code == 2 and SAID in result.stderr, result.output
    assert (workspace.snapshot(), list(home.rglob("*"))) == before


@pytest.mark.parametrize(
    ("targets", "fields"),
    [(["continue"], {}), (["codex"], {"speaks": "continue"}), (["codex"], {"targets": ["continue"]})],
)
def test_naming_it_in_the_manifest_says_so_too(workspace, targets, fields):
    workspace.manifest(targets, {"name": "hook", "event": "before_tool_execute", "run": "true", **fields})
    before = workspace.snapshot()
    assert SAID in workspace.cli("sync", expect=2).stderr
    assert workspace.snapshot() == before
