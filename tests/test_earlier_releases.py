"""What a release stored in a project opens whole in every later one.

Each archive holds a project as its user left it (`before`), and as that release wrote it (`after`): a converted and
adopted Claude Code guard, a displaced Cline hook, a linked and a copied pack, a policy, cases, and a journal with one
denial. An archive is never regenerated; a release that changes a format adds its own.
"""

import re
import tarfile
import tomllib
from pathlib import Path

import pytest

from tests.workspace import FIXTURES, Workspace, notes_with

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


def entries(project):
    codex = tomllib.loads(project.read(".codex/config.toml"))
    # Gemini CLI's entries gain variables that silence ~/.bashrc. It knows an entry by its name and command.
    gemini = re.sub(r',\s*"env": \{[^}]*\}', "", project.read(".gemini/settings.json"))
    return codex, project.read(".claude/settings.json"), gemini


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_an_upgrade_replaces_the_bridge_and_keeps_the_entries(project, flags):
    before = entries(project)
    assert_guarded(project)  # this leaves the old bridge's own cache in its folder
    notes = project.cli_json("sync", *flags)["notes"]
    assert entries(project) == before and not notes_with(notes, code="untrusted")
    assert [path.name for path in project.root.glob(".hookshift/bridge*")] == ["bridge.bundle"]
    project.cli("sync", "--check")


def test_it_guards_after_every_write_of_an_upgrade(project, monkeypatch):
    replace, verdicts = Path.replace, []

    def replace_and_try(scratch, path):
        replace(scratch, path)
        verdicts.extend(project.shell(agent, "touch MARK").verdict for agent in ("codex", "cline"))

    monkeypatch.setattr(Path, "replace", replace_and_try)
    project.cli("sync")
    assert len(verdicts) > 8 and set(verdicts) == {"deny"}


def test_an_upgrade_names_the_entry_that_it_cannot_keep(project):
    added = "hooks:\n  - {name: more, event: before_tool_execute, run: 'true', on_failure: block}\n"
    project.write(".hookshift/hooks.yaml", project.read(".hookshift/hooks.yaml").replace("hooks:\n", added, 1))
    (note,) = notes_with(project.cli_json("sync")["notes"], code="untrusted")
    assert (note["target"], note["field"]) == ("codex", "PreToolUse")


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_its_ledger_still_restores_the_users_files(project, tmp_path, is_upgraded):
    if is_upgraded:
        project.cli("sync")
    project.cli("uninstall")
    left = {name: content for name, content in project.snapshot().items() if not name.startswith(".hookshift")}
    assert left == Workspace(tmp_path / "before").snapshot()
