"""A Claude Code hook's stop and late context, in Claude Code itself and then in each real target."""

import json

import pytest

from hookshift.providers.base.driver import Call
from hookshift.providers.catalogue import RUNNABLE
from tests.live.guards import CONTEXT_ONLY_WITH_A_PROMPT, git
from tests.native_hook import register

HALT = """echo '{"continue": false, "stopReason": "the-reason"}'"""
CANNOT_STOP = ("kimi-code", "openhands", "codebuddy", "codex", "copilot-cli", "letta-code", "mistral-vibe", "qwen-code")
WAITS = {"letta-code": Call("CodeMode", {"code": "await sleep(3000)"})}  # its shell tool refuses to sleep
DOES_NOT_AWAIT_A_RESULTS_HOOK = ("kimi-code",)  # so the next call may come first, as a note says


def converted(workspace, agent, native, run, **fields):
    workspace.claude_hooks(run, event=native, matcher="Bash" if "Tool" in native else None, **fields)
    git(workspace.root, "init")
    if agent != "claude-code":
        workspace.convert("claude-code", agent)
        (workspace / ".claude/settings.json").unlink()


def context(native):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': native, 'additionalContext': 'the-context'}})}'"


@pytest.mark.parametrize("agent", RUNNABLE)
def test_nothing_runs_after_a_stop(agent, turn, workspace):
    converted(workspace, agent, "PostToolUse", HALT)
    pause = [("shell", "sleep 2")] if agent in DOES_NOT_AWAIT_A_RESULTS_HOOK else []
    done = turn(
        agent, workspace.root, ("shell", "touch first"), *pause, ("write", "second", "text"), ("shell", "touch third")
    )
    assert [name for name in ("first", "second", "third") if (workspace / name).exists()] == ["first"], done
    assert done.saw("the-reason") if agent in CANNOT_STOP else done.unreached, done


@pytest.mark.parametrize("agent", ["claude-code", "gemini-cli", "mistral-vibe", "qwen-code"])
@pytest.mark.parametrize("command", ["true", "exit 3"])
def test_context_from_before_a_tool_is_in_the_next_request(agent, command, turn, workspace):
    converted(workspace, agent, "PreToolUse", context("PreToolUse"))
    done = turn(agent, workspace.root, ("shell", command))
    assert done.rounds == 2 and done.saw("the-context"), done


@pytest.mark.parametrize("agent", RUNNABLE)
def test_an_async_hooks_context_arrives_later(agent, turn, workspace):
    run = f"[ -e once ] && exit; touch once; sleep 1; {context('PostToolUse')}"
    converted(workspace, agent, "PostToolUse", run, **{"async": True})
    done = turn(agent, workspace.root, ("shell", "true"), WAITS.get(agent, ("shell", "touch waiting; sleep 3")))
    assert done.saw("the-context") == (agent not in CONTEXT_ONLY_WITH_A_PROMPT), done


@pytest.mark.parametrize("agent", ["claude-code", "cline-plugin"])
def test_a_slow_context_hook_costs_neither_the_prompt_nor_its_context(agent, turn, workspace):
    converted(workspace, agent, "UserPromptSubmit", "sleep 3; echo the-context")
    done = turn(agent, workspace.root, ("shell", "sleep 2; touch ran"))
    assert (workspace / "ran").exists() and done.saw("the-context"), done


@pytest.mark.parametrize("agent", ["codex", "claude-code", "qwen-code"])
def test_nothing_runs_after_a_codex_hook_has_stopped_the_start(agent, turn, workspace):
    register(workspace, "codex", "SessionStart", f"touch fired; {HALT}")
    git(workspace.root, "init")
    if agent != "codex":
        workspace.convert("codex", agent)
    done = turn(agent, workspace.root, ("shell", "touch ran"))
    assert (workspace / "fired").exists() and done.rounds == 0, done
