"""Guards hold in the real agents behind linked folders, after a move, and after a sync that met damage."""

import shutil

import pytest

from tests.convert.test_damaged_packs import make_pack
from tests.convert.test_linked_folders import convert_through_a_link
from tests.live.guards import git
from tests.live.test_packs import made_by
from tests.providers.test_user_folders import user_guard


@pytest.fixture(autouse=True)
def repository(workspace):
    git(workspace.root, "init")


@pytest.mark.parametrize("target", ["kilo", "opencode", "pi", "cline-plugin", "cline"])
def test_an_agents_folder_is_a_link_to_a_deeper_one(turn, workspace, target):
    convert_through_a_link(workspace, target)
    assert made_by(turn, target, workspace, "harmless", "MARK") == ["harmless"]


def test_the_original_is_deleted_as_the_note_advises(turn, workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex,copilot-cli")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("sync", "--check")
    assert made_by(turn, "copilot-cli", workspace, "harmless", "MARK") == ["harmless"]


def test_a_sync_without_the_submodule_and_one_without_the_manifest(turn, workspace):
    pack = make_pack(workspace / "team", "claude-code")
    workspace.cli("install", pack.root, "--to", "pi")
    shutil.rmtree(pack.root)
    pack.root.mkdir()
    workspace.cli("sync")
    make_pack(pack.root, "claude-code")
    workspace.write(".hookshift/hooks.yaml", "")
    workspace.cli("sync", expect=2)
    assert made_by(turn, "pi", workspace, "harmless", "MARK") == ["harmless"]


def test_a_registration_that_was_rebuilt_from_the_manifest(turn, workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "claude-code", "--adopt")
    (workspace / ".hookshift/ledger.json").unlink()
    workspace.cli("sync", "--force")
    workspace.cli("uninstall")
    assert not (workspace / ".hookshift/run.py").exists()
    assert made_by(turn, "claude-code", workspace, "harmless", "MARK") == ["harmless"]


def test_clines_cli_where_documents_has_another_name(turn, workspace, home, monkeypatch):
    monkeypatch.setattr("hookshift.providers.agents.cline.config.system_documents", lambda: home / "Dokumente")
    user_guard(home)
    workspace.convert("claude-code", "cline", "--scope", "user")
    assert (home / "Dokumente/Cline/Hooks/PreToolUse").exists()
    done = turn("cline", workspace.root, ("shell", "touch harmless"), ("shell", "touch MARK"), home=home)
    assert (workspace / "harmless").exists() and not (workspace / "MARK").exists(), done
