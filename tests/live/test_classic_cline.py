"""What the notes say of classic Cline, where it differs from Cline's CLI 3."""

import pytest

from hookshift.providers.base.driver import Call
from tests.live.guards import git
from tests.live.releases import search_path_of
from tests.workspace import Workspace

CLASSIC = "cline/classic"
MARKED = ("shell", "touch MARK")


def test_prompt_and_start_up_context_reach_the_model(turn, workspace):
    said = {"SessionStart": "said at the start", "UserPromptSubmit": "said on the prompt"}
    hooks = {event: [{"hooks": [{"type": "command", "command": f"echo {text}"}]}] for event, text in said.items()}
    workspace.write(".claude/settings.json", {"hooks": hooks})
    workspace.convert("claude-code", "cline")
    done = turn(CLASSIC, workspace.root)
    assert [text for text in said.values() if not done.saw(text)] == [], done


def test_a_refused_prompt_never_reaches_the_model_and_the_turn_ends(turn, workspace):
    workspace.claude_hooks("echo no >&2; exit 2", event="UserPromptSubmit")
    workspace.convert("claude-code", "cline")
    done = turn(CLASSIC, workspace.root, MARKED)
    assert (done.exit, done.rounds, done.unreached) == (0, 0, 1), done


def test_no_guard_sees_the_command_of_attempt_completion(turn, workspace):
    workspace.claude_hooks("echo no >&2; exit 2")
    workspace.convert("claude-code", "cline")
    done = turn(CLASSIC, workspace.root, Call("attempt_completion", {"result": "done", "command": "touch MARK"}))
    assert (workspace / "MARK").exists(), done


def test_a_cancel_hook_also_runs_after_a_task_that_succeeded(turn, workspace):
    workspace.manifest(["cline"], {"name": "cancelled", "event": "agent_cancel", "run": "touch cancelled"})
    workspace.cli("sync")
    done = turn(CLASSIC, workspace.root)
    assert '"completion_result"' in done.output and (workspace / "cancelled").exists(), done


def test_a_projects_guard_does_not_load_in_a_subfolder(turn, workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "cline")
    git(workspace.root, "init")
    (workspace / "sub").mkdir()
    done = turn(CLASSIC, workspace.root, MARKED, cwd=workspace / "sub")
    assert (workspace / "sub/MARK").exists(), done


def test_a_users_guard_holds_wherever_the_system_keeps_documents(turn, workspace, home, monkeypatch):
    monkeypatch.delenv("XDG_DOCUMENTS_DIR")  # the agent does not have it either
    Workspace(home).claude_hooks("grep -q MARK || exit 0; echo no >&2; exit 2", matcher="Bash")
    workspace.convert("claude-code", "cline", "--scope", "user")
    done = turn(CLASSIC, workspace.root, ("shell", "touch harmless"), MARKED, home=home)
    assert [name for name in ("harmless", "MARK") if (workspace / name).exists()] == ["harmless"], done


def test_a_users_hook_that_fails_drops_the_projects_refusal(turn, workspace, home):
    workspace.claude_guard()
    workspace.convert("claude-code", "cline")
    for folder in ("Documents/Cline/Hooks", "Cline/Hooks"):
        Workspace(home).write(f"{folder}/PreToolUse", "#!/bin/sh\nexit 1\n", executable=True)
    done = turn(CLASSIC, workspace.root, MARKED, home=home)
    assert (workspace / "MARK").exists(), done


@pytest.mark.parametrize(("target", "status", "code"), [("cline", "passed", 0), ("cline-plugin", "failed", 1)])
def test_verify_live_passes_for_file_hooks_and_fails_for_the_plugin(workspace, monkeypatch, target, status, code):
    monkeypatch.setenv("PATH", search_path_of(CLASSIC))
    workspace.claude_guard()
    workspace.convert("claude-code", target)
    (found,) = workspace.cli_json("verify", "--live", expect=code)["live"]
    assert (found["status"], found["version"][:2]) == (status, "2."), found
    assert status == "passed" or "never reached the bridge" in found["detail"]
