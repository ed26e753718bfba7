"""User scope, where a system keeps an agent's folder somewhere unusual."""

import json
import os
import subprocess
import sys

import pytest

from hookshift.providers.registry import open_project, provider
from tests.workspace import GUARD, Workspace, notes_with

CLINE_GUARD = "#!/bin/sh\ngrep -q MARK && echo '{\"cancel\":true}'\nexit 0\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there does Cline ask xdg-user-dir")


@pytest.fixture(params=["Dokumente", "", "another disk"])
def documents(request, home, tmp_path, monkeypatch):
    """Where no folder is set, xdg-user-dir names the home itself."""
    folder = tmp_path / request.param if request.param == "another disk" else home / request.param
    program = Workspace(tmp_path).write("bin/xdg-user-dir", f"#!/bin/sh\necho '{folder}'\n", True)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return Workspace(folder)


def user_guard(home):
    user = Workspace(home)
    user.write(".claude/guard.py", GUARD, True)
    user.claude_hooks("~/.claude/guard.py", matcher="Bash")
    return user


def cancels(launcher, workspace, command):
    call = {"toolName": "execute_command", "parameters": {"command": command}}
    payload = {"hookName": "PreToolUse", "taskId": "t", "workspaceRoots": [str(workspace.root)], "preToolUse": call}
    done = subprocess.run([launcher], input=json.dumps(payload), cwd=workspace.root, capture_output=True, text=True)
    return json.loads(done.stdout).get("cancel", False)


@on_linux
def test_both_the_extension_and_the_cli_of_cline_get_the_guard(workspace, home, documents):
    before = user_guard(home).snapshot(), documents.snapshot()
    workspace.convert("claude-code", "cline", "--scope", "user")
    for launcher in (documents / "Cline/Hooks/PreToolUse", home / "Documents/Cline/Hooks/PreToolUse"):
        assert [cancels(launcher, workspace, command) for command in ("touch MARK", "ls")] == [True, False]
    workspace.cli("status", "--scope", "user")
    workspace.cli("uninstall", "--scope", "user")
    assert (Workspace(home).snapshot(), documents.snapshot()) == before


@on_linux
def test_a_simulated_cline_runs_the_hook_once(workspace, home, documents):
    Workspace(home).claude_hooks("echo ran >> ~/log")
    workspace.convert("claude-code", "cline", "--scope", "user")
    workspace.cli("try", "--scope", "user", "--as", "cline", "--shell", "ls")
    assert (home / "log").read_text() == "ran\n"


@on_linux
def test_the_hooks_of_clines_extension_are_read(workspace, documents):
    documents.write("Cline/Hooks/PreToolUse", CLINE_GUARD, True)
    assert not notes_with(workspace.convert("cline", "codex", "--scope", "user"), code="never-loaded")
    verdicts = [workspace.shell("codex", command, scope="user").verdict for command in ("touch MARK", "ls")]
    assert verdicts == ["deny", "pass"]


@on_linux
def test_a_hook_that_clines_extension_misses_is_noted(workspace, home, documents):
    Workspace(home).write("Documents/Cline/Hooks/PreToolUse", CLINE_GUARD, True)
    assert notes_with(workspace.cli_json("list", "--scope", "user")["notes"], code="never-loaded")


def test_devin_on_windows_keeps_its_settings_under_appdata(home, monkeypatch):
    provider("devin")
    with monkeypatch.context() as patch:
        patch.setenv("APPDATA", str(home / "Roaming"))
        patch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
        patch.setattr("hookshift.providers.agents.devin.config.sys", type("sys", (), {"platform": "win32"}))
        project = open_project(scope="user")
    assert project.path(provider("devin").target_file(project, "PreToolUse")) == home / "Roaming/devin/config.json"
    assert project.path(".config/opencode") == home / "xdg/opencode"


@pytest.mark.parametrize("scope", ["project", "user"])
def test_antigravity_gets_no_double_quotes_for_windows(workspace, home, scope):
    base = user_guard(home) if scope == "user" else workspace
    workspace.claude_guard()
    workspace.convert("claude-code", "antigravity", "--scope", scope, "--platform", "windows", "--fail-closed")
    hooks = workspace.cli_json("list", "--scope", scope)["hooks"]
    [entry] = [hook["run"] for hook in hooks if hook["agent"] == "antigravity"]
    assert '"' not in entry
    verdicts = [workspace.shell("antigravity", command, scope=scope).verdict for command in ("touch MARK", "ls")]
    assert verdicts == ["deny", "pass"]
    (base / ".hookshift/run.py").unlink()
    assert "the bridge did not run" in workspace.shell("antigravity", "ls", scope=scope).reason
