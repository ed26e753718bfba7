"""Small inputs that have broken other converters. Each runs the converted hook and looks at the effect."""

import json
import os
import signal

import pytest

from hookshift.canonical import event as ev
from hookshift.providers.catalogue import agents
from hookshift.providers.families.settings.provider import SettingsProvider
from tests.workspace import GUARD, notes_with

COMMAND_TARGETS = [
    each.name for each in agents() if isinstance(each, SettingsProvider) and each.name != "claude-code"
] + ["cline"]


def test_a_timeout_keeps_its_length_there_and_back(workspace):
    workspace.write("g.py", GUARD)
    workspace.claude_hooks("sleep 1; python3 g.py", timeout=5)
    workspace.convert("claude-code", "gemini-cli")
    assert workspace.shell("gemini-cli", "touch MARK").verdict == "deny"
    (workspace / ".claude/settings.json").unlink()
    workspace.convert("gemini-cli", "claude-code")
    assert workspace.json(".hookshift/routes/claude-code.json")["events"]["PreToolUse"]["hooks"][0]["timeout"] == 5


def test_a_timeout_in_the_wrong_unit_is_noted(workspace):
    workspace.claude_guard(timeout=30000)
    assert notes_with(workspace.convert("claude-code", "gemini-cli"), code="timeout-unit")


@pytest.mark.parametrize("agent", COMMAND_TARGETS)
def test_a_matcher_selects_the_same_calls_everywhere(workspace, agent):
    workspace.write("g.py", GUARD)
    hooks = {"Bash": "echo run >> log; python3 g.py", "Read": "exit 2"}
    groups = [{"matcher": name, "hooks": [{"type": "command", "command": run}]} for name, run in hooks.items()]
    workspace.write(".claude/settings.json", {"hooks": {"PreToolUse": groups}})
    workspace.convert("claude-code", agent, "--allow-loss")
    assert [workspace.shell(agent, command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]
    workspace.file(agent, "file_write", "a.lock")
    assert workspace.read("log") == "run\nrun\n"


def test_the_project_variable_is_set_in_a_subfolder(workspace):
    workspace.write("g.sh", '#!/bin/sh\necho "$CLAUDE_PROJECT_DIR" >&2; exit 2\n', True)
    workspace.write("sub/file", "")
    workspace.claude_hooks('"$CLAUDE_PROJECT_DIR"/g.sh')
    workspace.convert("claude-code", "codex")
    assert workspace.shell("codex", "ls", cwd="sub").reason == str(workspace.root)


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("echo hi", "pass"),
        ("X=1 ./g.sh", "deny"),
        ("./g.sh", "pass"),
        ("cat | X=1 sh g.sh", "deny"),
        ("X=1 ./g.sh || true", "pass"),
    ],
)
def test_a_command_is_a_shell_program(workspace, command, verdict):
    workspace.write("g.sh", '#!/bin/sh\n[ "$X" = 1 ] && grep -q MARK && exit 2\nexit 0\n', True)
    workspace.claude_hooks(command)
    workspace.convert("claude-code", "gemini-cli")
    assert workspace.shell("gemini-cli", "touch MARK").verdict == verdict


def answer(members, **top):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse', **members}, **top})}'"


def test_ask_becomes_a_denial_where_nobody_can_be_asked(workspace):
    workspace.claude_hooks(answer({"permissionDecision": "ask"}))
    assert notes_with(workspace.convert("claude-code", "codex"), field="ask", status="approximated")
    refused = workspace.shell("codex", "ls")
    assert refused.verdict == "deny" and "approval" in refused.reason


def test_cancel_false_skips_no_approval(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho '{\"cancel\":false}'\n", True)
    workspace.convert("cline", "claude-code")
    assert workspace.shell("claude-code", "ls").verdict == "pass"
    assert workspace.answers[0].stdout == "{}"


def test_a_denial_with_suppress_output_holds(workspace):
    workspace.claude_hooks(answer({"permissionDecision": "deny"}, suppressOutput=True))
    workspace.convert("claude-code", "codex")
    assert workspace.shell("codex", "ls").verdict == "deny"


def test_a_cline_file_hook_says_that_the_run_ends(workspace):
    workspace.claude_guard()
    assert any("ends the whole run" in note["message"] for note in workspace.convert("claude-code", "cline"))
    assert "ends the whole run" in workspace.read(".clinerules/hooks/PreToolUse")


@pytest.mark.parametrize("lost", [".claude/hooks/guard.py", ".hookshift/run.py", ".hookshift/routes/codex.json"])
@pytest.mark.parametrize("flags", [[], ["--fail-closed"]])
def test_a_missing_part_is_never_a_silent_pass(workspace, lost, flags):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex", *flags)
    (workspace / lost).unlink()
    decision = workspace.shell("codex", "ls")
    assert decision.verdict == ("deny" if flags else "pass")
    assert "hookshift" in decision.reason + decision.message + decision.failure


def test_a_background_child_does_not_hold_the_answer_up(workspace):
    workspace.claude_hooks("(sleep 60; touch late) & echo $! > pid; exit 2")
    workspace.convert("claude-code", "codex")
    assert workspace.shell("codex", "ls").verdict == "deny"
    assert not (workspace / "late").exists()
    os.killpg(os.getpgid(int(workspace.read("pid"))), signal.SIGKILL)


def test_a_hook_that_never_reads_a_large_payload(workspace):
    workspace.claude_hooks("exit 2")
    workspace.convert("claude-code", "codex")
    assert workspace.shell("codex", "x" * (1 << 20)).verdict == "deny"


def test_a_guard_that_hangs_follows_its_own_rule(workspace):
    for rule, verdict in (({}, "pass"), ({"onFailure": "block"}, "deny")):
        workspace.claude_hooks("sleep 60", timeout=0.3, **rule)
        workspace.convert("claude-code", "codex")
        decision = workspace.shell("codex", "ls")
        assert decision.verdict == verdict and "timed out" in decision.message


@pytest.mark.parametrize(("run", "verdict"), [("sleep 60; exit 2", "deny"), ("sleep 60", "pass")])
def test_a_hook_cut_short_by_the_agent_denies_if_it_could_have_refused(workspace, run, verdict):
    workspace.claude_hooks(run)
    workspace.convert("claude-code", "codex")
    routes = workspace.json(".hookshift/routes/codex.json")
    routes["events"]["PreToolUse"]["seconds"] = 0.3
    workspace.write(".hookshift/routes/codex.json", routes)
    assert workspace.shell("codex", "ls").verdict == verdict


def test_a_stop_hook_cannot_loop_for_ever(workspace):
    workspace.claude_hooks("echo more >&2; exit 2", event="Stop")
    workspace.convert("claude-code", "gemini-cli")
    assert [workspace.fire("gemini-cli", ev.AGENT_STOP).follow_up for _ in range(10)] == ["more"] * 8 + ["", "more"]
