"""To-do lists, skills and questions reach a hook under the name and in the shape of its own agent."""

import json

import pytest

from hookshift.canonical.tool import OTHER, ToolCall
from tests.providers.simulated_agent import play
from tests.workspace import notes_with

RECORD = "cat > seen.json; echo no >&2; exit 2"
EVENTS = {"claude-code": "PreToolUse", "gemini-cli": "BeforeTool"}
TODOS = {"todos": [{"content": "one", "status": "pending"}, {"content": "two", "status": "completed"}]}
GEMINI_TODOS = {"todos": [{"description": "one", "status": "pending"}, {"description": "two", "status": "completed"}]}
QUESTIONS = {"questions": [{"question": "Which?", "options": [{"label": "a"}, {"label": "b"}]}]}


def converted(workspace, source, matcher, target, command=RECORD):
    file = f".{source.partition('-')[0]}/settings.json"
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    workspace.write(file, {"hooks": {EVENTS[source]: [group]}})
    notes = workspace.convert(source, target, "--allow-loss")
    (workspace / file).unlink()
    return notes


def call(name, given):
    return ToolCall(OTHER, given, name=name)


@pytest.mark.parametrize(
    ("source", "own", "expected", "target", "name", "given"),
    [
        ("claude-code", "TodoWrite", TODOS, "gemini-cli", "write_todos", GEMINI_TODOS),
        ("claude-code", "TodoWrite", TODOS, "qwen-code", "todo_write", TODOS),
        ("gemini-cli", "write_todos", GEMINI_TODOS, "claude-code", "TodoWrite", TODOS),
        ("gemini-cli", "write_todos", GEMINI_TODOS, "mistral-vibe", "vibe.todo", {"action": "write", **TODOS}),
        ("claude-code", "Skill", {"skill": "x"}, "gemini-cli", "activate_skill", {"name": "x"}),
        ("claude-code", "Skill", {"skill": "x"}, "copilot-cli", "skill", {"skill": "x"}),
        ("gemini-cli", "activate_skill", {"name": "x"}, "factory-droid", "Skill", {"skill": "x"}),
        ("claude-code", "AskUserQuestion", QUESTIONS, "gemini-cli", "ask_user", QUESTIONS),
        ("claude-code", "AskUserQuestion", QUESTIONS, "qwen-code", "ask_user_question", QUESTIONS),
    ],
)
def test_a_guard_is_shown_the_call_in_its_own_words(workspace, source, own, expected, target, name, given):
    notes = converted(workspace, source, own, target)
    assert not notes_with(notes, guard_lost=True)
    assert notes_with(notes, field="tool_input", status="approximated")
    assert play(workspace, target, call("something_else", given)).verdict == "pass"
    assert play(workspace, target, call(name, given)).verdict == "deny"
    seen = workspace.json("seen.json")
    assert (seen["tool_name"], seen["tool_input"]) == (own, expected)


def test_a_hook_with_room_for_one_question_is_shown_them_all(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\ncat > seen.json # tool_call\n", executable=True)
    workspace.convert("cline", "claude-code")
    two = {"questions": [*QUESTIONS["questions"], {"question": "Why?", "options": [{"label": "c"}]}, {}]}
    play(workspace, "claude-code", call("AskUserQuestion", two))
    seen = workspace.json("seen.json")["tool_call"]
    assert (seen["name"], seen["input"]) == ("ask_question", {"question": "Which?\nWhy?", "options": ["a", "b", "c"]})


def test_a_matcher_that_names_the_targets_tool_still_gets_the_call_as_it_is(workspace):
    converted(workspace, "claude-code", "write_todos", "gemini-cli")
    assert play(workspace, "gemini-cli", call("write_todos", GEMINI_TODOS)).verdict == "deny"
    assert workspace.json("seen.json")["tool_input"] == GEMINI_TODOS


def test_a_guard_is_lost_where_the_target_has_no_such_tool(workspace):
    assert notes_with(converted(workspace, "claude-code", "Skill", "codex"), code="matcher", guard_lost=True)


@pytest.mark.parametrize(
    ("target", "name", "given", "outcome"),
    [
        ("factory-droid", "Skill", {"skill": "x"}, ("pass", {"skill": "y"})),
        ("gemini-cli", "activate_skill", {"name": "x"}, ("deny", None)),
    ],
)
def test_a_rewrite_is_refused_where_the_input_was_reshaped(workspace, target, name, given, outcome):
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"skill": "y"}}}
    converted(workspace, "claude-code", "Skill", target, f"echo '{json.dumps(answer)}'")
    decision = play(workspace, target, call(name, given))
    assert (decision.verdict, decision.rewrite) == outcome
