"""One unchanged hook reads its own agent's transcript and keys, natively and in every other real agent."""

import re
import sys
from dataclasses import replace

import pytest

from hookshift.canonical import event as ev
from hookshift.live import sandbox
from hookshift.providers.base.driver import Call, Stage
from hookshift.providers.base.provider import native_event
from hookshift.providers.catalogue import RUNNABLE
from hookshift.providers.registry import provider
from tests.conversations import HOOK, commands, of_kind, seen
from tests.live.guards import git
from tests.live.releases import agent_of, driver_of, search_path_of
from tests.workspace import FIXTURES

PROMPT = "do the task"
REPLIES = ["first try", "second try", "third try", "finished"]
# The pause is for Qwen Code, which can miss the output of a quick command.
PASSING, FAILING = "echo $((6 * 7)); sleep 0.3", "echo $((7 * 8)); sleep 0.3; (exit 3)"
SETTINGS = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
    "qwen-code": ".qwen/settings.json",
    "factory-droid": ".factory/settings.json",
    "copilot-cli": ".github/hooks/hooks.json",
}
# Without a terminal, these end with their first turn.
CONTINUES_ON_A_TERMINAL = ("cline-plugin", "kilo", "letta-code", "opencode")
# Cline's file hooks cannot keep a turn going, and the CodeBuddy Code that is installed has no terminal interface.
NEVER_CONTINUES = ("cline", "codebuddy")
CONTINUES_ONCE = ("kimi-code",)  # test_kimi_code.py shows that
TARGETS = (*RUNNABLE, "opencode/2")
STOP_HEADLESS = [each for each in TARGETS if each != "letta-code"]  # that fires no stop hook in a headless run
PAIRS = [(source, target) for source in ("claude-code", "codex", "gemini-cli") for target in STOP_HEADLESS]
PAIRS += [(source, target) for source in ("qwen-code", "factory-droid", "copilot-cli") for target in (source, "pi")]


def set_up(workspace, source, target, events):
    git(workspace.root, "init")
    workspace.write("hook.py", HOOK.read_text())
    handler = {"type": "command", "bash" if source == "copilot-cli" else "command": f"python3 hook.py {source}"}
    entry = handler if source == "copilot-cli" else {"hooks": [handler]}
    hooks = {native_event(provider(source).wire, event): [entry] for event in events}
    workspace.write(SETTINGS[source], {"hooks": hooks} | ({"version": 1} if source == "copilot-cli" else {}))
    if source != target:
        workspace.convert(source, agent_of(target), "--adopt", "--allow-loss")


def says(text):
    return Call("", {}, says=text)


def run_job(agent, workspace, home, script, more_arguments=(), until=None):
    """With `until` it is an interactive session, which ends when that file appears."""
    own = driver_of(agent)
    launch = own.launch(Stage(home, workspace.root, sandbox.MODEL_URL, PROMPT))
    argv = [own.binary, *launch.arguments, *more_arguments]
    if until:
        arguments = ["--prompt", PROMPT] if agent in ("kilo", "opencode") else ["--tui", *launch.arguments]
        if agent == "letta-code":  # it takes no prompt as an argument
            arguments = [*launch.arguments[: launch.arguments.index("-p")], "--new"]
            launch.env.update(UNTIL_TYPES=PROMPT, UNTIL_READY="GPT-4o")
        argv = [sys.executable, str(FIXTURES / "plugins/until.py"), until, own.binary, *arguments]
    env = {"HOME": str(home), "TMPDIR": str(home), "TERM": "xterm", "SHELL": "/bin/bash"}
    env["PATH"] = search_path_of(agent)
    return sandbox.run(sandbox.Job(argv, str(workspace.root), env | launch.env, script, 90, own.linger))


@pytest.mark.parametrize("target", [each for each in TARGETS if each not in (*NEVER_CONTINUES, *CONTINUES_ONCE)])
def test_a_stop_hook_finds_the_last_reply_and_keeps_the_agent_going(target, turn, workspace, home):
    set_up(workspace, "claude-code", target, [ev.AGENT_STOP])
    script = [says(reply) for reply in REPLIES]
    if target in CONTINUES_ON_A_TERMINAL:
        done = run_job(target, workspace, home, script, until="finished")
    else:
        done = turn(target, workspace.root, *script, prompt=PROMPT)
    assert (workspace / "finished").exists(), done
    assert [done.saw(f"go on after {reply}") for reply in REPLIES] == [True, True, True, False]
    assert [each["reply"] for each in seen(workspace)] == REPLIES
    steps = seen(workspace)[-1]["steps"]
    assert of_kind(steps, "assistant") == REPLIES
    assert [prompt.strip('"') for prompt in of_kind(steps, "user")] == [PROMPT]


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_a_hook_finds_the_conversation_and_its_keys(source, target, turn, workspace):
    has_tool_hooks = source != "copilot-cli"  # there they are given no transcript
    set_up(workspace, source, target, [ev.AGENT_STOP, *((ev.BEFORE_TOOL, ev.AFTER_TOOL) if has_tool_hooks else ())])
    first = replace(driver_of(target).shell(PASSING), says="looking")
    done = turn(target, workspace.root, first, ("shell", FAILING), says("finished"), prompt=PROMPT)
    assert (workspace / "finished").exists(), done
    *around_calls, stop = seen(workspace)
    steps = stop["steps"]
    assert [prompt.strip('"') for prompt in of_kind(steps, "user")] == [PROMPT]
    assert of_kind(steps, "assistant") == ["looking", "finished"]
    results = commands(steps, source)
    assert list(results) == [PASSING, FAILING]
    assert "42" in results[PASSING] and "56" in results[FAILING]
    assert re.search("[Cc]ode:? 3", results[FAILING])
    if target == "openhands":  # it saves the counts when the turn ends, after the tool hooks have read its replies
        assert of_kind(steps, "tokens")[-1] == [10, 0, 5]
    elif "factory-droid" not in (source, target):
        assert of_kind(steps, "tokens") == [[10, 0, 5]] * 3
    if source in ("claude-code", "codex"):
        before, after = around_calls[:2]
        assert before["id"] == after["id"] == of_kind(steps, "call")[0][0] != around_calls[2]["id"]
        assert all(each["model"] and each["mode"] for each in (*around_calls, stop))
        assert stop["reply"] == "finished"
    if source == "gemini-cli":
        assert (stop["prompt"].strip('"'), stop["reply"]) == (PROMPT, "looking\nfinished")


@pytest.mark.parametrize(
    ("target", "arguments", "mode"),
    [
        ("claude-code", ["--permission-mode", "plan"], "plan"),
        ("cline", ["--plan"], "plan"),
        ("cline-plugin", ["--plan"], "plan"),
        ("kilo", ["--agent", "plan"], "plan"),
        ("opencode", ["--agent", "plan"], "plan"),
        ("opencode/2", ["--agent", "plan"], "plan"),
        ("codex", [], "bypassPermissions"),
        ("qwen-code", [], "bypassPermissions"),
        ("factory-droid", [], "bypassPermissions"),
        ("pi", [], "default"),
    ],
)
def test_the_mode_comes_in_the_hooks_own_words(target, arguments, mode, workspace, home):
    set_up(workspace, "claude-code", target, [ev.AGENT_STOP])
    replies = [says("finished")] * 2  # OpenCode 2 asks the model twice when it plans
    done = run_job(target, workspace, home, replies, arguments)
    assert (workspace / "finished").exists(), done
    assert seen(workspace)[0]["mode"] == mode


def test_a_transcript_is_private_and_goes_with_its_session(turn, workspace, home):
    set_up(workspace, "claude-code", "pi", [ev.AGENT_STOP])
    turn("pi", workspace.root, says("finished"), home=home)
    (stop,) = seen(workspace)
    (private,) = (home / "tmp").glob("hookshift-*")
    assert stop["steps"] and stop["path"].startswith(str(private)) and private.stat().st_mode & 0o077 == 0
    assert not list((private / "sessions").iterdir())


@pytest.mark.parametrize("target", ["gemini-cli", "kilo", "mistral-vibe", "opencode", "opencode/2", "pi", "qwen-code"])
def test_a_resumed_session_has_its_earlier_turns_once(target, workspace, home):
    set_up(workspace, "claude-code", target, [ev.AGENT_STOP])
    resume = ["--resume", "latest"] if target == "gemini-cli" else ["--continue"]
    run_job(target, workspace, home, [driver_of(target).shell(PASSING), says("finished")])
    for _ in range(2):
        done = run_job(target, workspace, home, [says("finished")], resume)
    steps = seen(workspace)[-1]["steps"]
    counts = [len(of_kind(steps, kind)) for kind in ("user", "call", "result", "assistant")]
    assert counts == [3, 1, 1, 3], (done, steps)
