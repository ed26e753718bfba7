"""The variables that an agent's settings give its hooks."""

import json
import subprocess

import pytest

from hookshift.bridge.surroundings.settings_env import variables_in
from tests.setups import WORD_GUARD, events, refuses, stored_text, write_word_guard
from tests.workspace import Workspace, notes_with

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


@pytest.mark.parametrize("target", ["codex", "gemini-cli", "cline"])
def test_a_guard_gets_its_word_even_once_the_settings_are_deleted(workspace, target):
    write_word_guard(workspace, env={"WORD": "MARK"})
    workspace.convert("claude-code", target)
    assert refuses(workspace, target)
    (workspace / SHARED).unlink()
    workspace.cli("sync")
    assert refuses(workspace, target)


def test_claude_codes_files_beat_the_shell_and_the_nearest_wins(workspace, home, monkeypatch):
    write_word_guard(workspace)
    workspace.convert("claude-code", "codex")
    monkeypatch.setenv("WORD", "SHELL")
    assert refuses(workspace, "codex", "SHELL")
    Workspace(home).write(SHARED, {"env": {"WORD": "USER"}})
    assert refuses(workspace, "codex", "USER")
    write_word_guard(workspace, env={"WORD": "SHARED"})
    assert refuses(workspace, "codex", "SHARED")
    workspace.write(LOCAL, {"env": {"WORD": "LOCAL"}})
    assert refuses(workspace, "codex", "LOCAL")


def test_qwen_codes_settings_yield_to_a_dotenv_file_and_to_the_shell(workspace, monkeypatch):
    workspace.write("guard.py", WORD_GUARD)
    settings = json.dumps({"hooks": events("python3 guard.py"), "env": {"WORD": "${FIRST}RK"}})
    workspace.write(".qwen/settings.json", "// a comment\n" + settings)
    monkeypatch.setenv("FIRST", "MA")
    workspace.convert("qwen-code", "codex")
    assert refuses(workspace, "codex")
    workspace.write(".env", "WORD=DOTENV\n")
    assert refuses(workspace, "codex", "DOTENV")
    monkeypatch.setenv("WORD", "SHELL")
    assert refuses(workspace, "codex", "SHELL")


def test_codexs_dotenv_file_beats_the_shell(workspace, home, monkeypatch):
    write_word_guard(workspace, ".codex/hooks.json")
    workspace.convert("codex", "gemini-cli")
    monkeypatch.setenv("WORD", "SHELL")
    Workspace(home).write(".codex/.env", "WORD=MARK\n")
    assert refuses(workspace, "gemini-cli")


def test_gemini_cli_takes_only_the_first_dotenv_file(workspace):
    write_word_guard(workspace, ".gemini/settings.json", "BeforeTool")
    workspace.write(".env", "WORD=MARK\n")
    assert notes_with(workspace.convert("gemini-cli", "codex"), code="settings-env", field="WORD")
    assert refuses(workspace, "codex")
    workspace.write(".gemini/.env", "OTHER=1\n")
    assert not refuses(workspace, "codex")


@pytest.mark.parametrize("kind", ["user", "moved user", "local", "named local", "git-ignored"])
def test_a_private_value_guards_and_is_never_stored(workspace, home, monkeypatch, kind):
    write_word_guard(workspace)
    private, named = {"env": {"WORD": "hush-hush"}}, []
    if kind == "user":
        file = Workspace(home).write(SHARED, private)
    elif kind == "moved user":
        file = Workspace(home).write("moved/settings.json", private)
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(file.parent))
    elif kind == "local":
        file = workspace.write(LOCAL, private)
    else:
        name = LOCAL if kind == "named local" else SHARED
        write_word_guard(workspace, name, **private)
        workspace.write(".gitignore", name)
        subprocess.run(["git", "init", "-q", workspace.root], check=True)
        file, named = workspace / name, [workspace / name]
    assert notes_with(workspace.convert("claude-code", "codex", *named), code="settings-env", field="WORD")
    assert refuses(workspace, "codex", "hush-hush")
    file.unlink()
    assert "hush-hush" not in stored_text(workspace)
    workspace.cli("sync", "--check")


def test_a_git_ignored_value_is_not_stored_from_within_a_git_hook(workspace, monkeypatch):
    write_word_guard(workspace, env={"WORD": "hush-hush"})
    workspace.write(".gitignore", SHARED)
    subprocess.run(["git", "init", "-q", workspace.root], check=True)
    monkeypatch.setenv("GIT_DIR", str(workspace / ".git"))
    workspace.convert("claude-code", "codex")
    assert "hush-hush" not in stored_text(Workspace(workspace / ".hookshift"))


def test_a_token_in_the_shared_settings_is_not_copied(workspace):
    token = "ghp_" + "a1B2" * 9
    write_word_guard(workspace, env={"WORD": token})
    assert notes_with(workspace.convert("claude-code", "codex"), code="settings-env", field="WORD")
    assert refuses(workspace, "codex", token) and token not in stored_text(Workspace(workspace / ".hookshift"))


def test_the_users_own_settings_are_not_copied_when_they_are_named(workspace, home):
    write_word_guard(Workspace(home), env={"WORD": "hush-hush"})
    workspace.convert("claude-code", "codex", home / SHARED)
    assert "hush-hush" not in stored_text(workspace)


def test_a_changed_value_counts_at_once_and_is_reported_until_converted(workspace):
    write_word_guard(workspace, env={"WORD": "MARK"})
    workspace.convert("claude-code", "codex")
    workspace.write(".hookshift/hooks.yaml", workspace.read(".hookshift/hooks.yaml").replace("python3 ", "python3 -B "))
    workspace.cli("sync")
    write_word_guard(workspace, env={"WORD": "OTHER"})
    assert refuses(workspace, "codex", "OTHER")
    assert notes_with(workspace.cli_json("sync", "--check", expect=1)["notes"], code="source-changed")
    assert not notes_with(workspace.convert("claude-code", "codex"), code="both-edited")
    workspace.cli("sync", "--check")
    (workspace / SHARED).unlink()
    assert refuses(workspace, "codex", "OTHER")


def test_a_manifest_without_a_copy_is_in_step_and_says_what_it_lacks(workspace):
    write_word_guard(workspace)
    workspace.convert("claude-code", "codex")
    write_word_guard(workspace, env={"WORD": "MARK"})
    workspace.cli("sync", "--check")
    assert notes_with(workspace.cli_json("sync")["notes"], code="settings-env", field="WORD")
    assert refuses(workspace, "codex")


def test_a_packs_settings_reach_its_hooks(workspace, tmp_path):
    write_word_guard(Workspace(tmp_path / "pack"), env={"WORD": "MARK"})
    workspace.cli("install", tmp_path / "pack", "--to", "codex")
    assert refuses(workspace, "codex")


def test_a_users_hook_takes_no_variables_from_the_project_that_it_runs_in(workspace, home):
    Workspace(home).write("guard.py", WORD_GUARD)
    Workspace(home).write(SHARED, {"hooks": events("python3 ~/guard.py"), "env": {"WORD": "MARK"}})
    workspace.write(SHARED, {"env": {"WORD": "OTHER"}})
    workspace.convert("claude-code", "codex", "--scope", "user")
    assert refuses(workspace, "codex", scope="user")


@pytest.mark.parametrize("file", [SHARED, LOCAL])
def test_without_the_bridge_the_guard_is_lost(workspace, file):
    write_word_guard(workspace, file, env={"WORD": "MARK"})
    notes = workspace.convert("claude-code", "codex", "--no-bridge", workspace / file, expect=1)
    assert len(notes_with(notes, field="WORD", guard_lost=True)) == 1


@pytest.mark.parametrize("target", ["codex", "claude-code"])
def test_without_the_bridge_a_guard_from_another_folder_is_lost_too(workspace, target):
    settings = {"hooks": events('grep -q "${WORD:-none}" && exit 2'), "env": {"WORD": "MARK", "UNNAMED": "1"}}
    given = workspace.write(f"given/{SHARED}", settings)
    notes = workspace.convert("claude-code", target, "--no-bridge", given, expect=1)
    assert notes_with(notes, code="settings-env", field="WORD", guard_lost=True)
    (rest,) = notes_with(notes, code="settings-env", field="settings_env", guard_lost=False)
    assert "UNNAMED" in rest["message"]


@pytest.mark.parametrize(
    ("name", "text", "variables"),
    [
        (".env", "\ufeffA=1\r\n# B=2\r\nexport C = x y # why\r\n", {"A": "1", "C": "x y"}),
        (".env", 'A=\'x # y\'\nB="1\\n2"\nC="3\n4" # why\nD=\n', {"A": "x # y", "B": "1\n2", "C": "3\n4", "D": ""}),
        ("s.json", '\ufeff{"env": {"A": 1, "B": true, "C=": "x", "D": "\\u0000"}}', {"A": "1", "B": "true"}),
        (".env", "A=1\rB=2\r", {"A": "1", "B": "2"}),
        ("s.json", '{/* why */ "env": {"A": "http://x"}} // end', {"A": "http://x"}),
        ("s.json", '{"env": ["A"]}', {}),
        ("s.json", '{"env": {"A"', {}),
    ],
)
def test_files_as_people_write_them(workspace, name, text, variables):
    assert variables_in(str(workspace.write(name, text))) == variables
