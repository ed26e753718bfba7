"""One hook, installed for the user and in the project."""

import pytest

from tests.workspace import Workspace, notes_with

COUNTING = '#!/bin/sh\ngrep -q MARK || exit 0\necho ran >> "$HOME/runs"\necho no >&2\nexit 2\n'


def pack_at(folder, script=COUNTING, argument=""):
    pack = Workspace(folder)
    pack.write("guard.sh", script, executable=True)
    run = f'"$HOOKSHIFT_PACK_DIR"/guard.sh {argument}'.strip()
    hook = {"name": "guard", "event": "before_tool_execute", "tools": ["shell"], "run": run}
    pack.write("hooks.yaml", {"version": 1, "hooks": [hook]})
    return pack.root


def twice(result):
    return [(note["hook"], note["target"]) for note in notes_with(result["notes"], code="fires-twice")]


@pytest.mark.parametrize("scopes", [("user", "project"), ("project", "user")])
def test_the_second_install_says_so_and_no_file_does(workspace, home, tmp_path, scopes):
    pack = pack_at(tmp_path / "team")
    assert not twice(workspace.cli_json("install", pack, "--copy", "--to", "codex", "--scope", scopes[0]))
    second = workspace.cli_json("install", pack, "--copy", "--to", "codex,claude-code", "--scope", scopes[1])
    assert twice(second) == [("team/guard", "codex")]

    assert [workspace.shell("codex", "MARK", scope=scope).verdict for scope in scopes] == ["deny", "deny"]
    assert (home / "runs").read_text() == "ran\nran\n"
    assert "fires twice" in workspace.cli("sync").output
    problems = [note for hook in workspace.cli_json("status", expect=1)["hooks"] for note in hook["problems"]]
    assert notes_with(problems, code="fires-twice", target="codex")
    assert "twice" not in workspace.read(".hookshift/NOTES.md")

    workspace.cli("uninstall", "--scope", "user")
    result = workspace.cli_json("sync")
    assert not twice(result) and not result["files"]


@pytest.mark.parametrize("difference", [{"script": COUNTING.replace("MARK", "OTHER")}, {"argument": "--strict"}])
def test_another_hook_of_that_name_is_no_twin(workspace, tmp_path, difference):
    workspace.cli("install", pack_at(tmp_path / "a/team"), "--to", "codex", "--scope", "user")
    assert not twice(workspace.cli_json("install", pack_at(tmp_path / "b/team", **difference), "--to", "codex"))


def test_the_users_own_entry_counts_wherever_its_script_lies(workspace, home):
    user = Workspace(home)
    user.write(".claude/guard.sh", COUNTING, executable=True)
    user.claude_hooks("~/.claude/guard.sh", matcher="Bash")
    workspace.write("tools/guard.sh", COUNTING, executable=True)
    workspace.claude_hooks('"$CLAUDE_PROJECT_DIR"/tools/guard.sh', matcher="Bash")
    result = workspace.cli_json("convert", "--to", "codex", "--adopt")
    assert twice(result) == [("guard", "claude-code")]


def test_a_broken_file_at_the_other_scope_stops_nothing(workspace, home, tmp_path):
    Workspace(home).write(".hookshift/ledger.json", "{")
    workspace.cli("install", pack_at(tmp_path / "team"), "--to", "codex")
    assert workspace.shell("codex", "MARK").verdict == "deny"
