"""Classic Cline's recorded payloads through the bridge, and its scripts in other agents."""

import json
import subprocess

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.tool import FIRST_LINE, LINE_COUNT
from tests.providers.recordings import ROOT, recording
from tests.workspace import notes_with

HOOK = ".clinerules/hooks/PreToolUse"
LOCK_GUARD = """#!/usr/bin/env python3
import json, sys
call = json.load(sys.stdin)["preToolUse"]
print(json.dumps({"cancel": call["toolName"] == "write_to_file" and call["parameters"]["%s"].endswith(".lock")}))
"""


def recorded(name):
    return recording(f"cline/payloads/cli-2/{name}")


def cancels_a_write(workspace, **parameters):
    payload = recorded("PreToolUse.write").payload | {"workspaceRoots": [str(workspace.root)]}
    payload["preToolUse"]["parameters"] = {"content": "text", **parameters}
    done = subprocess.run([workspace / HOOK], input=json.dumps(payload), capture_output=True, text=True, check=True)
    return json.loads(done.stdout)["cancel"]


@pytest.mark.parametrize(
    ("name", "result", "code"),
    [
        ("shell", "hello", 0),
        ("shell-silent", "", 0),
        ("shell-failed", "hi\n\nerr", 3),
        ("read-missing", "Error reading file: File not found: /project/missing.txt", 0),
    ],
)
def test_a_result_loses_clines_words_and_a_classic_script_gets_them_back(name, result, code):
    payload = recorded(f"PostToolUse.{name}")
    event = payload.event()
    assert (event.calls[0].result, event.calls[0].exit_code) == (result, code)
    written = wire_for("cline/classic").write_event(event.but(exit_code=code))
    assert written["postToolUse"] == payload.payload["postToolUse"]


def test_line_numbers_come_as_text():
    (call,) = recorded("PreToolUse.read-lines").event().calls
    assert (call.args, call.options) == ({"path": f"{ROOT}/l.txt"}, {FIRST_LINE: 2, LINE_COUNT: 2})


@pytest.mark.parametrize("key", ["path", "absolutePath"])
def test_a_file_guard_finds_the_file_under_either_key_in_another_agent(workspace, key):
    workspace.write(HOOK, LOCK_GUARD % key, executable=True)
    workspace.convert("cline", "codex")
    assert workspace.file("codex", "file_write", "deps.lock").verdict == "deny"
    assert workspace.file("codex", "file_write", "a.txt").verdict == "pass"


def test_a_guard_that_knows_only_path_is_reported_and_adopting_repairs_it(workspace):
    workspace.write(HOOK, LOCK_GUARD % "path", executable=True)
    assert "absolutePath" in workspace.cli("status", expect=None).stdout
    workspace.convert("cline", "cline", "--adopt")
    assert not cancels_a_write(workspace, absolutePath=str(workspace / "a.txt"))
    assert cancels_a_write(workspace, absolutePath=str(workspace / "deps.lock"))


def test_an_empty_path_does_not_hide_the_file(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "cline")
    assert not cancels_a_write(workspace, path="", absolutePath=str(workspace / "a.txt"))
    assert cancels_a_write(workspace, path="", absolutePath=str(workspace / "deps.lock"))


@pytest.mark.parametrize(("matcher", "is_told"), [("Bash", True), ("Write", False)])
def test_a_shell_guard_is_told_of_the_command_that_it_never_sees(workspace, matcher, is_told):
    workspace.claude_hooks("echo no >&2; exit 2", matcher=matcher)
    notes = notes_with(workspace.convert("claude-code", "cline"), code="answer")
    assert any("attempt_completion" in note["message"] for note in notes) == is_told
