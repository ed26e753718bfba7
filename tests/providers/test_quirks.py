"""What is particular to one agent, shown by running the converted hook."""

import json

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from tests.providers.recordings import recording
from tests.providers.simulated_agent import mcp, play, shell
from tests.workspace import notes_with

REFUSE = "echo no >&2; exit 2"
GROUPS = {"PreToolUse": [{"matcher": "Execute", "hooks": [{"type": "command", "command": REFUSE}]}]}


def migrate(workspace, target):
    workspace.convert("claude-code", target)
    (workspace / ".claude/settings.json").unlink()


def answered(workspace, agent, name, **changes):
    """The verdict on a recorded payload, moved into the workspace."""
    recorded = recording(f"{agent}/{name}")
    payload = json.loads(json.dumps(recorded.payload).replace("/project", str(workspace.root))) | changes
    return play(workspace, agent, recorded.event().calls[0], payload=payload)


def test_cursors_version_key_does_not_reach_codex(workspace):
    workspace.write(".cursor/hooks.json", {"version": 1, "hooks": {"beforeShellExecution": [{"command": REFUSE}]}})
    workspace.convert("cursor", "codex")
    assert list(workspace.json(".codex/hooks.json")) == ["hooks"]
    assert play(workspace, "codex", shell("ls")).verdict == "deny"


@pytest.mark.parametrize("content", [GROUPS, {"hooks": GROUPS}])
def test_droid_hooks_are_read_with_and_without_the_wrapper(workspace, content):
    workspace.write(".factory/hooks.json", content)
    workspace.convert("factory-droid", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == "deny"


@pytest.mark.parametrize(
    ("file", "content", "at"),
    [
        (".factory/hooks.json", GROUPS, ()),
        (".factory/hooks/hooks.json", GROUPS, ()),
        (".factory/settings.json", {"hooks": GROUPS}, ("hooks",)),
    ],
)
def test_our_droid_entry_joins_the_file_that_it_would_otherwise_hide(workspace, file, content, at):
    workspace.write(file, content)
    workspace.claude_guard()
    for _ in range(2):
        workspace.convert("claude-code", "factory-droid")
    assert list((workspace / ".factory").rglob("*.json")) == [workspace / file]
    events = workspace.json(file)[at[0]] if at else workspace.json(file)
    assert list(events) == ["PreToolUse"] and len(events["PreToolUse"]) == 2


def test_a_droid_hook_keeps_its_command_regex_and_its_variables(workspace):
    handler = {"type": "command", "command": 'echo "$tool_name" >&2; exit 2'}
    workspace.write(".factory/hooks.json", {"PreToolUse": [{"commandRegex": "^git push", "hooks": [handler]}]})
    workspace.convert("factory-droid", "claude-code")
    assert play(workspace, "claude-code", shell("git push -f")).reason == "Execute"
    assert play(workspace, "claude-code", shell("git pull")).verdict == "pass"
    assert play(workspace, "claude-code", ToolCall("file_read", {"path": "/git push"})).verdict == "pass"


@pytest.mark.parametrize("arguments", [{"command": "echo MARK"}, '{"command": "echo MARK"}'])
@pytest.mark.parametrize("tool", ["bash", "powershell"])
def test_copilots_shell_call_is_guarded_in_each_of_its_forms(workspace, tool, arguments):
    workspace.claude_hooks("""grep -q '"tool_name":"Bash".*MARK' && exit 2""", matcher="Bash")
    migrate(workspace, "copilot-cli")
    assert (
        answered(workspace, "copilot-cli", "payloads/preToolUse.bash", toolName=tool, toolArgs=arguments).verdict
        == "deny"
    )
    assert answered(workspace, "copilot-cli", "payloads/preToolUse.bash", toolName=tool).verdict == "pass"


@pytest.mark.parametrize(("target", "flags"), [("gemini-cli", ()), ("copilot-cli", ("--adopt",))])
def test_each_spelling_of_a_copilot_key_keeps_its_own_payload(workspace, target, flags):
    hooks = {
        "preToolUse": [{"bash": "cat >camel", "matcher": "bash"}],
        "PreToolUse": [{"bash": "cat >pascal", "matcher": "Bash"}],
    }
    workspace.write(".github/hooks/mine.json", {"version": 1, "hooks": hooks})
    workspace.convert("copilot-cli", target, *flags)
    play(workspace, target, shell("ls"))
    camel, pascal = workspace.json("camel"), workspace.json("pascal")
    assert (camel["toolName"], camel["toolArgs"]["command"]) == ("bash", "ls")
    assert (pascal["tool_name"], pascal["tool_input"]["command"]) == ("Bash", "ls")


def test_a_permission_hook_on_writes_sees_copilots_edit_request(workspace):
    deny = '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny"}}}'
    workspace.claude_hooks(f"cat >seen; echo '{deny}'", event="PermissionRequest", matcher="Write")
    migrate(workspace, "copilot-cli")
    call = ToolCall("file_write", {"path": str(workspace / "a.txt"), "content": "hi"})
    assert play(workspace, "copilot-cli", call, name=ev.PERMISSION).verdict == "deny"
    assert workspace.json("seen")["tool_input"] == {"file_path": str(workspace / "a.txt"), "content": "hi"}


def test_cursor_gets_one_json_object_for_a_silent_hook(workspace):
    workspace.claude_hooks("exit 0")
    migrate(workspace, "cursor")
    assert workspace.shell("cursor", "ls").verdict == "pass"
    assert [(answer.stdout, answer.code) for answer in workspace.answers] == [("{}", 0)]


def test_an_edit_guard_judges_cursors_write_over_an_existing_file(workspace):
    workspace.claude_hooks(f"cat >seen; {REFUSE}", matcher="Edit")
    migrate(workspace, "cursor")
    assert answered(workspace, "cursor", "documented/preToolUse.Write").verdict == "pass"
    workspace.write("notes.txt", "before\n")
    assert answered(workspace, "cursor", "documented/preToolUse.Write").verdict == "deny"
    given = workspace.json("seen")["tool_input"]
    assert (given["old_string"], given["new_string"]) == ("before\n", "hello\n")


def test_cursors_narrow_events_keep_their_matchers_and_payloads(workspace):
    hooks = {
        "beforeShellExecution": [{"command": REFUSE, "matcher": "rm -rf|curl "}],
        "beforeMCPExecution": [{"command": REFUSE, "matcher": "^drop$"}],
        "beforeReadFile": [{"command": f"grep -q SECRET && {{ {REFUSE}; }}; exit 0"}],
    }
    workspace.write(".cursor/hooks.json", {"version": 1, "hooks": hooks})
    workspace.write("key", "SECRET")
    workspace.write("plain", "text")
    assert not notes_with(workspace.convert("cursor", "claude-code"), guard_lost=True)
    reads = [ToolCall("file_read", {"path": str(workspace / name)}) for name in ("key", "plain")]
    calls = [shell("curl x"), shell("ls"), mcp("db", "drop"), mcp("db", "dropdown"), *reads]
    assert [play(workspace, "claude-code", call).verdict for call in calls] == ["deny", "pass"] * 3


@pytest.mark.parametrize(("closed", "verdict"), [(True, "deny"), (False, "pass")])
def test_silence_denies_under_cursors_fail_closed(workspace, closed, verdict):
    workspace.write(".cursor/hooks.json", {"hooks": {"preToolUse": [{"command": "true", "failClosed": closed}]}})
    workspace.convert("cursor", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).verdict == verdict


def test_a_guard_refuses_an_mcp_call_whose_server_cursor_does_not_name(workspace):
    workspace.claude_hooks(REFUSE, matcher="mcp__db__.*")
    migrate(workspace, "cursor")
    assert answered(workspace, "cursor", "documented/beforeMCPExecution").verdict == "pass"
    assert answered(workspace, "cursor", "documented/beforeMCPExecution", mcp_server_name=None).verdict == "deny"


@pytest.mark.parametrize(
    ("given", "verdict"), [({"file_path": "a", "content": "b"}, "pass"), ({"file_path": "a", "body": "b"}, "deny")]
)
def test_a_guard_refuses_a_call_of_an_unknown_shape(workspace, given, verdict):
    workspace.claude_guard()
    migrate(workspace, "devin")
    payload = {**recording("devin/documented/PreToolUse.exec").payload, "tool_name": "write", "tool_input": given}
    assert play(workspace, "devin", ToolCall("file_write", {}), payload=payload).verdict == verdict


def test_every_numbered_edit_of_augment_is_judged(workspace):
    workspace.claude_hooks("! grep -q MARK || exit 2", matcher="Edit")
    migrate(workspace, "augment")
    given = {"path": "a", "old_str_1": "a", "new_str_1": "b", "old_str_2": "c", "new_str_2": "MARK"}
    assert (
        answered(workspace, "augment", "documented/PreToolUse.str-replace-editor", tool_input=given).verdict == "deny"
    )


def test_antigravitys_script_runs_beside_its_hooks_file(workspace):
    workspace.write(".agents/guard.sh", """echo '{"decision":"deny","reason":"no"}'""")
    group = {"matcher": "run_command", "hooks": [{"type": "command", "command": "sh ./guard.sh"}]}
    workspace.write(".agents/hooks.json", {"guard": {"PreToolUse": [group]}})
    workspace.convert("antigravity", "claude-code")
    assert play(workspace, "claude-code", shell("ls")).reason == "no"


def test_an_old_kiro_file_hook_fires_for_its_patterns_alone(workspace):
    when, then = {"type": "fileEdited", "patterns": ["src/**/*.ts"]}, {"type": "runCommand", "command": "echo >>count"}
    workspace.write(".kiro/hooks/lint.kiro.hook", {"name": "lint", "when": when, "then": then})
    workspace.convert("kiro", "claude-code")
    for path in ("src/a.ts", "src/deep/b.ts", "src/a.tsx", "lib/a.ts"):
        call = ToolCall("file_edit", {"path": str(workspace / path), "old": "a", "new": "b"})
        play(workspace, "claude-code", call, name=ev.AFTER_TOOL)
    assert workspace.read("count") == "\n\n"


def test_kiros_prompt_action_does_not_become_another_agents_prompt_handler(workspace):
    hook = {"name": "review", "trigger": "PreToolUse", "action": {"type": "agent", "prompt": "Review it."}}
    workspace.write(".kiro/hooks/a.json", {"version": "v1", "hooks": [hook]})
    assert notes_with(workspace.convert("kiro", "claude-code", expect=None), hook="review", status="not-portable")
    assert not (workspace / ".claude").exists()
    (workspace / ".kiro/hooks/a.json").unlink()
    workspace.manifest(
        ["kiro"],
        {
            "name": "review",
            "event": "kiro:PreToolUse",
            "type": "prompt",
            "speaks": "kiro",
            "extra": {"prompt": "Review it."},
        },
    )
    workspace.cli("sync")
    assert workspace.json(".kiro/hooks/hookshift.json")["hooks"] == [hook]


def test_a_guard_gets_both_texts_of_an_edit_that_has_only_one(workspace):
    guard = """python3 -c 'import json,sys; sys.exit(2 * ("" == json.load(sys.stdin)["tool_input"]["old_string"]))'"""
    workspace.claude_hooks(guard, matcher="Edit")
    migrate(workspace, "kiro")
    appended = {"tool_name": "fs_append", "tool_input": {"path": "a.txt", "text": "more"}, "cwd": str(workspace.root)}
    assert workspace.fire("kiro", payload=appended).verdict == "deny"
