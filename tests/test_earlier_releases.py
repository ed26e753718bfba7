"""What a release stored in a project opens whole in every later one.

Each archive holds a project as its user left it (`before`), and as that release wrote it (`after`): a converted and
adopted Claude Code guard, a displaced Cline hook, a linked and a copied pack, a policy, cases, and a journal with one
denial. An archive is never regenerated; a release that changes a format adds its own.
"""

import tarfile

import pytest

from tests.workspace import FIXTURES, Workspace

REFUSED = ("touch MARK", "touch LINKED", "touch COPIED", "git push --force")
AGENTS = ("claude-code", "codex", "gemini-cli", "cline")


@pytest.fixture(params=sorted(FIXTURES.glob("releases/*.tar.gz")), ids=lambda path: path.name)
def project(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="fully_trusted")
    return Workspace(tmp_path / "after")


def assert_guarded(project):
    for agent in AGENTS:
        assert [project.shell(agent, command).verdict for command in (*REFUSED, "ls")] == ["deny"] * 4 + ["pass"]
    assert project.shell("cline", "touch OTHER").verdict == "deny"


def test_it_guards_before_and_after_a_sync_that_leaves_the_manifest_alone(project):
    manifest = project.read(".hookshift/hooks.yaml")
    (denial,) = project.cli_json("log", "--denied")["events"]
    assert (denial["agent"], denial["hook"]) == ("codex", "policy")
    assert_guarded(project)
    project.cli("sync")
    assert project.read(".hookshift/hooks.yaml") == manifest
    assert_guarded(project)
    project.cli("verify")


def test_its_ledger_still_restores_the_users_files(project, tmp_path):
    project.cli("uninstall")
    left = {name: content for name, content in project.snapshot().items() if not name.startswith(".hookshift")}
    assert left == Workspace(tmp_path / "before").snapshot()
