"""What a conversion adds to a project, and how that fares in git."""

import json
import subprocess

import pytest

from tests.workspace import Workspace

PAIRS = ("codex,gemini-cli", "cline,codex", "opencode,pi")


def git(project, *words):
    argv = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *map(str, words)]
    return subprocess.run(argv, cwd=project.root, check=True, capture_output=True, text=True).stdout


def commit(project):
    git(project, "add", "-A")
    git(project, "commit", "-qm", "work")


@pytest.fixture
def project(workspace):
    workspace.claude_hooks("grep -q MARK && echo no >&2 && exit 2; exit 0", matcher="Bash")
    git(workspace, "init", "-q")
    commit(workspace)
    return workspace


@pytest.mark.parametrize("targets", PAIRS)
def test_one_hook_for_two_agents_adds_13_files_and_reviews_fold_the_generated_ones(project, targets):
    project.convert("claude-code", targets)
    project.shell(targets.split(",")[0], "ls")  # which leaves a cache
    added = git(project, "ls-files", "--others", "--exclude-standard").split()
    answers = git(project, "check-attr", "linguist-generated", *added).splitlines()
    shown = {line.partition(":")[0] for line in answers if not line.endswith(": set")}
    assert len(added) <= 13
    assert ".hookshift/hooks.yaml" in shown
    assert shown <= {".hookshift/hooks.yaml", ".gitattributes", ".codex/hooks.json", ".gemini/settings.json"}


@pytest.mark.parametrize("target", ["cline", "augment", "codex"])
def test_a_clone_that_converts_line_ends_still_guards(project, tmp_path, target):
    project.convert("claude-code", target)
    commit(project)
    git(project, "clone", "-q", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Workspace(tmp_path / "clone")
    assert "\r\n" in clone.read(".claude/settings.json") and "\r" not in clone.read(".hookshift/run.py")
    assert [clone.shell(target, command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]
    clone.cli("sync", "--check")


@pytest.mark.parametrize("own", [None, "", "*.png binary", "* text=auto\r\n", "\ufeff*.png binary\n"])
def test_the_projects_own_attributes_come_back(workspace, own):
    workspace.claude_guard()
    if own is not None:
        workspace.write(".gitattributes", own)
    before = workspace.snapshot()
    workspace.convert("claude-code", "cline,codex")
    assert workspace.read(".gitattributes").startswith(own or "#")
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def test_json_that_was_indented_anew_is_no_drift_and_no_edit(project):
    before = project.read(".claude/settings.json")
    project.convert("claude-code", "codex")
    for path in (*project.root.glob(".hookshift/**/*.json"), project / ".codex/hooks.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), indent=7))
    project.cli("sync", "--check")
    project.write(".claude/settings.json", before.replace("MARK", "OTHER"))
    project.convert("claude-code", "codex")
    assert project.shell("codex", "touch OTHER").verdict == "deny"
    project.cli("uninstall")
    assert git(project, "ls-files", "--others") == ""
