"""What the source in npm @augmentcode/auggie 0.36.0 shows. test_side_doors.py has its further shell and file tools."""

import json
import os
import re
import socket
import subprocess

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer
from tests.providers.recordings import recording
from tests.providers.simulated_agent import mcp, play, shell
from tests.workspace import Workspace, notes_with

SETTINGS = ".augment/settings.json"
GETS_BASH = r"^~|[|&;><$`]"  # Augment splits any other command into words, and starts no shell


def own_hook(workspace, command, event="PreToolUse", **group):
    workspace.write(SETTINGS, {"hooks": {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}})


def answering(**nested):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse', **nested}})}' | cat"


def migrate(workspace):
    workspace.convert("claude-code", "augment", "--allow-loss")
    (workspace / ".claude/settings.json").unlink()


def handlers(workspace):
    return [handler for group in workspace.json(SETTINGS)["hooks"]["PreToolUse"] for handler in group["hooks"]]


def test_a_search_guard_sees_grep_search(workspace):
    workspace.claude_hooks("cat > seen; exit 2", matcher="Grep")
    migrate(workspace)
    given = {"query": "key", "directory_absolute_path": str(workspace / "vault")}
    payload = {"workspace_roots": [str(workspace.root)], "tool_name": "grep-search", "tool_input": given}
    assert workspace.fire("augment", payload=payload).verdict == "deny"
    assert workspace.json("seen")["tool_input"] == {"pattern": "key", "path": str(workspace / "vault")}


@pytest.mark.parametrize(("is_mcp", "verdict"), [(True, "deny"), (False, "pass")])
def test_only_its_flag_makes_a_call_an_mcp_call(workspace, is_mcp, verdict):
    workspace.claude_hooks("exit 2", matcher="mcp__demo__greet")
    migrate(workspace)
    payload = recording("augment/documented/PreToolUse.mcp").payload
    payload |= {"workspace_roots": [str(workspace.root)], "is_mcp_tool": is_mcp}
    assert play(workspace, "augment", mcp("demo", "greet"), payload=payload).verdict == verdict


def test_its_guard_that_asks_for_the_mcp_server_holds_elsewhere(workspace):
    guard = """grep -q '"mcpExecutedToolServerName": *"my_db"' && exit 2; exit 0"""
    own_hook(workspace, guard, matcher="mcp:*", metadata={"includeMCPMetadata": True})
    workspace.convert("augment", "claude-code")
    verdicts = [play(workspace, "claude-code", mcp(server, "query")).verdict for server in ("my_db", "db")]
    assert verdicts == ["deny", "pass"]


def test_a_projects_entry_is_a_script_so_that_no_start_up_file_is_read(workspace):
    workspace.claude_guard()
    migrate(workspace)
    (handler,) = handlers(workspace)
    assert not re.search(GETS_BASH, handler["command"]) and (workspace / handler["command"]).is_file()


def test_a_greeting_of_the_bashrc_does_not_void_a_denial_at_user_scope(workspace, home):
    user = Workspace(home)
    user.claude_hooks("echo no >&2; exit 2")
    workspace.convert("claude-code", "augment", "--scope", "user")
    user.write(".bashrc", "echo Welcome\n")
    (handler,) = handlers(user)
    assert re.search(GETS_BASH, handler["command"])
    given = recording("augment/documented/PreToolUse.launch-process")
    ours, theirs = socket.socketpair()  # as Node's pipes are
    with ours, theirs:
        ours.sendall(json.dumps(given.payload | {"workspace_roots": [str(workspace.root)]}).encode())
        ours.shutdown(socket.SHUT_WR)
        env = {"HOME": str(home), "PATH": os.environ["PATH"]}
        done = subprocess.run(["bash", "-c", handler["command"]], stdin=theirs, env=env, capture_output=True, text=True)
    said = given.wire.parse_answer(given.event(), Answer(done.stdout, done.stderr, done.returncode))
    assert (said.verdict, said.reason) == ("deny", "no"), done


def test_its_shell_line_runs_under_bash_in_the_workspaces_root(workspace):
    own_hook(workspace, '[[ -d .augment ]] && echo "in the root" >&2 && exit 2')
    workspace.convert("augment", "codex")
    (workspace / "sub").mkdir()
    assert workspace.shell("codex", "ls", cwd="sub").reason == "in the root"


def test_a_rewrite_reaches_it_with_the_calls_other_arguments(workspace):
    workspace.claude_hooks(answering(updatedInput={"command": "pwd"}), matcher="Bash")
    migrate(workspace)
    payload = {"workspace_roots": [str(workspace.root)], "tool_name": "launch-process"}
    workspace.fire("augment", payload={**payload, "tool_input": {"command": "ls", "wait": True}})
    answer = json.loads(workspace.answers[0].stdout)["hookSpecificOutput"]
    assert answer == {"hookEventName": "PreToolUse", "updatedInput": {"command": "pwd", "wait": True}}


def test_its_rewrite_holds_elsewhere(workspace):
    own_hook(workspace, answering(updatedInput={"command": "pwd"}))
    workspace.convert("augment", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).rewrite == {"command": "pwd"}


def test_an_ask_is_a_denial_there_as_it_parses_one_and_lets_the_call_run(workspace):
    workspace.claude_hooks(answering(permissionDecision="ask", permissionDecisionReason="sure?"))
    migrate(workspace)
    assert play(workspace, "augment", shell("ls")).verdict == "deny"


@pytest.mark.parametrize("verdict", ["ask", "allow"])
def test_its_ask_and_allow_gain_no_effect_elsewhere(workspace, verdict):
    own_hook(workspace, "touch ran; " + answering(permissionDecision=verdict))
    workspace.convert("augment", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == "pass" and (workspace / "ran").exists()


@pytest.mark.parametrize(
    ("event", "native", "key", "own_key"),
    [
        ("UserPromptSubmit", "PromptSubmit", "prompt", "user_prompt"),
        ("Notification", "Notification", "message", "notification_message"),
    ],
)
def test_a_hook_hears_of_a_prompt_and_of_a_notification(workspace, event, native, key, own_key):
    workspace.claude_hooks("cat > seen", event=event)
    migrate(workspace)
    given = recording(f"augment/documented/{native}")
    workspace.fire("augment", given.event().name, payload=given.payload | {"workspace_roots": [str(workspace.root)]})
    assert workspace.json("seen")[key] == given.payload[own_key]


def test_a_guard_on_prompts_is_lost_as_it_does_not_wait_for_one(workspace):
    workspace.claude_hooks("echo no >&2; exit 2", event="UserPromptSubmit")
    assert notes_with(workspace.convert("claude-code", "augment", expect=1), guard_lost=True)


def test_its_prompt_hook_blocks_nothing_elsewhere(workspace):
    own_hook(workspace, "cat > seen; exit 2", "PromptSubmit")
    workspace.convert("augment", "claude-code")
    assert workspace.fire("claude-code", ev.BEFORE_PROMPT, prompt="hello").verdict == "pass"
    assert workspace.json("seen")["user_prompt"] == "hello"


@pytest.mark.parametrize(
    ("command", "args"), [("~/guard.sh", ["2"]), ("~/guard.sh 2", []), ("cat && ~/guard.sh 2", [])]
)
def test_a_command_that_it_gives_to_bash_in_spite_of_args_guards_elsewhere(workspace, home, command, args):
    Workspace(home).write("guard.sh", '#!/bin/sh\necho no >&2; exit "$1"\n').chmod(0o755)
    handler = {"type": "command", "command": command, "args": args}
    workspace.write(SETTINGS, {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    workspace.convert("augment", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == "deny"
