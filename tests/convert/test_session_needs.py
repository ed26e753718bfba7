"""Which hooks get a transcript and keys from their session, what that adds to a project, and what the notes say."""

import json
import os
from pathlib import Path

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.event import Event
from hookshift.providers.catalogue import RUNNABLE
from tests.bridge.calls import send, start
from tests.conversations import HOOK, RECORDS, commands, of_kind, seen
from tests.names import AGENTS
from tests.providers import recordings
from tests.workspace import notes_with

READS = "import json, sys\nevent = json.load(sys.stdin)\nprint(event[{!r}], file=sys.stderr)\n"
TARGETS = [agent for agent in AGENTS if agent != "claude-code"]
KEYS = ("model", "permission_mode", "tool_use_id", "last_assistant_message", "transcript_path")


def convert(workspace, target, script, event="Stop", **fields):
    workspace.write("hook.py", script)
    workspace.claude_hooks("python3 hook.py claude-code", event=event, **fields)
    return workspace.convert("claude-code", target, "--allow-loss")


def entries(workspace, target):
    return workspace.base(target).json(f".hookshift/routes/{target}.json")["events"]


def sessions():
    return list(Path(os.environ["TMPDIR"]).glob("hookshift-*/sessions/*"))


def test_a_plain_guard_gets_no_entry_and_keeps_nothing(workspace):
    workspace.claude_guard("Bash")
    workspace.convert("claude-code", ",".join(TARGETS), "--allow-loss")
    for target in TARGETS:
        for native, entry in entries(workspace, target).items():
            assert wire_for(target).events[native].names[0] == ev.BEFORE_TOOL
            assert not {"remembers", "forgets"} & set(entry) and "needs" not in entry["hooks"][0]
    assert workspace.shell("gemini-cli", "touch MARK").verdict == "deny"
    assert not sessions()


def test_code_that_cannot_be_read_is_supplied_without_further_entries(workspace):
    workspace.claude_hooks("some-binary", event="Stop")
    workspace.convert("claude-code", "gemini-cli,devin")
    for target in ("gemini-cli", "devin"):
        (entry,) = entries(workspace, target).values()
        assert entry["remembers"] and "transcript" in entry["hooks"][0]["needs"]


@pytest.mark.parametrize(
    ("target", "key", "natives"),
    [
        ("codex", "model", ["PreToolUse"]),
        ("codex", "transcript_path", ["SessionEnd", "PreToolUse"]),
        ("qwen-code", "model", ["SessionStart", "SessionEnd", "PreToolUse"]),
        ("mistral-vibe", "transcript_path", ["pre_tool", "post_agent"]),
        ("devin", "transcript_path", ["SessionEnd", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]),
    ],
)
def test_only_the_entries_that_a_key_takes_are_added(target, key, natives, workspace):
    convert(workspace, target, READS.format(key), "PreToolUse", matcher="Bash")
    assert sorted(entries(workspace, target)) == sorted(natives)


@pytest.mark.parametrize(
    ("target", "event", "key", "more", "status"),
    [
        *(
            (target, "Stop", "transcript_path", "", "translated")
            for target in RUNNABLE
            if target not in ("claude-code", "cline", "letta-code")
        ),
        ("cline", "Stop", "transcript_path", "", "approximated"),
        ("cursor", "Stop", "transcript_path", "", "approximated"),
        ("letta-code", "Stop", "transcript_path", "", "approximated"),
        ("opencode", "PreToolUse", "transcript_path", "", "approximated"),
        ("pi", "Stop", "transcript_path", "line['usage']", "translated"),
        ("openhands", "Stop", "transcript_path", "line['usage']", "approximated"),
        ("factory-droid", "Stop", "transcript_path", "line['usage']", "approximated"),
        ("pi", "Stop", "transcript_path", "block['type'] == 'thinking'", "approximated"),
        ("pi", "Stop", "transcript_path", "os.path.getsize(path)", "approximated"),
        ("gemini-cli", "PreToolUse", "model", "", "translated"),
        ("gemini-cli", "SessionStart", "model", "", "approximated"),
        ("kiro", "PreToolUse", "model", "", "not-portable"),
        ("copilot-cli", "PostToolUse", "tool_use_id", "", "translated"),
        ("factory-droid", "Stop", "last_assistant_message", "", "translated"),
        ("kiro", "Stop", "last_assistant_message", "", "not-portable"),
        ("opencode", "PreToolUse", "permission_mode", "", "not-portable"),
    ],
)
def test_a_note_stays_where_the_effect_differs(target, event, key, more, status, workspace):
    notes = convert(workspace, target, READS.format(key) + more, event)
    assert [note["status"] for note in notes_with(notes, code="payload-field", field=key)] == [status]


def test_through_the_bridge_a_stop_hook_reads_its_transcript_until_the_session_ends(workspace):
    convert(workspace, "factory-droid", HOOK.read_text())
    payload = {"session_id": "s", "transcript_path": str(RECORDS / "factory-droid.jsonl"), "permission_mode": "spec"}
    assert send(workspace, "factory-droid", "Stop", payload).follow_up == "go on after REPLY-2"
    (stop,) = seen(workspace)
    assert (stop["reply"], stop["model"], stop["mode"]) == ("REPLY-2", "custom:scripted-0", "plan")
    assert Path(stop["path"]).name == "s.jsonl" and sessions()
    send(workspace, "factory-droid", "SessionEnd", payload)
    assert not sessions()


def test_a_transcript_outlasts_the_session_for_a_hook_at_its_end(workspace):
    convert(workspace, "factory-droid", HOOK.read_text(), "SessionEnd")
    send(
        workspace,
        "factory-droid",
        "SessionEnd",
        {"session_id": "s", "transcript_path": str(RECORDS / "factory-droid.jsonl")},
    )
    assert Path(seen(workspace)[0]["path"]).exists()


def test_a_target_without_a_record_is_heard_on_every_tool(workspace):
    convert(workspace, "devin", HOOK.read_text())
    workspace.fire("devin", ev.BEFORE_PROMPT, prompt="do it")
    workspace.shell("devin", "ls", name=ev.AFTER_TOOL, result="a.txt")
    assert workspace.fire("devin", ev.AGENT_STOP, reply="done").follow_up == "go on after done"
    steps = seen(workspace)[0]["steps"]
    assert of_kind(steps, "user") == ["do it"] and commands(steps, "claude-code") == {"ls": '"a.txt"'}


def test_a_guard_still_judges_where_nothing_can_be_kept_and_that_is_said(workspace):
    guard = READS.format("transcript_path") + "sys.exit(2 if 'MARK' in str(event) else 0)"
    convert(workspace, "qwen-code", guard, "PreToolUse")
    unusable = {"TMPDIR": str(workspace / "hook.py")}
    payload = {"session_id": "s", "tool_name": "run_shell_command", "tool_input": {"command": "touch MARK"}}
    assert send(workspace, "qwen-code", "PreToolUse", payload, env=unusable).verdict == "deny"
    done = start(workspace, "qwen-code", "PreToolUse", {**payload, "tool_input": {"command": "ls"}}, env=unusable)
    assert done.returncode == 0 and "could not tell its hooks" in json.loads(done.stdout)["systemMessage"]


@pytest.mark.parametrize("agent", recordings.AGENTS)
def test_a_key_that_an_agent_always_sends_is_never_missing(agent):
    by_event = {}
    for each in recordings.recordings(agent):
        if each.is_portable:
            by_event.setdefault((each.speaks, each.native), []).append(each)
    unknown = {field: getattr(Event, field) for field in ("model", "mode", "call_id", "reply", "transcript")}
    missing = {
        (native, key)
        for (speaks, native), found in by_event.items()
        for key in KEYS
        if all(key in each.payload for each in found)
        and key not in wire_for(speaks).write_event(found[0].event().but(**unknown))
    }
    assert by_event and not missing


@pytest.mark.parametrize(
    ("source", "file", "hooks"),
    [
        (
            "copilot-cli",
            ".github/hooks/a.json",
            {"Stop": [{"type": "command", "bash": "grep -o '\"transcript_path\"'"}]},
        ),
        (
            "factory-droid",
            ".factory/settings.json",
            {"Stop": [{"hooks": [{"type": "command", "command": "cat $transcript_path"}]}]},
        ),
    ],
)
def test_a_key_is_needed_under_each_of_its_spellings(source, file, hooks, workspace):
    workspace.write(file, {"version": 1, "hooks": hooks})
    workspace.convert(source, "pi")
    routes = [route for entry in entries(workspace, "pi").values() for route in entry["hooks"]]
    assert [route["needs"] for route in routes] == [["transcript"]]
