"""However a run ends, each user file is wholly old or wholly new, and an installed guard goes on guarding."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hookshift import api
from hookshift.convert.plan import bundle
from hookshift.install import apply
from hookshift.library import carrying_out
from tests.workspace import Workspace

USER_FILES = (".claude/settings.json", ".gemini/settings.json", ".clinerules/hooks/PreToolUse")


class Killed(BaseException):
    pass


def interrupted_runs(workspace, monkeypatch, operation):
    """Yields a copy of the project for each write before which the operation can die."""
    replace, unlink = Path.replace, Path.unlink
    for limit in range(1000):
        copy, steps = Workspace(shutil.copytree(workspace.root, f"{workspace.root}-{limit}", symlinks=True)), []

        def step(do, path, *args, steps=steps, limit=limit, **options):
            is_scratch = do is unlink and path.name.endswith("-tmp")
            if not is_scratch:
                steps.append(path)
            if len(steps) > limit:
                raise Killed  # the scratch file stays, as after a real kill
            return do(path, *args, **options)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", lambda *args: step(replace, *args))
            patch.setattr(Path, "unlink", lambda *args, **options: step(unlink, *args, **options))
            try:
                operation(copy)
                return
            except Killed:
                pass
        yield copy


def without_caches(workspace):
    return {name: content for name, content in workspace.snapshot().items() if "__pycache__" not in name}


def as_an_earlier_version(patch):
    text = bundle._text
    patch.setattr(bundle, "_text", lambda path: text(path) + "# as it once was\n")


def convert(workspace):
    api.convert(source="claude-code", to="gemini-cli,cline", adopt=True, folder=workspace.root)


def uninstall(workspace):
    api.uninstall(folder=workspace.root)


@pytest.fixture
def project(workspace):
    workspace.claude_guard()
    workspace.write(USER_FILES[1], '{"theme": "dark"}\n')
    workspace.write(USER_FILES[2], "#!/bin/sh\ngrep -q OTHER && echo '{\"cancel\":true}'\nexit 0\n", True)
    return workspace


@pytest.mark.parametrize("case", ["convert", "upgrade", "uninstall"])
def test_killed_before_each_step(project, monkeypatch, case):
    operation = uninstall if case == "uninstall" else convert
    original, guarded = project.snapshot(), [("claude-code", "touch MARK"), ("cline", "touch OTHER")]
    if case == "upgrade":
        with monkeypatch.context() as patch:
            as_an_earlier_version(patch)
            api.convert(source="claude-code", to="gemini-cli,cline", folder=project.root)
        project.claude_guard(matcher="Bash|Read")
        original = {**original, USER_FILES[0]: project.snapshot()[USER_FILES[0]]}
        guarded += [("gemini-cli", "touch MARK"), ("cline", "touch MARK")]
    elif case == "uninstall":
        convert(project)
    finished = Workspace(shutil.copytree(project.root, f"{project.root}-finished"))
    operation(finished)
    runs = list(interrupted_runs(project, monkeypatch, operation))
    assert len(runs) > 8
    for copy in runs:
        assert all(copy.read(file) in (project.read(file), finished.read(file)) for file in USER_FILES), copy.root
        assert [copy.shell(*call).verdict for call in guarded] == ["deny"] * len(guarded), copy.root
        operation(copy)
        assert without_caches(copy) == without_caches(finished), copy.root
        uninstall(copy)
        assert copy.snapshot() == original, copy.root


def test_killed_while_one_dialect_takes_the_place_of_another(workspace, monkeypatch):
    guard = {"name": "guard", "event": "before_tool_execute", "run": "grep -q MARK && exit 2; exit 0"}
    workspace.manifest(["gemini-cli"], guard | {"speaks": "claude-code"})
    workspace.cli("sync")
    workspace.manifest(["gemini-cli"], guard | {"speaks": "canonical"})
    runs = list(interrupted_runs(workspace, monkeypatch, lambda copy: api.sync(folder=copy.root)))
    workspace.cli("sync")
    assert len(runs) > 4 and "claude_code/wire.py" not in workspace.read(".hookshift/bridge.bundle")
    for copy in runs:
        assert [copy.shell("gemini-cli", command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]
        copy.cli("sync")
        assert without_caches(copy) == without_caches(workspace), copy.root


@pytest.mark.parametrize("case", ["adopt", "upgrade"])
def test_a_power_cut_takes_no_working_guard(project, monkeypatch, case):
    agent = "claude-code" if case == "adopt" else "gemini-cli"
    if case == "upgrade":
        with monkeypatch.context() as patch:
            as_an_earlier_version(patch)
            api.convert(source="claude-code", to=agent, folder=project.root)
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    result = api.convert(source="claude-code", to=agent, adopt=case == "adopt", folder=project.root)
    for path in (project / file.path for file in result.files if file.action != "remove"):
        if path.stat().st_ino not in flushed:
            path.write_bytes(b"")
    assert project.shell(agent, "touch MARK").verdict == "deny"


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
def test_a_folder_that_takes_no_more(project, monkeypatch, code):
    fsync = os.fsync

    def failing(descriptor):
        if list(project.root.glob(".gemini/.*-tmp")):
            raise OSError(code, os.strerror(code))
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing)
        message = project.cli("convert", "--from", "claude-code", "--to", "gemini-cli", expect=2).stderr
    assert f".gemini/settings.json: cannot be written: {os.strerror(code)}" in message
    assert os.listdir(project / ".gemini") == ["settings.json"] and project.json(USER_FILES[1]) == {"theme": "dark"}
    project.convert("claude-code", "gemini-cli")
    assert project.shell("gemini-cli", "touch MARK").verdict == "deny"


@pytest.mark.parametrize("moment", ["before the first write", "between writes"])
def test_a_settings_file_that_changes_under_us_is_left_alone(project, monkeypatch, moment):
    module, name = (carrying_out, "apply") if moment == "before the first write" else (apply, "_replace")
    do = getattr(module, name)
    with monkeypatch.context() as patch:
        patch.setattr(module, name, lambda *args, **kw: project.write(USER_FILES[1], {"new": 1}) and do(*args, **kw))
        assert "changed by something else" in project.cli("convert", "--to", "gemini-cli,cline", expect=2).stderr
    assert project.json(USER_FILES[1]) == {"new": 1}


def test_two_writers_at_once_both_take_effect(project):
    agents = ("gemini-cli", "codex", "qwen-code")
    command = [sys.executable, "-m", "hookshift", "convert", "-C", project.root, "--from", "claude-code", "--to"]
    writers = [subprocess.Popen([*command, agent], stdout=subprocess.DEVNULL) for agent in agents]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert {project.shell(agent, "touch MARK").verdict for agent in agents} == {"deny"}
    project.cli("sync", "--check")


@pytest.mark.parametrize("link", [".gemini", ".gemini/settings.json", ".hookshift", ".hookshift/routes"])
def test_a_link_cannot_lead_a_write_out_of_the_project(workspace, tmp_path, link):
    outside = Workspace(tmp_path / "outside")
    outside.write("settings.json", "{}")
    workspace.claude_guard()
    (workspace / link).parent.mkdir(exist_ok=True)
    (workspace / link).symlink_to(outside / "settings.json" if link.endswith(".json") else outside.root)
    before = outside.snapshot(), workspace.snapshot()
    assert (
        "outside the project"
        in workspace.cli("convert", "--from", "claude-code", "--to", "gemini-cli", expect=2).stderr
    )
    assert (outside.snapshot(), workspace.snapshot()) == before


@pytest.mark.parametrize(
    "name", ["../outside/file", ".hookshift/../../outside/file", ".hookshift/packs/p/file", "{}/file", "src.py"]
)
@pytest.mark.parametrize("key", ["files", "copies", "asides", "folders", "packs"])
def test_a_ledger_cannot_have_anything_else_deleted(project, tmp_path, key, name):
    outside = Workspace(tmp_path / "outside")
    outside.write("file", "precious")
    project.write("src.py", "precious")
    convert(project)
    (project / ".hookshift/packs").mkdir()
    (project / ".hookshift/packs/p").symlink_to(outside.root)
    name, ledger = name.format(outside.root), project.json(".hookshift/ledger.json")
    claim = {"asides": {"slot": name}, "folders": [name], "packs": {f"../../{name}": []}}.get(key, {name: ["0"]})
    project.write(
        ".hookshift/ledger.json", json.dumps({**ledger, key: claim} | ({"packs": {"p": []}} if key == "copies" else {}))
    )
    project.cli("uninstall", "--force", expect=None)
    assert outside.read("file") == project.read("src.py") == "precious"
