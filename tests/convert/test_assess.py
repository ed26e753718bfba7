"""What the notes say, and above all when they say that a guard is lost."""

import json

import pytest

from hookshift.canonical.tool import ToolCall
from tests.names import AGENTS
from tests.scopes import in_projects
from tests.workspace import GUARD, notes_with

CLINE_GUARD = """#!/usr/bin/env python3
import json, sys
given = json.load(sys.stdin)
call = given["preToolUse"]
cancel = call["toolName"] == "TOOL" and "MARK" in json.dumps(call["parameters"])
print(json.dumps({"cancel": cancel, "errorMessage": "no", "contextModification": given["model"]["slug"]}))
"""
ASKS = """echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask"}}'"""
READS_RESULT = "jq -r .tool_response | grep -q KEY && exit 2"


def convert(workspace, source, to, *flags):
    """The notes; the exit code has to agree with them."""
    result = workspace.cli("convert", "--json", "--from", source, "--to", to, *flags, expect=None)
    notes = json.loads(result.stdout)["notes"]
    assert result.exit_code == bool(notes_with(notes, guard_lost=True))
    return notes


def lost(notes):
    return [note["field"] for note in notes_with(notes, guard_lost=True)]


def only(notes, **wanted):
    (note,) = notes_with(notes, **wanted)
    return note


def cline_hook(workspace, text, event="PreToolUse"):
    workspace.write(f".clinerules/hooks/{event}", text, executable=True)


def gemini_hook(workspace, event, matcher, command):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    workspace.write(".gemini/settings.json", {"hooks": {event: [group]}})


@pytest.mark.parametrize("target", [name for name in in_projects(AGENTS) if name != "cline"])
def test_cancel_context_and_model_each_get_a_note(workspace, target):
    cline_hook(workspace, CLINE_GUARD.replace("TOOL", "execute_command"))
    notes = convert(workspace, "cline", target)
    for field in ("cancel", "contextModification", "model"):
        assert only(notes, field=field, target=target)["hook"] == "PreToolUse"
        assert f"PreToolUse, {field}:" in workspace.read(".hookshift/NOTES.md")
    assert not lost(notes)


@pytest.mark.parametrize("target", ["claude-code", "codex", "gemini-cli"])
def test_the_notes_on_a_cline_hook_say_what_the_bridge_then_does(workspace, target):
    cline_hook(workspace, CLINE_GUARD.replace("TOOL", "execute_command"))
    notes = convert(workspace, "cline", target)
    record = workspace.write("record.jsonl", '{"id": "1", "type": "gemini", "content": "Hi.", "model": "a-model"}\n')
    passed = workspace.shell(target, "ls", model="a-model", transcript=str(record))  # Gemini CLI names it only there
    result = workspace.fire(target, "after_tool_execute", ToolCall("shell", {"command": "ls"}))
    passed.context += result.context
    assert only(notes, field="cancel")["status"] == "approximated"  # in Cline it also ended the run
    refused = workspace.shell(target, "touch MARK")
    assert refused.verdict == "deny" and not refused.stop
    assert (only(notes, field="contextModification")["status"] == "translated") == bool(passed.context)
    assert (only(notes, field="model")["status"] == "translated") == ("a-model" in passed.context)


def test_a_hook_that_is_not_installed_still_names_what_it_used(workspace):
    cline_hook(workspace, CLINE_GUARD, "UserPromptSubmit")
    notes = convert(workspace, "cline", "mistral-vibe")
    unused = {note["field"] for note in notes_with(notes, status="not-portable")}
    assert unused == {"before_prompt", "cancel", "contextModification", "model"} and lost(notes) == ["before_prompt"]


def test_features_that_a_hook_does_not_use_get_no_note(workspace):
    cline_hook(
        workspace,
        "#!/bin/sh\n# May set contextModification from .model\necho '{\"cancel\": false}'\n",
        "UserPromptSubmit",
    )
    notes = convert(workspace, "cline", "claude-code,mistral-vibe")
    assert not notes_with(notes, field="model") and not notes_with(notes, field="contextModification")
    assert "only ever false" in only(notes, field="cancel", target="claude-code")["message"]
    assert not lost(notes)


@pytest.mark.parametrize(("tool", "is_lost"), [("read_file", True), ("execute_command", False)])
def test_a_script_that_picks_its_own_tool_is_lost_where_that_tool_is_absent(workspace, tool, is_lost):
    cline_hook(workspace, CLINE_GUARD.replace("TOOL", tool))
    assert lost(convert(workspace, "cline", "codex")) == ["matcher"] * is_lost


def test_a_script_that_only_exempts_reads_is_not_lost(workspace):
    workspace.write("g.py", GUARD.replace("given =", 'if "Read" in sys.argv: sys.exit()\ngiven ='))
    workspace.claude_hooks("python3 g.py")
    assert not lost(convert(workspace, "claude-code", "codex"))
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def test_a_cancel_at_the_start_of_a_task_is_a_guard(workspace):
    cline_hook(workspace, """#!/bin/sh\necho '{"cancel":true,"errorMessage":"closed"}'\n""", "TaskStart")
    notes = convert(workspace, "cline", "claude-code,codex")
    assert not notes_with(notes, guard_lost=True)
    assert workspace.fire("codex", "session_start", cause="start").stop
    workspace.fire("claude-code", "session_start", cause="start")
    assert workspace.fire("claude-code", "before_prompt", prompt="go").verdict == "deny"


@pytest.mark.parametrize(
    ("event", "matcher", "command", "fields", "target", "expected"),
    [
        ("PreToolUse", "Read", "exit 2", {}, "codex", ["matcher"]),
        ("PreToolUse", None, "exit 2", {"if": "Read(.env)"}, "codex", ["matcher"]),
        ("PreToolUse", "Read", "npx some-guard", {}, "codex", ["matcher"]),
        ("PreToolUse", "TodoWrite", "exit 2", {}, "codex", ["matcher"]),
        ("PermissionRequest", "Bash", "npx some-guard", {}, "gemini-cli", ["permission_request"]),
        ("UserPromptSubmit", None, "exit 2", {}, "kiro", ["exit 2"]),
        ("PostToolUse", "Bash", "echo updatedToolOutput", {}, "cline", ["updatedToolOutput"]),
        ("PreToolUse", "Read|Bash", "exit 2", {}, "codex", []),
        ("PreToolUse", "Read", "cat >> log", {}, "codex", []),
        ("PreToolUse", "Read", "exit 2", {"async": True}, "codex", []),
        ("PreToolUse", "Read", "./missing.sh", {"async": True}, "codex", []),
        ("PreToolUse", "read_file", "exit 2", {}, "codex", []),
        ("PreToolUse", "Bash", ASKS, {}, "codex", []),
        ("UserPromptSubmit", None, "exit 2", {}, "cline", []),
        ("PostToolUse", "Bash", "npx some-linter", {}, "cline", []),
        ("Stop", None, "exit 2", {}, "cline", []),
    ],
)
def test_which_guards_are_lost(workspace, event, matcher, command, fields, target, expected):
    workspace.claude_hooks(command, event=event, matcher=matcher, **fields)
    assert lost(convert(workspace, "claude-code", target)) == expected


def test_a_guard_that_is_only_presumed_says_so(workspace):
    workspace.claude_hooks("npx some-guard", "exit 2", matcher="Read")
    presumed, known = notes_with(convert(workspace, "claude-code", "codex"), guard_lost=True)
    assert "cannot rule that out" in presumed["message"] and "cannot rule" not in known["message"]


def test_a_guard_that_loses_one_of_its_tools_names_it(workspace):
    workspace.claude_hooks("exit 2", matcher="Read|Bash")
    note = only(convert(workspace, "claude-code", "codex"), code="matcher")
    assert note["status"] == "not-portable" and "no longer guards reads" in note["message"]


@pytest.mark.parametrize(("matcher", "expected"), [("read_file", ["exit 2"]), ("write_file|replace", [])])
def test_hiding_a_result_is_a_guard_unless_the_model_wrote_it(workspace, matcher, expected):
    gemini_hook(workspace, "AfterTool", matcher, READS_RESULT)
    assert lost(convert(workspace, "gemini-cli", "cline")) == expected


def test_a_matcher_that_never_fitted_is_a_fault_and_no_loss(workspace):
    gemini_hook(workspace, "BeforeTool", "Bash", "echo no >&2; exit 2")
    notes = convert(workspace, "gemini-cli", "codex")
    assert "run_shell_command" in only(notes, code="dead-matcher")["remedy"] and not lost(notes)
    assert workspace.shell("gemini-cli", "ls").verdict == "pass"


@pytest.mark.parametrize("target", ["codex", "gemini-cli"])
def test_everyday_hooks_pass_strict(workspace, target):
    workspace.claude_guard("Bash|Edit|MultiEdit|Write|write_file", timeout=5)
    settings = workspace.json(".claude/settings.json")
    formats = {"type": "command", "command": "jq -r .tool_input.file_path | xargs npx prettier --write"}
    settings["hooks"]["PostToolUse"] = [{"matcher": "Write|Edit", "hooks": [formats]}]
    workspace.write(".claude/settings.json", settings)
    workspace.convert("claude-code", target, "--strict")


def test_an_ask_that_becomes_a_denial(workspace):
    workspace.claude_hooks(ASKS)
    note = only(convert(workspace, "claude-code", "codex"), field="ask")
    assert note["status"] == "approximated" and "refuses the call instead" in note["message"] and note["remedy"]
    assert workspace.shell("codex", "ls").verdict == "deny"


def test_a_limit_that_the_source_shares_is_no_news(workspace):
    workspace.claude_hooks(ASKS)
    assert only(convert(workspace, "claude-code", "qwen-code"), field="ask")["status"] == "translated"


def test_a_limit_on_one_of_a_hooks_events_names_that_event(workspace):
    workspace.write(".cline/plugins/p.ts", "export default { name: 'p', hooks: { afterRun() {} } };")
    note = only(convert(workspace, "cline-plugin", "claude-code"), code="event")
    assert "for error_occurred it fires only when" in note["message"]


def test_a_timeout_longer_than_the_target_waits(workspace):
    workspace.claude_guard(timeout=120)
    assert "28 s, not 120" in only(convert(workspace, "claude-code", "cline"), field="timeout")["message"]


def test_a_short_wait_is_mentioned_without_a_timeout_too(workspace):
    workspace.claude_guard()
    assert "counts as a denial" in only(convert(workspace, "claude-code", "cline-plugin"), field="timeout")["message"]


def test_a_prompt_hook_to_cline_names_the_host_where_it_cannot_fire(workspace):
    workspace.claude_hooks("cat >> log", event="UserPromptSubmit")
    note = only(convert(workspace, "claude-code", "cline"), code="event")
    assert "not in CLI 3" in note["message"] and "cline-plugin" in note["remedy"]


def test_start_up_context_to_cline_names_the_hosts_that_drop_it(workspace):
    workspace.claude_hooks("git status", event="SessionStart", matcher="startup")
    assert "not in CLI 3 or the Next" in only(convert(workspace, "claude-code", "cline"), code="answer")["message"]


@pytest.mark.parametrize(("target", "says"), [("codex", "in Claude Code's format."), ("cline", "outside the CLI")])
def test_a_stop_hook_that_reads_the_transcript(workspace, target, says):
    workspace.claude_hooks("jq -r .transcript_path", event="Stop")
    assert says in only(convert(workspace, "claude-code", target), field="transcript_path")["message"]


def test_a_tool_hook_to_cline_is_told_what_bypasses_it(workspace):
    workspace.claude_guard()
    gaps = notes_with(convert(workspace, "claude-code", "cline"), code="target-gap")
    assert any("run tools themselves" in note["message"] for note in gaps)


@pytest.mark.parametrize(
    ("command", "matcher", "target", "expected"),
    [
        ("jq -r .tool_input.command | grep -q MARK && echo no >&2 && exit 2", "Bash", "codex", []),
        (
            "jq -r .tool_input.command,.permission_mode | grep -q MARK && echo no >&2 && exit 2",
            "Bash",
            "gemini-cli",
            [],
        ),
        ('sh "${CLAUDE_PROJECT_DIR:-.}/g.sh"', "Bash", "codex", []),
        ('bash "$CLAUDE_PROJECT_DIR/g.sh"', "Bash", "codex", ["CLAUDE_PROJECT_DIR"]),
        ("grep -q '\"Bash\"' && echo no >&2 && exit 2", "Bash", "gemini-cli", ["Bash"]),
        (ASKS.replace("ask", "deny"), "Bash", "gemini-cli", ["deny"]),
        (ASKS, "Bash", "codex", ["ask"]),
    ],
)
def test_without_the_bridge_a_guard_is_lost_just_when_it_stops_refusing(workspace, command, matcher, target, expected):
    workspace.write("g.sh", "grep -q MARK && echo no >&2 && exit 2\n")
    workspace.write("bin/jq", "#!/bin/sh\ncat\n", executable=True)
    workspace.claude_hooks(f"PATH=bin:$PATH; {command}", matcher=matcher)
    assert workspace.shell("claude-code", "touch MARK").verdict != "pass"
    assert lost(convert(workspace, "claude-code", target, "--no-bridge")) == expected
    assert (workspace.shell(target, "touch MARK").verdict == "deny") == (not expected)


def test_without_the_bridge_a_file_guard_misses_a_patch(workspace):
    workspace.write("g.py", GUARD)
    workspace.claude_hooks("python3 g.py", matcher="Write|Edit")
    assert lost(convert(workspace, "claude-code", "codex", "--no-bridge")) == ["file_path"]
    assert workspace.file("codex", "file_write", "a.lock").verdict == "pass"


def test_without_the_bridge_each_difference_of_a_cline_hook_is_a_note(workspace):
    cline_hook(workspace, CLINE_GUARD.replace("TOOL", "execute_command"))
    notes = convert(workspace, "cline", "gemini-cli", "--no-bridge")
    named = {note["field"] for note in notes_with(notes, status="not-portable")}
    assert {"cancel", "contextModification", "model", "preToolUse", "execute_command"} <= named
    assert "cancel" in lost(notes) and "model" not in lost(notes)


def test_without_the_bridge_the_transcript_still_has_another_format(workspace):
    workspace.claude_hooks("jq -r .transcript_path", event="Stop")
    note = only(convert(workspace, "claude-code", "codex", "--no-bridge"), field="transcript_path")
    assert note["status"] == "approximated"


@pytest.mark.parametrize(
    ("event", "field", "members"),
    [
        ("AfterTool", "tailToolCallRequest", '"tailToolCallRequest":{"name":"read_file","args":{}}'),
        ("BeforeModel", "llm_request.config", '"llm_request":{"config":{"temperature":0}}'),
        ("BeforeModel", "llm_response", '"llm_response":{"candidates":[]}},"decision":"deny","x":{'),
    ],
)
def test_an_answer_that_only_its_own_agent_has_is_not_portable(workspace, event, field, members):
    gemini_hook(workspace, event, "", f"""echo '{{"hookSpecificOutput":{{{members}}}}}'""")
    note = only(workspace.convert("gemini-cli", "cline-plugin", expect=None), field=field)
    assert note["status"] == "not-portable"
    assert "only Gemini CLI has that answer" in note["message"]


@pytest.mark.parametrize("target", ["claude-code", "codex", "gemini-cli"])
def test_a_cline_guard_that_empties_the_input_still_keeps_the_call_from_running(workspace, target):
    answer = """grep -q 'run_commands.*MARK' && echo '{"overrideInput": null}'"""
    cline_hook(workspace, f"#!/bin/sh\n# reads tool_call\n{answer}\nexit 0\n")
    assert not lost(convert(workspace, "cline", target))
    assert [workspace.shell(target, command).verdict for command in ("ls", "echo MARK")] == ["pass", "deny"]
