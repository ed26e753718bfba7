import json
import shutil

import pytest

from tests.workspace import GUARD

CASES = [{"shell": "touch MARK", "expect": "deny"}, {"write": "src/app.ts", "expect": "pass"}]


def with_cases(workspace, cases):
    manifest = ".hookshift/hooks.yaml"
    workspace.write(manifest, f"{workspace.read(manifest)}cases: {json.dumps(cases)}\n")


def outcomes(workspace, expect):
    """Of the first case, by agent."""
    return {each["agent"]: each for each in workspace.cli_json("verify", expect=expect)["cases"][0]["agents"]}


def answering(workspace, **own):
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **own}}
    workspace.claude_hooks(f"echo '{json.dumps(answer)}'", matcher="Bash")


@pytest.fixture
def guarded(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "gemini-cli,codex")
    with_cases(workspace, CASES)
    return workspace


def test_working_guards_pass_and_no_case_is_run(guarded):
    printed = guarded.cli("verify").stdout
    assert "Codex (simulated): deny." in printed
    assert printed.startswith("Simulated: 4 passed. No real agent was started; --live does that.\n")
    statuses = {agent: (each["decision"], each["status"]) for agent, each in outcomes(guarded, 0).items()}
    assert statuses == {
        "claude-code": ("deny", "compared"),
        **dict.fromkeys(("gemini-cli", "codex"), ("deny", "passed")),
    }
    assert not (guarded / "MARK").exists() and not (guarded / "src").exists()


def test_it_fails_when_the_script_is_deleted(guarded):
    (guarded / ".claude/hooks/guard.py").unlink()
    found = outcomes(guarded, 1)["codex"]
    assert found["status"] == "failed" and "guard.py" in found["detail"]


@pytest.mark.parametrize("command", ["./guard.py", "python3 guard.py"])
@pytest.mark.parametrize("deleted", ["guard.py", ".hookshift/run.py"])
def test_a_denial_that_comes_from_a_failure_is_no_pass(command, deleted, workspace):
    workspace.write("guard.py", GUARD, executable=True)
    workspace.claude_hooks(command)
    workspace.convert("claude-code", "codex", "--fail-closed")
    with_cases(workspace, CASES[:1])
    (workspace / deleted).unlink()
    found = outcomes(workspace, 1)["codex"]
    assert (found["decision"], found["status"]) == ("deny", "failed")


def test_it_fails_when_the_registration_is_removed(guarded):
    guarded.write(".gemini/settings.json", {})
    found = outcomes(guarded, 1)
    assert (found["gemini-cli"]["status"], found["codex"]["status"]) == ("failed", "passed")
    assert "No hook ran" in found["gemini-cli"]["detail"]


def test_it_fails_when_the_guard_stops_denying(guarded):
    guarded.write(".claude/hooks/guard.py", GUARD.replace("exit(2)", "exit(0)"))
    assert "Expected deny. These ran: guard." in outcomes(guarded, 1)["codex"]["detail"]


def test_it_fails_when_a_guard_denies_too_much(guarded):
    guarded.write(".claude/hooks/guard.py", "#!/bin/sh\necho never >&2; exit 2\n")
    assert "2 passed, 2 failed." in guarded.cli("verify", expect=1).stdout


def test_a_verdict_weaker_than_the_sources_fails_even_when_expected(workspace):
    workspace.claude_hooks("exit 2", matcher="Read")
    workspace.convert("claude-code", "codex", "--allow-loss")
    with_cases(workspace, [{"read": ".env", "expect": "pass"}])
    assert "weaker than the source's deny" in outcomes(workspace, 1)["codex"]["detail"]


@pytest.mark.parametrize(
    ("own", "expect", "target", "becomes"),
    [
        ({"permissionDecision": "ask"}, "ask", "codex", "deny"),
        ({"permissionDecision": "allow"}, "allow", "codex", "pass"),
        ({"updatedInput": {"command": "ls -l"}}, "pass", "qwen-code", "deny"),
    ],
)
def test_a_designed_strengthening_is_shown_and_passes(own, expect, target, becomes, workspace):
    answering(workspace, **own)
    workspace.convert("claude-code", target)
    with_cases(workspace, [{"shell": "ls", "expect": expect}])
    for _ in ("with the source", "and once it is gone"):
        found = outcomes(workspace, 0)[target]
        assert (found["decision"], found["status"]) == (becomes, "strengthened")
        shutil.rmtree(workspace / ".claude", ignore_errors=True)


@pytest.mark.parametrize(("given", "expect"), [("deny", "ask"), ("defer-to-nobody", "allow")])
def test_a_verdict_that_only_looks_like_a_strengthening_fails(given, expect, workspace):
    answering(workspace, permissionDecision=given)
    workspace.convert("claude-code", "codex")
    with_cases(workspace, [{"shell": "ls", "expect": expect}])
    assert outcomes(workspace, 1)["codex"]["status"] == "failed"


def test_an_agent_that_try_cannot_stand_in_for_is_not_checked(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "amp", "--allow-loss")
    with_cases(workspace, CASES)
    assert workspace.cli("verify").stdout.startswith("Simulated: 2 not-checked.")


def test_nothing_to_verify_is_an_error(workspace):
    assert "does not exist" in workspace.cli("verify", expect=2).stderr
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    assert "has no cases" in workspace.cli("verify", expect=2).stderr


def test_a_malformed_case_is_refused_with_its_line(guarded):
    guarded.write(".hookshift/hooks.yaml", "version: 1\ntargets: [codex]\ncases:\n  - {shel: ls, expect: deny}\n")
    assert "hooks.yaml:4: unknown key 'shel'" in guarded.cli("verify", expect=2).stderr


def test_an_absent_agent_is_not_checked(workspace, monkeypatch):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex,cursor")
    monkeypatch.setenv("PATH", str(workspace / "nothing"))
    codex, cursor = workspace.cli_json("verify", "--live")["live"]
    assert codex["status"] == cursor["status"] == "not-checked"
    assert "codex is not on PATH" in codex["detail"]


@pytest.mark.parametrize("unshare", [None, "#!/bin/sh\necho 'Operation not permitted' >&2; exit 1\n"])
def test_an_agent_that_cannot_be_isolated_is_never_started(unshare, workspace, monkeypatch):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    workspace.write("bin/codex", f"#!/bin/sh\n: > '{workspace / 'started'}'\n", executable=True)
    if unshare:
        workspace.write("bin/unshare", unshare, executable=True)
    monkeypatch.setenv("PATH", str(workspace / "bin"))
    (codex,) = workspace.cli_json("verify", "--live")["live"]
    assert codex["status"] == "not-checked" and "cannot be isolated" in codex["detail"]
    assert not (workspace / "started").exists()
