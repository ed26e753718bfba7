"""A guard that cannot refuse in its own agent is said to be dead, and a working twin of it is not."""

import json

import pytest

from hookshift import api
from hookshift.canonical.hook import Hook
from hookshift.convert.assess.dead_guards import why_dead
from hookshift.convert.scripts.hook_code import code_of
from hookshift.providers.registry import open_project
from tests.plugins import cline_plugin
from tests.workspace import notes_with

FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
    "qwen-code": ".qwen/settings.json",
}
NESTED_DENY = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}})
SHELL, WRITE, PROMPT = ("--shell", "touch MARK"), ("--write", "MARK"), ("--prompt", "MARK")


def refusing_if(test):
    head = "#!/usr/bin/env python3\nimport json, sys\ngiven = json.load(sys.stdin)\n"
    return f"{head}if {test}:\n    sys.stderr.write('no')\n    sys.exit(2)\n"


def reading(key):
    return refusing_if(f"'MARK' in given['tool_input'].get('{key}', '')")


def asking_for(tool):
    return refusing_if(f"given['tool_name'] == '{tool}'")


def answering(text):
    return f"#!/bin/sh\nif grep -q MARK; then\n  {text}\nfi\n"


EXITS = answering("exit 2")
EXPLAINS = answering("echo no >&2; exit 2")
BLOCKS = answering("""echo '{"decision": "block", "reason": "no"}'""")
DENIES = answering(f"echo '{NESTED_DENY}'")
# The agent, event, matcher and case; then a dead hook and a working one, each as its script and its handler's keys.
TWINS = {
    "exit 1": ("claude-code", "PreToolUse", "Bash", SHELL, answering("echo Blocked >&2; exit 1"), EXITS),
    "another event's answer": ("claude-code", "UserPromptSubmit", None, PROMPT, DENIES, BLOCKS),
    "another agent's answer": ("gemini-cli", "BeforeTool", None, SHELL, DENIES, BLOCKS),
    "async": ("claude-code", "PreToolUse", "Bash", SHELL, (EXITS, {"async": True}), EXITS),
    "hidden exit": ("claude-code", "PreToolUse", "Bash", SHELL, (EXITS, {"command": "./g || true"}), EXITS),
    "another agent's tool": (
        "qwen-code",
        "PreToolUse",
        None,
        SHELL,
        *map(asking_for, ("Execute", "run_shell_command")),
    ),
    "another agent's file tool": ("claude-code", "PreToolUse", None, WRITE, *map(asking_for, ("write_file", "Write"))),
    "another agent's key": ("claude-code", "PreToolUse", "Write", WRITE, reading("path"), reading("file_path")),
    "a path for a patch": ("codex", "PreToolUse", "apply_patch", WRITE, reading("file_path"), reading("command")),
    "no reason in Codex": ("codex", "PreToolUse", "Bash", SHELL, EXITS, EXPLAINS),
    "no reason for a prompt": ("codex", "UserPromptSubmit", None, PROMPT, EXITS, EXPLAINS),
    "no reason in Gemini CLI": ("gemini-cli", "BeforeTool", None, SHELL, EXITS, answering("echo no; exit 2")),
    "a reason on stdout": ("qwen-code", "PreToolUse", None, SHELL, answering("echo no; exit 2"), EXPLAINS),
    "a printed reason": (
        *("codex", "PreToolUse", "Bash", SHELL),
        reading("command").replace("sys.stderr.write", "print"),
        reading("command"),
    ),
    "a variable": (
        *("claude-code", "PreToolUse", "Bash", SHELL),
        (EXITS, {"command": 'case "$CLAUDE_TOOL_INPUT" in *MARK*) exit 2;; esac'}),
        EXITS,
    ),
}


def register(workspace, agent, event, matcher, hook):
    script, keys = hook if isinstance(hook, tuple) else (hook, {})
    workspace.write("g", script, executable=True)
    group = {"hooks": [{"type": "command", "command": "./g", **keys}]} | ({"matcher": matcher} if matcher else {})
    workspace.write(FILES[agent], {"hooks": {event: [group]}})


def audited(workspace, target="pi"):
    (hook,) = workspace.cli_json("audit", "--to", target, expect=None)["hooks"]
    return hook["targets"][target]


def assert_said_to_be_dead(workspace, agent):
    outcome = audited(workspace)
    assert outcome["status"] == "not-portable"
    assert "translated" not in [note["status"] for note in outcome["notes"]]
    notes = workspace.convert(agent, "pi", "--allow-loss")
    assert notes_with(notes, code="dead-guard", target="pi", status="not-portable", guard_lost=False)
    return notes


@pytest.mark.parametrize("twins", TWINS.values(), ids=TWINS)
def test_a_guard_is_called_dead_when_it_lets_the_case_through_in_its_own_agent(workspace, twins):
    agent, event, matcher, case, dead, working = twins
    register(workspace, agent, event, matcher, working)
    assert workspace.cli_json("try", "--as", agent, *case)["decision"] == "deny"
    assert not notes_with(audited(workspace)["notes"], code="dead-guard")
    register(workspace, agent, event, matcher, dead)
    assert workspace.cli_json("try", "--as", agent, *case, expect=None)["decision"] == "pass"
    assert_said_to_be_dead(workspace, agent)


@pytest.mark.parametrize(
    ("agent", "event", "matcher", "script"),
    [
        ("gemini-cli", "BeforeTool", "Bash", EXITS),
        ("claude-code", "PreToolUse", "bash", EXITS),
        ("claude-code", "PreToolUse", "Bsah", EXITS),
        ("claude-code", "PreToolUse", "Bash(rm *)", EXITS),
        ("claude-code", "PostToolUse", "Bash", DENIES),
        ("claude-code", "SessionStart", None, BLOCKS),
        ("claude-code", "UserPromptSubmit", None, (EXITS, {"if": "Bash(rm *)"})),
    ],
)
def test_a_guard_that_never_runs_or_comes_too_late_is_dead(workspace, agent, event, matcher, script):
    register(workspace, agent, event, matcher, script)
    assert_said_to_be_dead(workspace, agent)


@pytest.mark.parametrize(
    "hook",
    [
        answering("npm test || exit 2"),
        answering("ls absent || exit 2"),
        answering("echo no > /dev/stderr; exit 2"),
        "#!/usr/bin/env python3\nimport sys, reporter\nreporter.say('no')\nsys.exit(2)\n",
        "#!/usr/bin/env node\nconsole.error('no');\nprocess.exit(2);\n",
        (EXITS, {"onFailure": "block"}),
    ],
)
def test_an_exit_2_that_may_be_heard_is_alive(workspace, hook):
    register(workspace, "codex", "PreToolUse", "Bash", hook)
    assert not notes_with(audited(workspace)["notes"], code="dead-guard")


def test_a_silent_exit_2_beside_another_answer_is_one_dead_check(workspace):
    register(workspace, "qwen-code", "PreToolUse", None, answering(f"echo '{NESTED_DENY}'; exit 2"))
    assert [note["status"] for note in notes_with(audited(workspace)["notes"], code="dead-guard")] == ["approximated"]


def test_a_guard_on_an_event_that_its_agent_lacks_is_not_translated(workspace):
    register(workspace, "gemini-cli", "PreToolUse", None, EXITS)
    assert audited(workspace)["status"] == "not-portable"
    assert notes_with(workspace.convert("gemini-cli", "pi"), code="unknown-event")


@pytest.mark.parametrize(("test", "is_dead"), [("input.command?.includes", True), ("input.commands.includes", False)])
def test_a_cline_plugin_that_reads_a_single_command_is_dead(workspace, test, is_dead):
    guard = f'beforeTool({{ input }}) {{ if ({test}("MARK")) return {{ skip: true, reason: "no" }}; }}'
    workspace.write(".cline/plugins/guard.js", cline_plugin(guard))
    notes = notes_with(workspace.convert("cline-plugin", "claude-code"), code="dead-guard", target=None)
    assert [(note["field"], "commands" in note["remedy"]) for note in notes] == [("command", True)] * is_dead
    assert is_dead == (audited(workspace, "codex")["status"] == "not-portable")


def test_a_guard_with_one_dead_check_is_approximated(workspace):
    script = reading("path") + reading("command")
    register(workspace, "claude-code", "PreToolUse", "Bash|Write", script)
    outcome = audited(workspace)
    assert outcome["status"] == "approximated"
    assert [note["field"] for note in notes_with(outcome["notes"], code="dead-guard")] == ["path"]


def test_status_names_the_cause(workspace):
    register(workspace, "claude-code", "PreToolUse", "Write", reading("path"))
    (row,) = api.status(folder=workspace.root).hooks
    assert [note.code for note in row.problems] == ["dead-guard"]


@pytest.mark.parametrize(
    ("event", "matcher", "script"),
    [
        ("before_tool_execute", "Bash", answering("echo 'jq is missing' >&2; exit 1")),
        ("before_tool_execute", "Bash", answering("echo Blocked; exit 1") + 'exit "$verdict"\n'),
        ("before_tool_execute", "Bash", answering("echo Blocked; exit 1") + "other-guard\n"),
        ("before_tool_execute", "Write", reading("path") + "given['tool_input']['file_path']\n"),
        ("before_tool_execute", "Write", reading("path") + "json.dumps(given).index('x')\n"),
        ("before_tool_execute", "Write|mcp__files__.*", reading("path")),
        ("before_tool_execute", None, reading("path")),
        ("before_tool_execute", None, refusing_if("given['tool_name'] == 'write_file' or 'Write' in str(given)")),
        ("before_tool_execute", None, asking_for("SomePluginsTool")),
        ("after_tool_execute", "Edit", BLOCKS),
        ("session_start", None, EXITS),
        ("session_start", None, DENIES.replace("grep -q MARK", "jq -e '.hook_event_name == \"PreToolUse\"'")),
    ],
)
def test_a_hook_that_may_work_is_not_called_dead(workspace, event, matcher, script):
    workspace.write("g", script, executable=True)
    hook = Hook("h", event, run="./g", speaks="claude-code", matcher=matcher)
    assert why_dead(hook, code_of(open_project(workspace.root), hook)) is None


def test_a_guard_that_refuses_before_it_asks_for_the_tool_is_alive(workspace):
    workspace.write("g.sh", 'grep -q MARK && exit 2\nif [ "$TOOL" = "write_file" ]; then exit 2; fi\n')
    hook = Hook("g", "before_tool_execute", run="sh g.sh", speaks="claude-code")
    assert why_dead(hook, code_of(open_project(workspace.root), hook)).status == "approximated"
