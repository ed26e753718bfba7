"""The exports that a session's first hooks leave for later shell calls."""

import subprocess

import pytest

from hookshift.bridge.surroundings.env_file import exported_by
from tests.workspace import notes_with


@pytest.mark.parametrize(
    ("script", "variables"),
    [
        ("export A='x \"y\" $z'\nB=2", {"A": 'x "y" $z', "B": "2"}),
        ('export A="1\n2"; export A="$A ä"', {"A": "1\n2 ä"}),
        ("echo noise; cd /; export A=1; exit 3", {"A": "1"}),
        ("export A=1\nif then", {"A": "1"}),
        ("cat; export A=1\nexport PATH=/nowhere", {"A": "1", "PATH": "/nowhere"}),
        ("f() { :; }", {}),
    ],
)
def test_only_the_variables_that_a_script_sets_are_carried(tmp_path, script, variables):
    assert exported_by(script, str(tmp_path), 30) == variables


def test_a_target_that_cannot_take_exports_still_gets_the_rest_of_the_hook(workspace):
    workspace.claude_hooks('echo "export A=1" >> "$CLAUDE_ENV_FILE" && echo hello', event="SessionStart")
    workspace.convert("claude-code", "codex")
    assert workspace.fire("codex", "session_start", cause="start").context == "hello"


@pytest.mark.parametrize(
    ("target", "line", "fields", "status"),
    [
        ("pi", "export A=1", {}, "translated"),
        ("opencode", "export A=1", {}, "translated"),
        ("kilo", "export A=1", {}, "approximated"),
        ("pi", "alias a=b", {}, "approximated"),
        ("factory-droid", "export A=1", {}, "approximated"),
        ("pi", "export A=1", {"async": True}, "not-portable"),
        ("codex", "export A=1", {}, "not-portable"),
    ],
)
def test_the_note_says_how_far_the_exports_get(workspace, target, line, fields, status):
    workspace.claude_hooks(f'echo "{line}" >> "$CLAUDE_ENV_FILE"', event="SessionStart", **fields)
    (note,) = notes_with(workspace.convert("claude-code", target), field="CLAUDE_ENV_FILE")
    assert note["status"] == status


def test_the_exports_of_several_hooks_add_up_in_a_target_that_reads_lines(workspace, monkeypatch):
    commands = [f"""echo 'export A="{name}$A"' >> "$CLAUDE_ENV_FILE" """ for name in ("1", "2")]
    workspace.claude_hooks(*commands, event="SessionStart")
    workspace.convert("claude-code", "factory-droid")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(workspace / "own.sh"))
    workspace.fire("factory-droid", "session_start", cause="start")
    assert workspace.read("own.sh").strip() == 'export A="21"'


def test_a_literal_export_stays_text_in_a_target_that_runs_the_file(workspace, monkeypatch):
    workspace.write("lines", "export A=$(touch ran) it's\nB=2\n")
    start = {"hooks": [{"type": "command", "command": 'cat lines >> "$CLAUDE_ENV_FILE"'}]}
    workspace.write(".factory/hooks.json", {"SessionStart": [start]})
    workspace.convert("factory-droid", "claude-code")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(workspace / "own.sh"))
    workspace.fire("claude-code", "session_start", cause="start")
    shown = subprocess.run(["sh", "-c", '. ./own.sh; echo "$A$B"'], cwd=workspace.root, capture_output=True, text=True)
    assert shown.stdout == "$(touch ran) it's\n"
