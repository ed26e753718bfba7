"""Cases that test more than a verdict. Each is shown to pass, and to fail."""

import json

import pytest

from tests.workspace import Workspace

MANIFEST = ".hookshift/hooks.yaml"
NO_KEYS = {
    "name": "no-keys",
    "event": "before_tool_execute",
    "run": "grep -q API_KEY && echo No keys. >&2 && exit 2; :",
}
GREETING = {"name": "greeting", "event": "session_start", "speaks": "claude-code", "run": "echo Use tabs."}
NEW_INPUT = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": 'echo "safe"'}}}
REWRITING = {
    "name": "rewriting",
    "event": "before_tool_execute",
    "matcher": "Bash",
    "speaks": "claude-code",
    "run": f"echo '{json.dumps(NEW_INPUT)}'",
}


def write_manifest(folder, cases, file=MANIFEST, **more):
    folder.write(file, json.dumps({"version": 1, "hooks": [NO_KEYS, GREETING, REWRITING], "cases": cases, **more}))


def statuses(workspace, expect):
    cases = workspace.cli_json("verify", expect=expect)["cases"]
    return [[each["status"] for each in case["agents"]] for case in cases]


@pytest.mark.parametrize(
    ("case", "wrong"),
    [
        ({"write": "a.py", "content": "API_KEY = 1", "expect": "deny"}, {"content": "x = 1"}),
        ({"edit": "a.py", "content": "API_KEY = 1", "expect": "deny"}, {"content": "x = 1"}),
        ({"write": "API_KEY", "reason": "No keys."}, {"reason": "No locks."}),
        ({"event": "session_start", "context": "tabs"}, {"context": "spaces"}),
        ({"shell": "ls", "rewrite": '"safe"'}, {"rewrite": "ls"}),
    ],
)
def test_a_case_passes_and_its_wrong_twin_fails(workspace, case, wrong):
    write_manifest(workspace, [case, case | wrong], targets=["claude-code", "gemini-cli"])
    workspace.cli("sync")
    assert statuses(workspace, expect=1) == [["passed", "passed"], ["failed", "failed"]]


def test_a_packs_cases_run_in_its_targets(workspace, tmp_path):
    pack = Workspace(tmp_path / "team")
    write_manifest(pack, [{"write": "API_KEY", "expect": "deny"}], "hooks.yaml")
    workspace.cli("install", pack.root, "--to", "gemini-cli")
    assert statuses(workspace, expect=0) == [["passed"]]
    (workspace / ".gemini/settings.json").unlink()
    assert "from the pack team" in workspace.cli("verify", expect=1).stdout


def test_try_takes_content(workspace):
    write_manifest(workspace, [], targets=["codex"])
    workspace.cli("sync")
    for content, verdict in (("API_KEY = 1", "deny"), ("x = 1", "pass")):
        assert workspace.cli_json("try", "--as", "codex", "--write", "a", "--content", content)["decision"] == verdict
    assert "only a write" in workspace.cli("try", "--as", "codex", "--read", "a", "--content", "x", expect=2).stderr


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"shell": "ls"}, "it checks nothing"),
        ({"expect": "deny"}, "or an event"),
        ({"shell": "ls", "read": "a", "expect": "deny"}, "needs one of"),
        ({"shell": "ls", "content": "x", "expect": "deny"}, "only a write or an edit"),
        ({"event": "session_strat", "context": "x"}, "session_start"),
        ({"event": "after_tool_execute", "context": "x"}, "needs one of shell"),
        ({"event": "agent_stop", "shell": "ls", "context": "x"}, "takes no shell"),
        ({"shell": "ls", "reason": ""}, "reason"),
    ],
)
def test_a_faulty_case_is_named(workspace, case, cause):
    write_manifest(workspace, [case], targets=["codex"])
    assert cause in workspace.cli("sync", expect=2).stderr
