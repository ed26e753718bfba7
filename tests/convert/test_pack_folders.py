"""Where a pack's hook finds its own files, and the project."""

import pytest

from tests.setups import refuses
from tests.workspace import GUARD, Workspace, notes_with

STRIPS_THE_PROJECT = """#!/usr/bin/env python3
import json, os, sys
root = os.environ["CLAUDE_PROJECT_DIR"]
path = json.load(sys.stdin)["tool_input"]["file_path"].removeprefix(root + "/")
sys.exit(2 if path in ("yarn.lock", ".claude/settings.json") else 0)
"""
READS_ITS_OWN_FILE = {
    "python": """#!/usr/bin/env python3
import os, sys
root = os.environ["CLAUDE_PROJECT_DIR"]
word = open(os.path.join(root, ".claude", "word")).read()
if word in sys.stdin.read():
    sys.stderr.write("the guard says no")
    sys.exit(2)
""",
    "shell": """#!/bin/sh
own="$CLAUDE_PROJECT_DIR/.claude"
if grep -qf "$own/word"; then echo the guard says no >&2; exit 2; fi
""",
}


@pytest.fixture
def pack(tmp_path):
    return Workspace(tmp_path / "team's pack")


@pytest.mark.parametrize("how", [("install",), ("install", "--copy"), ("convert",)])
@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ('"$CLAUDE_PROJECT_DIR"/.claude/hooks/g.py', {}),
        ('cd "$CLAUDE_PROJECT_DIR" && python3 "${CLAUDE_PROJECT_DIR}/.claude/hooks/g.py"', {}),
        ("python3", {"args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/g.py"]}),
    ],
)
def test_the_script_is_the_packs_and_its_variable_is_the_project(workspace, pack, how, command, fields):
    pack.write(".claude/hooks/g.py", STRIPS_THE_PROJECT, executable=True)
    pack.claude_hooks(command, matcher="Write", **fields)
    assert not notes_with(workspace.cli_json(*how, pack.root, "--to", "gemini-cli")["notes"], code="moved-folder")
    verdicts = [workspace.file("gemini-cli", "file_write", name).verdict for name in ("yarn.lock", "a.txt")]
    assert verdicts == ["deny", "pass"]
    workspace.cli("sync", "--check")


@pytest.mark.parametrize("language", READS_ITS_OWN_FILE)
def test_a_script_that_reaches_the_pack_through_the_variable_keeps_working(workspace, pack, language):
    pack.write(".claude/hooks/guard", READS_ITS_OWN_FILE[language], executable=True)
    pack.write(".claude/word", "MARK")
    pack.claude_hooks('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard')
    notes = workspace.cli_json("install", pack.root, "--to", "codex")["notes"]
    assert notes_with(notes, code="moved-folder", field="CLAUDE_PROJECT_DIR", status="approximated")
    assert refuses(workspace, "codex")


def test_a_script_that_runs_in_the_pack_and_asks_git_is_noted(workspace, pack):
    pack.write("guard.sh", '[ "$(git branch --show-current)" != main ] || exit 2\n')
    pack.claude_hooks("sh guard.sh")
    assert notes_with(workspace.cli_json("install", pack.root, "--to", "codex")["notes"], code="moved-folder")


@pytest.mark.parametrize("speaks", ["claude-code", "codex"])
def test_a_hook_in_any_dialect_gets_the_packs_folder(workspace, pack, speaks):
    pack.write("g.py", GUARD, executable=True)
    hook = {"name": "g", "event": "before_tool_execute", "speaks": speaks, "run": '"$HOOKSHIFT_PACK_DIR"/g.py'}
    pack.write("hooks.yaml", {"version": 1, "hooks": [hook]})
    workspace.cli("install", pack.root, "--to", "gemini-cli")
    assert refuses(workspace, "gemini-cli")
    (pack / "g.py").unlink()
    assert notes_with(workspace.cli_json("sync")["notes"], code="script-missing")
