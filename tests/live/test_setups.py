"""A guard that lives in a setup's settings or plugins still guards in a real agent."""

import subprocess

import pytest

from tests.setups import enabling, write_marketplace, write_plugin, write_word_guard


@pytest.fixture
def project(workspace):
    subprocess.run(["git", "init", "-q", workspace.root], check=True)
    return workspace


def assert_guarded(turn, project, agent):
    done = turn(agent, project.root, ("shell", "touch MARK"), ("shell", "touch allowed"))
    assert not (project / "MARK").exists() and (project / "allowed").exists() and done.saw("the guard says no"), done


@pytest.mark.parametrize("file", [".claude/settings.json", ".claude/settings.local.json"])
def test_a_guard_gets_its_word_from_the_settings(turn, project, file):
    write_word_guard(project)
    shared = project.json(".claude/settings.json") if file == ".claude/settings.json" else {}
    project.write(file, shared | {"env": {"WORD": "MARK"}})
    project.convert("claude-code", "codex")
    assert_guarded(turn, project, "codex")


def test_an_enabled_plugin_in_the_project_guards(turn, project):
    write_marketplace(project)
    project.write(".claude/settings.json", enabling())
    project.convert("claude-code", "gemini-cli")
    assert_guarded(turn, project, "gemini-cli")


@pytest.mark.parametrize("source", ["codex", "gemini-cli"])
def test_another_agents_plugin_guards_in_claude_code(turn, project, tmp_path, source):
    project.cli("install", write_plugin(project, tmp_path / "my plugin", source), "--to", "claude-code")
    assert_guarded(turn, project, "claude-code")
