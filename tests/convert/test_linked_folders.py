"""An agent's folder may be a link to another place in the project."""

import pytest

from tests.providers.plugin_family.test_target import HOSTS, run
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import play, shell
from tests.scopes import in_projects
from tests.workspace import Workspace


def convert_through_a_link(workspace, target):
    """The top folders that a conversion would make become links to deeper ones first."""
    workspace.claude_guard()
    planned = workspace.cli_json("convert", "--from", "claude-code", "--to", target, "--dry-run", expect=None)
    for top in {file["path"].partition("/")[0] for file in planned["files"]} - {".hookshift", ".gitattributes"}:
        Workspace(workspace / "tools/agents" / top)
        (workspace / top).symlink_to(f"tools/agents/{top}")
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("sync", "--check")


@pytest.mark.parametrize("target", HOSTS)
def test_a_plugin_finds_the_bridge(workspace, target):
    convert_through_a_link(workspace, target)
    assert run(workspace, target, 'report([await shell("touch MARK"), await shell("ls")]);') == [
        ["the guard says no", None]
    ]


@pytest.mark.parametrize("target", [name for name in in_projects(AGENTS) if name not in (*HOSTS, "claude-code")])
def test_an_entry_finds_the_bridge(workspace, target):
    convert_through_a_link(workspace, target)
    assert "the guard says no" in play(workspace, target, shell("touch MARK")).reason


@pytest.mark.parametrize(
    ("link", "place", "targets"),
    [
        (".qwen", ".gemini", "gemini-cli,qwen-code"),
        (".qwen/settings.json", "../.gemini/settings.json", "gemini-cli,qwen-code"),
        (".qwen", ".claude", "qwen-code"),
    ],
)
def test_two_agents_with_one_file_are_refused_before_any_write(workspace, link, place, targets):
    workspace.claude_guard()
    workspace.write(".gemini/settings.json", {})
    (workspace / link).parent.mkdir(exist_ok=True)
    (workspace / link).symlink_to(place)
    before = workspace.snapshot()
    refusal = workspace.cli("convert", "--from", "claude-code", "--to", targets, "--force", expect=2).stderr
    assert "same file" in refusal and ".qwen/settings.json" in refusal
    assert workspace.snapshot() == before
