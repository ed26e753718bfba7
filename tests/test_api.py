"""The functions that check hooks, as a program would call them."""

import dataclasses
from pathlib import Path

import pytest

from hookshift import api


@pytest.fixture
def converted(workspace):
    workspace.claude_guard()
    api.convert(source="claude-code", to="gemini-cli", folder=workspace.root)
    return workspace


def add_case(workspace, expect):
    manifest = ".hookshift/hooks.yaml"
    workspace.write(manifest, workspace.read(manifest) + f"cases: [{{shell: touch MARK, expect: {expect}}}]\n")


def test_audit_finds_a_lost_guard_and_writes_nothing(workspace):
    workspace.claude_guard(matcher="Read")
    before = workspace.snapshot()
    result = api.audit(to="codex,gemini-cli", folder=workspace.root)
    assert result.guard_lost and result.agents == ("gemini-cli", "codex")
    kept, lost = result.hooks
    assert (kept.agent, kept.status, kept.guard_lost) == ("gemini-cli", "translated", False)
    assert (lost.agent, lost.status, lost.guard_lost) == ("codex", "not-portable", True)
    shown = workspace.cli_json("audit", "--to", "codex,gemini-cli", expect=1)
    assert [note.to_dict() for note in lost.notes] == shown["hooks"][0]["targets"]["codex"]["notes"]
    assert [note.to_dict() for note in result.notes] == shown["notes"]
    assert workspace.snapshot() == before


def test_status_names_the_hook_that_will_not_fire(workspace):
    workspace.claude_guard()
    assert api.status(folder=workspace.root).ok
    (workspace / ".claude/hooks/guard.py").unlink()
    result = api.status(folder=workspace.root)
    (hook,) = result.hooks
    assert not result.ok and (hook.agent, hook.managed) == ("claude-code", False)
    assert [problem.code for problem in hook.problems] == ["script-missing"]


def test_fire_runs_the_converted_guard(converted):
    refused = api.fire("gemini-cli", shell="touch MARK", folder=converted.root)
    assert (refused.decision, refused.hooks, refused.failures) == ("deny", ("guard",), ())
    assert "the guard says no" in refused.reason and not (converted / "MARK").exists()
    assert api.fire("gemini-cli", write="notes.txt", folder=converted.root).decision == "pass"
    with pytest.raises(dataclasses.FrozenInstanceError):
        refused.decision = "allow"


@pytest.mark.parametrize("subjects", [{}, {"shell": "ls", "prompt": "hello"}])
def test_fire_takes_one_subject(workspace, subjects):
    with pytest.raises(api.HookshiftError, match="one of"):
        api.fire("claude-code", folder=workspace.root, **subjects)


@pytest.mark.parametrize(("expect", "status"), [("deny", "passed"), ("pass", "failed")])
def test_verify_judges_each_case_in_each_agent(converted, expect, status):
    add_case(converted, expect)
    result = api.verify(folder=converted.root)
    assert result.ok == (status == "passed") and result.live == ()
    assert [(each.agent, each.text, each.decision, each.status) for each in result.cases] == [
        ("claude-code", "touch MARK", "deny", "compared"),
        ("gemini-cli", "touch MARK", "deny", status),
    ]


def test_verify_live_says_that_an_absent_agent_was_not_checked(converted, monkeypatch):
    monkeypatch.setenv("PATH", str(converted / "nothing"))
    (check,) = api.verify(live=True, folder=converted.root).live
    assert (check.agent, check.status) == ("gemini-cli", "not-checked")


def test_the_manual_names_all_that_is_public():
    manual = (Path(__file__).parents[1] / "docs/api.md").read_text()
    assert [name for name in api.__all__ if f"`{name}" not in manual] == []
