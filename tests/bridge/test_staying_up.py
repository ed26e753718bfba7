"""The bridge is never weaker than the hook's plain entry would be, whatever state the machine is in."""

import json
import os
import subprocess

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer, Decision
from hookshift.canonical.event import Event
from hookshift.providers.base.provider import native_event
from hookshift.providers.registry import open_project, provider
from tests.bridge.calls import call, disk_full_after, send, start, tool_payload
from tests.plugins import cline_plugin
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import firings, shell
from tests.scopes import scope_of
from tests.workspace import Workspace

LS = tool_payload("Bash", command="ls")
REFUSE = "echo no >&2; exit 2"
COMMAND_SOURCES = ["claude-code", "codex", "copilot-cli", "factory-droid", "gemini-cli", "mistral-vibe", "qwen-code"]
ENTRY_TARGETS = [agent for agent in AGENTS if provider(agent).takes_plain_entries]


def guarded(workspace, run, target="claude-code", **fields):
    workspace.manifest([target], {"name": "guard", "event": ev.BEFORE_TOOL, "run": run, **fields})
    workspace.cli("sync", "--allow-loss")


def denial_of(agent):
    wire = provider(agent).wire
    event = Event(ev.BEFORE_TOOL, native=native_event(wire, ev.BEFORE_TOOL))
    return json.dumps(wire.output(event, Decision("deny", reason="no")) or {"continue": False})


def run_entry(workspace, agent, scope=None, before="", env=None, **options):
    """Starts the agent's entry for a shell call in bash, and returns what the agent makes of the answer."""
    owner, project = provider(agent), open_project(workspace.root, scope or scope_of(agent))
    hooks = [found.hook for file in owner.files(project) for found in owner.read(project, file).found]
    event = next(firings(agent, workspace.root, shell("ls")))
    hook = next(hook for hook in hooks if hook.event == ev.BEFORE_TOOL)
    variables = os.environ | owner.wire.environment(event) | (env or {}) | hook.env
    given = json.dumps(owner.wire.write_event(event))
    options = {"cwd": workspace.root, "env": variables, "capture_output": True, "text": True, **options}
    done = subprocess.run(["bash", "-c", before + hook.run], input=given, **options)
    return owner.wire.parse_answer(event, Answer(done.stdout, done.stderr, done.returncode))


@pytest.mark.parametrize("path", ["{root}/tools:/usr/bin:/bin", "tools"])
def test_a_program_is_looked_up_on_the_hooks_own_path(workspace, path):
    workspace.write("tools/my-guard", '#!/bin/sh\necho "$1" >&2; exit 2\n', executable=True)
    guarded(workspace, "my-guard", args=["no way"], env={"PATH": path.format(root=workspace.root)})
    assert call(workspace, "claude-code", "shell", command="ls").reason == "no way"


def test_the_shell_is_found_when_the_hooks_path_lacks_it(workspace):
    guarded(workspace, REFUSE, speaks="codex", env={"PATH": "/nowhere"})
    assert call(workspace, "claude-code", "shell", command="ls").reason == "no"


@pytest.mark.parametrize("source", COMMAND_SOURCES)
def test_a_denial_that_passes_through_a_slow_logger_is_awaited(workspace, source):
    workspace.write("denial.json", denial_of(source))
    workspace.write("guard.sh", "exec > >(sleep 0.2; cat)\ncat denial.json\n")
    guarded(workspace, "bash guard.sh", "gemini-cli", speaks=source)
    assert call(workspace, "gemini-cli", "shell", command="ls").verdict == "deny"


@pytest.mark.parametrize(("source", "verdict"), [("codex", "deny"), ("claude-code", "pass")])
def test_output_is_awaited_as_long_as_the_hooks_own_agent_awaits_it(workspace, source, verdict):
    workspace.write("denial.json", denial_of(source))
    guarded(workspace, "(sleep 2; cat denial.json) &", "gemini-cli", speaks=source)
    assert call(workspace, "gemini-cli", "shell", command="ls").verdict == verdict


def test_a_child_that_holds_the_output_open_does_not_void_a_denial(workspace):
    guarded(workspace, f"(sleep 4; touch late) & {REFUSE}", speaks="codex", timeout=3)
    assert call(workspace, "claude-code", "shell", command="ls").reason == "no"
    assert not (workspace / "late").exists()


def test_output_that_is_still_awaited_at_the_timeout_follows_the_failure_rule(workspace):
    guarded(workspace, "sleep 3 &", speaks="codex", timeout=0.3, on_failure="block")
    assert "timed out" in call(workspace, "claude-code", "shell", command="ls").reason


@pytest.mark.parametrize("agent", ["claude-code", "codex", "factory-droid"])
def test_a_guard_holds_when_the_agents_subfolder_has_been_deleted(workspace, agent):
    guarded(workspace, REFUSE, agent)
    assert run_entry(workspace, agent, before='mkdir gone; cd gone; rmdir "$PWD"; ').verdict == "deny"


@pytest.mark.parametrize("agent", [agent for agent in ENTRY_TARGETS if "user" in provider(agent).places])
def test_a_users_guard_holds_when_the_whole_project_has_been_deleted(workspace, home, agent):
    mine = Workspace(home)
    mine.manifest([agent], {"name": "guard", "event": ev.BEFORE_TOOL, "run": REFUSE})
    mine.cli("sync", "--scope", "user")
    said = run_entry(workspace, agent, "user", before='rmdir "$PWD"; ')
    assert said.verdict == "deny" and "hookshift" not in said.reason


def test_a_plugin_guard_holds_in_a_deleted_folder(workspace):
    workspace.write(".cline/plugins/guard.js", cline_plugin('beforeTool: () => ({ skip: true, reason: "no" })'))
    workspace.convert("cline-plugin", "claude-code")
    assert send(workspace, "claude-code", "PreToolUse", LS | {"cwd": str(workspace / "gone")}).reason == "no"
    start(workspace, "claude-code", "SessionEnd", {"session_id": "s"})


@pytest.mark.parametrize("agent", ENTRY_TARGETS)
def test_a_greeting_of_the_shell_does_not_void_a_denial(workspace, agent):
    greeting = workspace.write("greeting.sh", "echo Welcome\n")
    guarded(workspace, REFUSE, agent, speaks="claude-code")
    uses_bash = provider(agent).wire.shell == "bash"
    assert run_entry(workspace, agent, env={"BASH_ENV": str(greeting)} if uses_bash else {}).verdict == "deny"


def test_a_greeting_of_the_hooks_own_shell_does_not_void_its_answer(workspace):
    greeting = workspace.write("greeting.sh", "echo Welcome; echo Hello >&2\n")
    guarded(workspace, f"echo '{denial_of('codex')}'", speaks="codex")
    assert send(workspace, "claude-code", "PreToolUse", LS, env={"BASH_ENV": str(greeting)}).reason == "no"


@pytest.mark.parametrize(
    ("level", "bashrc", "reason"),
    [
        ("$SHLVL", "echo Welcome; cd /; export WHO=bashrc", "for bashrc"),
        ("0", "export WHO=bashrc; return", "for bashrc"),
        ("1", "export WHO=bashrc", "for"),
        ("$SHLVL", "export WHO=bashrc; exit", "for"),
    ],
)
def test_a_hook_has_the_variables_of_the_bashrc_that_its_plain_entry_would_read(workspace, home, level, bashrc, reason):
    Workspace(home).write(".bashrc", bashrc)
    guarded(workspace, 'echo "for $WHO" >&2; exit 2', "gemini-cli")
    env = {"HOOKSHIFT_SHLVL": level, "HOOKSHIFT_BASH_ENV": "$BASH_ENV"}
    payload = tool_payload("run_shell_command", command="ls")
    assert send(workspace, "gemini-cli", "BeforeTool", payload, env=env).reason == reason


def on_a_full_disk(workspace, native, payload):
    return start(workspace, "claude-code", native, payload, preexec_fn=disk_full_after(0)).stdout


def test_a_guard_holds_on_a_full_disk(workspace):
    guarded(workspace, "echo the-reason >&2; exit 2", once=True)
    assert "the-reason" in on_a_full_disk(workspace, "PreToolUse", LS)


def test_a_plugin_guard_holds_on_a_full_disk(workspace):
    workspace.write(".cline/plugins/guard.js", cline_plugin('beforeTool: () => ({ skip: true, reason: "the-reason" })'))
    workspace.convert("cline-plugin", "claude-code")
    for native in ("PreToolUse", "SessionEnd"):
        start(workspace, "claude-code", native, LS | {"session_id": "earlier"})
    assert "the-reason" in on_a_full_disk(workspace, "PreToolUse", LS)
    start(workspace, "claude-code", "SessionEnd", {"session_id": "s"})


def test_a_stop_hook_keeps_the_agent_going_on_a_full_disk_but_not_for_ever(workspace):
    guarded(workspace, "echo go-on >&2; exit 2", event=ev.AGENT_STOP, speaks="claude-code", loop_limit=2)
    answers = [on_a_full_disk(workspace, "Stop", {"session_id": "s"}) for _ in range(4)]
    assert ["go-on" in answer for answer in answers] == [True, True, False, True]
