"""A run leaves no temporary file of a killed one behind, and takes no file away from its owner."""

import os
import shutil

import pytest

from hookshift import api
from tests.install.test_faults import interrupted_runs, without_caches
from tests.workspace import Workspace

USER = (4321, 4322)


def install_pack(workspace, name):
    pack = Workspace(workspace / name)
    pack.write("PreToolUse", "#!/bin/sh\nexit 0\n", True)
    api.install(pack.root, to="codex,cline" if name == "one" else "codex", copy=name == "one", folder=workspace.root)


@pytest.mark.parametrize("packs", [["one"], ["one", "two"]], ids=["the last pack", "one of two"])
def test_a_killed_uninstall_of_a_pack_finishes_when_run_again(workspace, monkeypatch, packs):
    def uninstall(project):
        api.uninstall("one", folder=project.root)

    for name in packs:
        install_pack(workspace, name)
    finished = Workspace(shutil.copytree(workspace.root, f"{workspace.root}-finished", symlinks=True))
    uninstall(finished)
    runs = list(interrupted_runs(workspace, monkeypatch, uninstall))
    assert len(runs) > 5
    for copy in runs:
        uninstall(copy)
        assert without_caches(copy) == without_caches(finished), copy.root


def test_another_command_clears_the_temporary_files_of_a_killed_one(workspace, monkeypatch):
    workspace.claude_guard()
    before = workspace.snapshot()
    runs = list(interrupted_runs(workspace, monkeypatch, lambda copy: api.convert(to="codex,cline", folder=copy.root)))
    assert runs and all(list(copy.root.rglob("*.hookshift-tmp")) for copy in runs)
    for copy in runs:
        api.uninstall(folder=copy.root)
        assert copy.snapshot() == before, copy.root


def owners(workspace):
    return {(path.lstat().st_uid, path.lstat().st_gid) for path in workspace.root.rglob("*")}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_root_leaves_a_users_project_to_its_user(workspace):
    workspace.claude_guard()
    settings = workspace.write(".gemini/settings.json", {"theme": "dark"})
    settings.chmod(0o600)
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\nexit 0\n").chmod(0o700)
    for path in (workspace.root, *workspace.root.rglob("*")):
        os.chown(path, *USER)
    os.chown(settings.parent, 0, 0)
    workspace.convert("claude-code", "gemini-cli,cline,codex")
    os.chown(settings.parent, *USER)
    assert owners(workspace) == {USER} and settings.stat().st_mode & 0o777 == 0o600
    workspace.cli("uninstall")
    assert owners(workspace) == {USER}
