"""What was adopted comes back on `uninstall`, even after the ledger has been deleted."""

import shutil

import pytest

from tests.scopes import in_projects
from tests.workspace import FIXTURES, Workspace

GUARDS = FIXTURES / "guards"
LEDGER = ".hookshift/ledger.json"


def own_hooks(workspace):
    hooks = workspace.cli_json("list")["hooks"]
    assert not any(hook["managed"] for hook in hooks)
    return sorted(({**hook, "line": None} for hook in hooks), key=lambda hook: (hook["name"], hook["event"]))


@pytest.mark.parametrize("syncs", [True, False])
@pytest.mark.parametrize("agent", in_projects(sorted(each.name for each in GUARDS.iterdir())))
def test_the_original_registration_comes_back(tmp_path, agent, syncs):
    workspace = Workspace(shutil.copytree(GUARDS / agent, tmp_path / "native"))
    original = own_hooks(workspace)
    workspace.convert(agent, agent, "--adopt", "--allow-loss")
    adopted = workspace.snapshot()
    (workspace / LEDGER).unlink()
    if syncs:
        workspace.cli("sync", "--force", "--allow-loss")
        assert workspace.snapshot() | {LEDGER: None} == adopted | {LEDGER: None}
    workspace.cli("uninstall")
    assert own_hooks(workspace) == original


@pytest.mark.parametrize("agent", ["cursor", "kiro", "antigravity", "windsurf", "devin"])
def test_an_agent_that_cannot_be_run_gets_its_guard_back(workspace, agent):
    workspace.claude_hooks("./guard.sh", matcher="Bash")
    workspace.convert("claude-code", agent, "--no-bridge", "--allow-loss")
    for folder in (".claude", ".hookshift"):  # the plain entry is now the user's own
        shutil.rmtree(workspace / folder)
    original = own_hooks(workspace)
    workspace.convert(original[0]["agent"], original[0]["agent"], "--adopt", "--allow-loss")
    (workspace / LEDGER).unlink()
    workspace.cli("sync", "--force", "--allow-loss")
    workspace.cli("uninstall")
    assert own_hooks(workspace) == original
