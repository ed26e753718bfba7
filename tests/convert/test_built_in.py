import pytest

from tests.bridge.calls import EXAMPLE_POLICY, journal
from tests.workspace import Workspace, notes_with

MANIFEST = ".hookshift/hooks.yaml"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("{command: 'git (push', decision: deny}", "not a valid regex"),
        ('{command: "\\brm", decision: deny}', "single quotes"),
        ("{command: 'rm[[:space:]]', decision: deny}", "[:class:]"),
        ("{command: 'a++', decision: deny}", "Python 3.11"),
        ("{command: rm, decision: block}", "'block' is not one of"),
        ("{command: rm}", "'decision' is a required"),
        ("{comand: rm, decision: deny}", "Did you mean command?"),
        ("{tools: [Bash], decision: deny}", "Did you mean shell?"),
        ("{tools: ['mcp:notes/*'], decision: deny}", "without wildcards"),
        ("{tools: ['*'], decision: deny}", "without wildcards"),
        ("{tools: [], decision: deny}", "names no tools"),
        ("{decision: deny}", "names no tools"),
        ("{tools: [shell], path: .env, decision: deny}", "a shell call has no path"),
        ("{tools: [file_read], command: cat, decision: deny}", "a file_read call has no command"),
        ("{command: cat, path: .env, decision: deny}", "two rules"),
        ("{path: '*.{pem,key}', decision: deny}", "one rule for each"),
        ("{path: '\\.env$', decision: deny}", "not a regex"),
        ("{path: '**.pem', decision: deny}", "stands alone"),
        ("{path: ../x, decision: deny}", "absolute path"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(workspace, rule, cause):
    workspace.write(MANIFEST, f"targets: [codex]\npolicy:\n  rules:\n    - {{path: a, decision: deny}}\n    - {rule}\n")
    before = workspace.snapshot()
    error = workspace.cli("sync", expect=2).stderr
    assert "hooks.yaml:5:" in error and cause in error
    assert workspace.snapshot() == before


def test_an_unknown_journal_event_is_refused(workspace):
    workspace.write(MANIFEST, "targets: [codex]\njournal:\n  events: [agent_stp]\n")
    assert "hooks.yaml:3: unknown event 'agent_stp'. Did you mean agent_stop?" in workspace.cli("sync", expect=2).stderr


def test_a_denial_with_no_tool_to_hold_is_a_lost_guard(workspace):
    rules = [{"command": "rm", "decision": "deny"}, {"tools": ["file_read"], "path": ".env", "decision": "deny"}]
    workspace.manifest(["codex", "claude-code"], policy={"rules": rules})
    (lost,) = notes_with(workspace.cli_json("sync", expect=1)["notes"], guard_lost=True)
    assert (lost["target"], lost["field"]) == ("codex", "rule 2")


def test_notes_say_where_an_ask_or_an_allow_changes(workspace):
    workspace.manifest(["gemini-cli"], policy=EXAMPLE_POLICY)
    notes = notes_with(workspace.cli_json("sync")["notes"], hook="policy")
    assert [(note["target"], note["field"], note["status"]) for note in notes if note["status"] != "translated"] == [
        ("gemini-cli", "ask", "approximated"),
        ("gemini-cli", "allow", "not-portable"),
    ]


def test_the_journal_is_noted_only_for_an_event_that_was_asked_for(workspace):
    workspace.manifest(["mistral-vibe"], journal=True)
    assert not notes_with(workspace.cli_json("sync", "--strict")["notes"], hook="journal")
    workspace.manifest(["mistral-vibe"], journal={"events": ["agent_stop", "session_end"]})
    (note,) = notes_with(workspace.cli_json("sync")["notes"], hook="journal")
    assert "session_end" in note["message"] and "agent_stop" not in note["message"]


def test_switching_both_off_removes_the_entries(workspace):
    workspace.manifest(["claude-code"], policy=EXAMPLE_POLICY, journal=True)
    workspace.cli("sync")
    workspace.manifest(["claude-code"], policy={"rules": []}, journal=False)
    workspace.cli("sync")
    assert not (workspace / ".claude").exists()


def test_the_default_reaches_tools_that_no_rule_names(workspace):
    workspace.manifest(["claude-code"], policy={"default": "deny", "rules": [{"tools": ["shell"], "decision": "pass"}]})
    workspace.cli("sync")
    assert workspace.shell("claude-code", "ls").verdict == "pass"
    assert workspace.fire("claude-code", payload={"tool_name": "Unheard", "tool_input": {}}).verdict == "deny"


@pytest.mark.parametrize(("rule", "expected"), [("pass", "pass"), ("block", "deny")])
def test_on_failure_decides_when_the_bridge_is_missing(workspace, rule, expected):
    workspace.manifest(["claude-code"], policy=EXAMPLE_POLICY | {"on_failure": rule})
    workspace.cli("sync")
    (workspace / ".hookshift/run.py").unlink()
    assert workspace.shell("claude-code", "ls").verdict == expected


def test_a_pack_can_hold_them(workspace, tmp_path):
    pack = Workspace(tmp_path / "team")
    pack.write("hooks.yaml", {"policy": EXAMPLE_POLICY, "journal": True})
    workspace.manifest(["gemini-cli"], policy={"rules": [{"tools": ["shell"], "decision": "allow"}]}, journal=True)
    workspace.cli("install", pack.root, "--to", "gemini-cli")
    assert workspace.shell("gemini-cli", "git push --force").verdict == "deny"
    assert [line["hook"] for line in journal(workspace)] == ["team/policy"]
