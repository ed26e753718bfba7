"""The notes on payload keys and variables that a hook reads, and that a target cannot supply."""

import pytest

from tests.workspace import notes_with

SANDBOX = "tool_input.dangerouslyDisableSandbox"


def notes_on(workspace, script, target="codex", event="PreToolUse", matcher="Bash"):
    """By field: its status, and whether a guard is lost."""
    workspace.write("hook", script, executable=True)
    workspace.claude_hooks('"$CLAUDE_PROJECT_DIR"/hook', event=event, matcher=matcher)
    notes = workspace.convert("claude-code", target, "--allow-loss")
    found = [*notes_with(notes, code="payload-field"), *notes_with(notes, code="variable")]
    return {note["field"]: (note["status"], note["guard_lost"]) for note in found}


@pytest.mark.parametrize(
    "script",
    [
        f'#!/bin/sh\n[ "$(jq .{SANDBOX})" = true ] && exit 2',
        f'#!/bin/sh\nloose=$(jq .{SANDBOX})\nif [ "$loose" = true ]; then\n  echo no >&2\n  exit 2\nfi',
        """#!/bin/sh\ngrep -q '"dangerouslyDisableSandbox": *true' && exit 2""",
        "#!/usr/bin/env python3\nimport json, sys\ngiven = json.load(sys.stdin)['tool_input']\n"
        "if given.get('dangerouslyDisableSandbox'):\n    sys.exit(2)",
        "#!/usr/bin/env node\nconst { tool_input } = JSON.parse(text)\n"
        "if (tool_input.dangerouslyDisableSandbox) process.exit(2)",
    ],
)
def test_a_refusal_that_hangs_on_a_missing_key_is_a_lost_guard(workspace, script):
    assert notes_on(workspace, script) == {SANDBOX: ("not-portable", True)}


def test_a_guard_that_only_logs_a_missing_key_is_not_lost(workspace):
    script = f'#!/bin/sh\ngiven=$(cat)\necho "$given" | jq .{SANDBOX} >> log\necho "$given" | grep -q MARK && exit 2'
    assert notes_on(workspace, script) == {SANDBOX: ("not-portable", False)}


@pytest.mark.parametrize(("target", "noted"), [("gemini-cli", False), ("copilot-cli", False), ("codex", True)])
def test_an_option_is_noted_only_where_the_target_lacks_it(workspace, target, noted):
    script = '#!/bin/sh\n[ "$(jq .tool_input.run_in_background)" = true ] && exit 2'
    assert bool(notes_on(workspace, script, target)) == noted


@pytest.mark.parametrize(
    ("key", "matcher", "status"),
    [
        ("tool_response.structuredPatch", "Edit", "approximated"),
        ("tool_response.structuredPatch", "Write", "approximated"),
        ("tool_response.backgroundTaskId", "Bash", "not-portable"),
        ("effort.level", "Bash", "not-portable"),
    ],
)
def test_a_note_names_a_nested_key(workspace, key, matcher, status):
    assert notes_on(workspace, f"#!/bin/sh\njq .{key} >> log", event="PostToolUse", matcher=matcher) == {
        key: (status, False)
    }


@pytest.mark.parametrize("keys", [".tool_input.command, .cwd, .session_id", ".tool_input", ".tool_response.stdout"])
def test_keys_that_the_target_supplies_get_no_warning(workspace, keys):
    found = notes_on(workspace, f"#!/bin/sh\njq '{keys}' >> log", event="PostToolUse")
    assert {status for status, _ in found.values()} <= {"translated"}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('[ "$CLAUDE_EFFORT" = low ] && exit 2', {"CLAUDE_EFFORT": ("not-portable", True)}),
        ('echo "$CLAUDE_PID" >> log', {"CLAUDE_PID": ("not-portable", False)}),
        ('echo "$FORCE_COLOR" >> log', {"FORCE_COLOR": ("approximated", False)}),
        ('echo "$CLAUDECODE $CLAUDE_CODE_SESSION_ID $HOME" >> log', {}),
    ],
)
def test_a_variable_is_noted_where_it_is_not_as_before(workspace, script, expected):
    assert notes_on(workspace, f"#!/bin/sh\n{script}", "factory-droid") == expected
