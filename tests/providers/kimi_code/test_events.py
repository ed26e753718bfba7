"""What another agent's hook is shown of Kimi Code's events, and the other way round."""

import json

from hookshift.canonical import event as ev
from tests.bridge.calls import send, start
from tests.providers.recordings import recording


def claude_hook(workspace, event, run):
    workspace.claude_hooks(run, event=event)
    workspace.convert("claude-code", "kimi-code", "--allow-loss")


def payload(workspace, name, **changes):
    return recording(f"kimi-code/payloads/{name}").payload | {"cwd": str(workspace.root)} | changes


def test_the_prompt_is_text_and_json_context_reaches_the_model_as_text(workspace):
    context = {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "mind it"}}
    claude_hook(workspace, "UserPromptSubmit", f"cat >seen; echo '{json.dumps(context)}'")
    said = send(workspace, "kimi-code", "UserPromptSubmit", payload(workspace, "UserPromptSubmit"))
    assert (workspace.json("seen")["prompt"], said.context) == ("do the task", "mind it")


def test_a_silent_hook_prints_nothing_since_all_output_would_go_to_the_model(workspace):
    claude_hook(workspace, "UserPromptSubmit", "echo {}")
    assert start(workspace, "kimi-code", "UserPromptSubmit", payload(workspace, "UserPromptSubmit")).stdout == ""


def test_a_kimi_code_hook_gets_its_list_and_its_path_in_another_agent(workspace):
    hooks = [
        {"name": name, "event": event, "speaks": "kimi-code", "run": f"cat >{name}"}
        for name, event in (("prompt", ev.BEFORE_PROMPT), ("tool", ev.BEFORE_TOOL))
    ]
    workspace.manifest(["claude-code"], *hooks)
    workspace.cli("sync")
    workspace.fire("claude-code", ev.BEFORE_PROMPT, prompt="hello")
    workspace.file("claude-code", "file_write", "a.txt")
    assert workspace.json("prompt")["prompt"] == [{"type": "text", "text": "hello"}]
    assert workspace.json("tool")["tool_input"] == {"path": str(workspace / "a.txt"), "content": "text"}


def test_a_tilde_is_the_home_folder(workspace, home):
    claude_hook(workspace, "PreToolUse", "cat >seen")
    given = payload(workspace, "PreToolUse.Write", tool_input={"path": "~/.ssh/config", "content": ""})
    send(workspace, "kimi-code", "PreToolUse", given)
    assert workspace.json("seen")["tool_input"]["file_path"] == str(home / ".ssh/config")


def test_every_turns_stop_is_a_first_one(workspace):
    claude_hook(workspace, "Stop", """grep -q '"stop_hook_active": *true' && exit; echo go on >&2; exit 2""")
    turns = [send(workspace, "kimi-code", "Stop", payload(workspace, "Stop")) for _ in range(2)]
    assert [each.follow_up for each in turns] == ["go on"] * 2


def test_a_session_is_guarded_where_its_process_started_elsewhere(workspace, home):
    claude_hook(workspace, "PreToolUse", "cat >seen; echo no >&2; exit 2")
    given = payload(workspace, "PreToolUse.Write", cwd=str(home), tool_input={"path": "a.txt", "content": ""})
    assert send(workspace, "kimi-code", "PreToolUse", given, cwd=home).verdict == "pass"
    listed = {"sessionId": given["session_id"], "workDir": str(workspace.root)}
    workspace.base("kimi-code").write(".kimi-code/session_index.jsonl", json.dumps(listed, separators=(",", ":")))
    assert send(workspace, "kimi-code", "PreToolUse", given, cwd=home).verdict == "deny"
    assert workspace.json("seen")["tool_input"]["file_path"] == str(workspace / "a.txt")
