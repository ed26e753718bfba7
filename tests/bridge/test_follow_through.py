"""What one event cannot carry, a later one does: a stop, context, and the answer of a slow hook."""

import json
import time

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from tests.bridge.calls import send, start, tool_payload, wait_for
from tests.plugins import run_module
from tests.providers.simulated_agent import play
from tests.workspace import GUARD, notes_with

LS = ToolCall("shell", {"command": "ls"})
WRITE = ToolCall("file_write", {"path": "a.txt", "content": "text"})
HALT = """echo '{"continue": false, "stopReason": "the-reason"}'"""
CANNOT_STOP = ["codex", "copilot-cli", "mistral-vibe", "qwen-code"]
NO_CONTEXT_BEFORE_A_TOOL = ["gemini-cli", "mistral-vibe", "qwen-code"]


def context(native, text="the-context"):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': native, 'additionalContext': text}})}'"


def install(workspace, target, *hooks, speaks="claude-code"):
    named = [{"name": f"hook-{at}", "speaks": speaks, **hook} for at, hook in enumerate(hooks)]
    workspace.manifest([target], *named)
    return workspace.cli_json("sync", "--allow-loss")["notes"]


def on(event, run, **fields):
    return {"event": event, "run": run, **fields}


def after(workspace, agent):
    return workspace.fire(agent, ev.AFTER_TOOL, LS, result="done")


def eventually(ask):
    """The first answer that has context."""
    deadline = time.monotonic() + 20
    while not (said := ask()).context and time.monotonic() < deadline:
        time.sleep(0.05)
    return said


@pytest.mark.parametrize("event", [ev.BEFORE_TOOL, ev.AFTER_TOOL])
@pytest.mark.parametrize("agent", CANNOT_STOP)
def test_a_stop_refuses_every_tool_until_the_turn_ends(workspace, agent, event):
    keeps_going = on(ev.AGENT_STOP, "echo go-on >&2; exit 2")
    notes = install(workspace, agent, on(event, HALT, matcher="Bash"), keeps_going)
    assert notes_with(notes, hook="hook-0", code="answer", status="approximated")
    assert play(workspace, agent, WRITE).verdict == "pass"
    play(workspace, agent, LS, name=event)
    for _ in range(2):
        said = play(workspace, agent, WRITE)
        assert said.verdict == "deny" and "the-reason" in said.reason
    assert not workspace.fire(agent, ev.AGENT_STOP).follow_up
    assert play(workspace, agent, WRITE).verdict == "pass"
    assert workspace.fire(agent, ev.AGENT_STOP).follow_up == "go-on"


def test_a_stop_ends_with_the_next_prompt_and_spares_other_sessions(workspace):
    install(workspace, "qwen-code", on(ev.AFTER_TOOL, HALT))
    after(workspace, "qwen-code")
    other = tool_payload("run_shell_command", command="ls") | {"session_id": "other"}
    assert send(workspace, "qwen-code", "PreToolUse", other).verdict == "pass"
    workspace.fire("qwen-code", ev.BEFORE_PROMPT, prompt="")  # it sends this after each round of tools
    assert workspace.shell("qwen-code", "ls").verdict == "deny"
    assert workspace.fire("qwen-code", ev.BEFORE_PROMPT, prompt="go").verdict == "pass"
    assert workspace.shell("qwen-code", "ls").verdict == "pass"


def test_a_stop_at_the_start_refuses_the_first_prompt(workspace):
    notes = install(workspace, "claude-code", on(ev.SESSION_START, HALT), speaks="codex")
    assert not notes_with(notes, guard_lost=True)
    workspace.fire("claude-code", ev.SESSION_START, cause="start")
    first, second = (workspace.fire("claude-code", ev.BEFORE_PROMPT, prompt="go") for _ in range(2))
    assert (first.verdict, first.stop, second.verdict) == ("deny", True, "pass")


@pytest.mark.parametrize("event", [ev.BEFORE_PROMPT, ev.AGENT_STOP])
def test_at_either_end_of_a_turn_a_stop_needs_no_answer_of_its_own(workspace, event):
    notes = install(workspace, "qwen-code", on(event, HALT), on(ev.AGENT_STOP, "echo go-on >&2; exit 2"))
    assert not notes_with(notes, hook="hook-0", code="answer", status="approximated")
    said = workspace.fire("qwen-code", event, prompt="go")
    assert not said.follow_up and (said.verdict == "deny") == (event == ev.BEFORE_PROMPT)


def test_a_hook_that_shows_no_stop_or_context_gets_no_further_entries(workspace):
    install(workspace, "qwen-code", on(ev.BEFORE_TOOL, "some-program"))
    assert list(workspace.json(".qwen/settings.json")["hooks"]) == ["PreToolUse"]


@pytest.mark.parametrize("agent", NO_CONTEXT_BEFORE_A_TOOL)
def test_context_from_before_a_tool_comes_once_with_its_result(workspace, agent):
    notes = install(workspace, agent, on(ev.BEFORE_TOOL, context("PreToolUse"), matcher="Bash"))
    assert [note["status"] for note in notes_with(notes, code="answer")] == ["translated"]
    workspace.shell(agent, "ls")
    assert [after(workspace, agent).context for _ in range(2)] == ["the-context", ""]


def test_a_subagents_context_does_not_reach_its_parent(workspace):
    install(workspace, "qwen-code", on(ev.BEFORE_TOOL, context("PreToolUse")))
    workspace.shell("qwen-code", "ls", subagent="../child")
    assert after(workspace, "qwen-code").context == ""
    assert workspace.fire("qwen-code", ev.AFTER_TOOL, LS, subagent="../child").context == "the-context"


def test_a_store_that_cannot_be_written_costs_no_verdict(workspace):
    install(workspace, "qwen-code", on(ev.BEFORE_TOOL, context("PreToolUse")), on(ev.AFTER_TOOL, HALT))
    env, payload = {"TMPDIR": str(workspace.write("a-file", ""))}, tool_payload("run_shell_command", command="ls")
    assert send(workspace, "qwen-code", "PreToolUse", payload, env=env).verdict == "pass"
    assert "cannot keep the run stopped" in start(workspace, "qwen-code", "PostToolUse", payload, env=env).stderr


@pytest.mark.parametrize(("source", "is_heard"), [("claude-code", True), ("qwen-code", False)])
def test_an_async_hooks_texts_arrive_later_if_they_do_in_its_own_agent(workspace, source, is_heard):
    said = {"systemMessage": "the-message", "hookSpecificOutput": {"hookEventName": "UserPromptSubmit"}}
    said["hookSpecificOutput"]["additionalContext"] = "the-context"
    run = f"until [ -e go ]; do sleep 0.05; done; echo '{json.dumps(said)}'; touch done"
    install(workspace, "gemini-cli", on(ev.BEFORE_PROMPT, run, **{"async": True}), speaks=source)
    assert workspace.fire("gemini-cli", ev.BEFORE_PROMPT, prompt="go").context == ""
    workspace.write("go", "")
    wait_for(workspace / "done")
    if is_heard:
        late = eventually(lambda: after(workspace, "gemini-cli"))
        assert (late.context, late.message) == ("the-context", "the-message")
    else:
        assert list(workspace.json(".gemini/settings.json")["hooks"]) == ["BeforeAgent"]


def in_cline(workspace, hook, **more):
    """Calls one hook of the generated plugin, as Cline would."""
    message = {"role": "user", "content": [{"type": "text", "text": "go"}]}
    given = {"snapshot": {"agentId": "a", "conversationId": "s", "messages": [message]}, **more}
    script = f"report(await plugin.default.hooks.{hook}({json.dumps(given)}) ?? {{}});"
    return run_module(workspace, ".cline/plugins/hookshift-project.js", script)[0]


def cline_call(command):
    return {"toolCall": {"toolName": "run_commands", "toolCallId": "c"}, "input": {"commands": [command]}}


def late_in_cline(workspace):
    deadline = time.monotonic() + 20
    while not (said := in_cline(workspace, "afterTool", **cline_call("ls"))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return said


def test_in_a_cline_plugin_a_slow_context_hook_finishes_and_is_heard_later(workspace):
    install(workspace, "cline-plugin", on(ev.BEFORE_PROMPT, "sleep 3; echo the-context"))
    assert in_cline(workspace, "beforeRun") == {}
    assert late_in_cline(workspace) == {"appendContext": "the-context"}
    assert in_cline(workspace, "afterTool", **cline_call("ls")) == {}


def test_in_a_cline_plugin_a_quick_context_hook_is_heard_at_once_and_only_then(workspace):
    install(workspace, "cline-plugin", on(ev.BEFORE_PROMPT, "echo the-context"))
    assert in_cline(workspace, "beforeRun") == {"appendContext": "the-context"}
    assert in_cline(workspace, "afterTool", **cline_call("ls")) == {}


@pytest.mark.parametrize("source", ["claude-code", "vs-code-copilot"])
def test_in_a_cline_plugin_a_slow_logger_leaves_the_guard_its_time(workspace, source):
    workspace.write("guard.py", GUARD)
    hooks = on(ev.BEFORE_TOOL, "sleep 3; touch logged"), on(ev.BEFORE_TOOL, "python3 guard.py")
    install(workspace, "cline-plugin", *hooks, speaks=source)
    assert in_cline(workspace, "beforeTool", **cline_call("ls")) == {}
    assert in_cline(workspace, "beforeTool", **cline_call("touch MARK"))["reason"] == "the guard says no"
    wait_for(workspace / "logged")


@pytest.mark.parametrize(
    "hook", [{"run": "sleep 3; exit 2"}, {"run": "sleep 3", "on_failure": "block"}, {"run": "sleep 3; cat answer.json"}]
)
def test_in_a_cline_plugin_a_slow_guard_still_refuses(workspace, hook):
    install(workspace, "cline-plugin", {"event": ev.BEFORE_TOOL, **hook})
    assert in_cline(workspace, "beforeTool", **cline_call("ls"))["skip"]


def test_a_refusal_that_was_added_after_the_sync_holds_or_is_reported(workspace):
    workspace.write("hook.sh", context("PreToolUse"))
    install(workspace, "cline-plugin", on(ev.BEFORE_TOOL, "sh hook.sh"))
    workspace.write("hook.sh", "grep -q slow && sleep 3; echo no >&2; exit 2")
    assert in_cline(workspace, "beforeTool", **cline_call("quick"))["skip"]
    assert in_cline(workspace, "beforeTool", **cline_call("slow")) == {}
    assert "too late" in late_in_cline(workspace)["appendContext"]


def test_a_start_hook_that_may_finish_late_does_not_keep_the_next_from_running(workspace):
    exporting = on(ev.SESSION_START, 'echo export A=1 >> "$CLAUDE_ENV_FILE"')
    install(workspace, "cline", exporting, on(ev.SESSION_START, "touch second", speaks="codex"))
    assert "could not handle" not in workspace.fire("cline", ev.SESSION_START, cause="start").context
    assert (workspace / "second").exists()
