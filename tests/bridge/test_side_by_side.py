"""Several hooks on one event: at once where their own agent runs them so, each once, and still judging what runs."""

import json

import pytest

from hookshift.canonical import event as ev
from tests.bridge.calls import call, send, tool_payload
from tests.workspace import GUARD

AT_ONCE = ["claude-code", "codex", "cursor", "factory-droid", "gemini-cli", "qwen-code"]
IN_TURN = ["canonical", "copilot-cli", "vs-code-copilot"]
REWRITER = """import json, sys
command = json.load(sys.stdin)["tool_input"]["command"] + " " + sys.argv[1]
print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": command}}}))
"""


def meeting(own, other):
    """Notes whether the other hook starts while this one runs."""
    return f"touch {own}; for i in 1 2 3 4 5 6 7 8 9 10; do [ -e {other} ] && touch met-{own} && break; sleep 0.1; done"


def install(workspace, *hooks, speaks="claude-code", event=ev.BEFORE_TOOL):
    workspace.write("guard.py", GUARD)
    workspace.write("append.py", REWRITER)
    fields = [hook if isinstance(hook, dict) else {"run": hook} for hook in hooks]
    named = [{"name": f"hook-{at}", "event": event, "speaks": speaks, **each} for at, each in enumerate(fields, 1)]
    workspace.manifest(["claude-code"], *named)
    workspace.cli("sync")


def ls(workspace):
    return call(workspace, "claude-code", "shell", command="ls")


@pytest.mark.parametrize("source", AT_ONCE + IN_TURN)
def test_hooks_run_at_once_where_their_own_agent_runs_them_so(workspace, source):
    install(workspace, meeting("a", "b"), meeting("b", "a"), speaks=source)
    ls(workspace)
    assert (workspace / "met-a").exists() == (source in AT_ONCE)


def test_one_sequential_group_puts_all_hooks_in_order(workspace):
    first, second = ({"hooks": [{"type": "command", "command": meeting(*pair)}]} for pair in ("ab", "ba"))
    workspace.write(".gemini/settings.json", {"hooks": {"BeforeTool": [first, second | {"sequential": True}]}})
    notes = workspace.convert("gemini-cli", "claude-code")
    assert not [note for note in notes if note["field"] == "sequential"]
    ls(workspace)
    assert (workspace / "met-b").exists() and not (workspace / "met-a").exists()


def test_answers_combine_in_manifest_order_whichever_comes_first(workspace):
    install(workspace, "sleep 0.3; echo first >&2; exit 2", "echo second >&2; exit 2")
    assert ls(workspace).reason == "first\nsecond"


def test_each_hook_starts_in_its_own_folder(workspace):
    for name in "abcdef":
        (workspace / name).mkdir()
    install(workspace, *({"run": f"touch {name}", "cwd": name} for name in "abcdef"))
    ls(workspace)
    assert all((workspace / name / name).exists() for name in "abcdef")


@pytest.mark.parametrize("order", [1, -1])
def test_a_guard_judges_the_final_input_on_either_side_of_a_rewrite(workspace, order):
    install(workspace, *["python3 guard.py", "python3 append.py MARK"][::order])
    assert ls(workspace).reason == "the guard says no"


@pytest.mark.parametrize("order", [1, -1])
def test_a_guard_that_only_the_rewritten_call_concerns_judges_it(workspace, order):
    guard = {"run": "echo no >&2; exit 2", "if": "Bash(* MARK)"}
    install(workspace, *[guard, "python3 append.py MARK"][::order])
    assert ls(workspace).reason == "no"


def test_rewrites_build_on_each_other(workspace):
    install(workspace, "python3 append.py one", "python3 append.py two")
    assert ls(workspace).rewrite == {"command": "ls one two"}


def test_no_redaction_undoes_another(workspace):
    script = "import json, sys\nprint(json.dumps({'decision': 'block', 'reason': "
    workspace.write("redact.py", script + "json.load(sys.stdin)['tool_response'].replace(sys.argv[1], 'x')}))")
    install(workspace, "python3 redact.py one", "python3 redact.py two", speaks="codex", event=ev.AFTER_TOOL)
    payload = tool_payload("Bash", command="ls") | {"tool_response": {"stdout": "one two", "stderr": ""}}
    assert send(workspace, "claude-code", "PostToolUse", payload).result == "x x"


def test_a_question_about_the_original_outlives_the_rewrite(workspace):
    ask = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}})
    install(workspace, f"grep -q safe || echo '{ask}'", "python3 append.py safe")
    assert ls(workspace).verdict == "ask"


@pytest.mark.parametrize("source", ["claude-code", "vs-code-copilot"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "hook",
    [
        {"run": "echo run >> log"},
        {"run": "echo run >> log; python3 guard.py", "once": True},
        {"run": "echo run >> log; python3 guard.py", "blocking": False},
    ],
)
def test_a_logger_or_a_once_hook_runs_once_beside_a_rewrite(workspace, source, order, hook):
    install(workspace, *[hook, "python3 append.py more"][::order], speaks=source)
    assert ls(workspace).rewrite["command"] == "ls more"
    assert workspace.read("log") == "run\n"


@pytest.mark.parametrize(("source", "runs"), [("claude-code", 1), ("gemini-cli", 1), ("qwen-code", 1), ("codex", 2)])
def test_a_command_that_is_registered_twice_runs_as_often_as_in_its_own_agent(workspace, source, runs):
    install(workspace, "echo run >> log", {"run": "echo run >> log", "matcher": ".*", "timeout": 9}, speaks=source)
    ls(workspace)
    assert workspace.read("log") == "run\n" * runs


def test_a_twin_that_does_not_match_takes_nothing_away(workspace):
    install(workspace, {"run": "echo no >&2; exit 2", "if": "Bash(git *)"}, "echo no >&2; exit 2")
    assert ls(workspace).reason == "no"


def test_twins_get_the_longer_timeout(workspace):
    install(workspace, *({"run": "sleep 0.4; echo no >&2; exit 2", "timeout": seconds} for seconds in (0.2, 9)))
    assert ls(workspace).reason == "no"


@pytest.mark.parametrize(
    ("source", "other"), [("claude-code", {"plugin_root": "."}), ("gemini-cli", {"name": "another"})]
)
def test_a_plugins_copy_and_a_hook_of_another_name_run_as_well(workspace, source, other):
    install(workspace, "echo run >> log", {"run": "echo run >> log", **other}, speaks=source)
    ls(workspace)
    assert workspace.read("log") == "run\n" * 2
