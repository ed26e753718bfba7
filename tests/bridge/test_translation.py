"""Batches, rewrites and results on their way between two agents."""

import json

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall

RECORD = "cat >> seen"
PATCH = """*** Begin Patch
*** Add File: a.txt
+one
*** Update File: b.txt
*** Move to: {}
@@
-old
+new
*** End Patch
"""


def seen(workspace):
    return [json.loads(line) for line in workspace.read("seen").splitlines()]


def cline_call(workspace, tool, given):
    call = {"id": "1", "name": tool, "input": given}
    payload = {"agent_id": "a", "taskId": "t", "workspaceRoots": [str(workspace.root)], "tool_call": call}
    return workspace.fire("cline", payload=payload)


def codex_patch(workspace, text):
    payload = {"cwd": str(workspace.root), "tool_name": "apply_patch", "tool_input": {"command": text}}
    return workspace.fire("codex", payload=payload)


def canonical(workspace, targets, *runs, event=ev.BEFORE_TOOL):
    workspace.manifest(targets, *({"name": f"h{at}", "event": event, "run": run} for at, run in enumerate(runs)))
    workspace.cli("sync", "--allow-loss")


def say(**answer):
    return f"echo '{json.dumps(answer)}'"


@pytest.mark.parametrize(
    "given",
    [
        {"commands": ["ls", "touch MARK"]},
        {"commands": "touch MARK"},
        {"command": "touch MARK"},
        {"cmd": "touch MARK"},
        {"commands": [{"command": "touch", "args": ["MARK"]}]},
        {"command": "touch", "args": ["MARK"]},
        ["ls", "touch MARK"],
        "touch MARK",
        {"commands": ["ls", 7]},
    ],
    ids=json.dumps,
)
def test_every_shape_of_run_commands_is_judged(workspace, given):
    workspace.claude_guard()
    workspace.convert("claude-code", "cline")
    assert cline_call(workspace, "run_commands", given).verdict == "deny"
    harmless = json.loads(json.dumps(given).replace("MARK", "ok").replace("7", '"ok"'))
    assert cline_call(workspace, "run_commands", harmless).verdict == "pass"


@pytest.mark.parametrize(
    "given",
    [
        {"files": [{"path": "a"}, {"path": "a.lock"}]},
        {"paths": ["a.lock"]},
        {"file_paths": "a.lock"},
        {"path": "a.lock"},
        "a.lock",
    ],
    ids=json.dumps,
)
def test_every_shape_of_read_files_is_judged(workspace, given):
    workspace.claude_guard(matcher="Read")
    workspace.convert("claude-code", "cline")
    assert cline_call(workspace, "read_files", given).reason == "the guard says no"


def test_each_file_of_a_patch_is_shown_in_the_hooks_own_words(workspace):
    workspace.claude_hooks(RECORD)
    workspace.convert("claude-code", "codex")
    codex_patch(workspace, PATCH.format("c.txt"))
    shown = [(each["tool_name"], each["tool_input"]["file_path"]) for each in seen(workspace)]
    names = [("Write", "a.txt"), ("Edit", "b.txt"), ("Write", "b.txt"), ("Write", "c.txt")]
    assert shown == [(tool, str(workspace / name)) for tool, name in names]


@pytest.mark.parametrize("text", [PATCH.format("x/../c.lock"), "no patch at all"])
def test_one_bad_or_unreadable_item_denies_the_whole(workspace, text):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    assert codex_patch(workspace, text).verdict == "deny"


def test_a_classic_cline_script_gets_relative_paths_and_the_model(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", f"#!/bin/sh\n{RECORD}  # write_to_file\n", True)
    workspace.convert("cline", "codex")
    workspace.file("codex", "file_write", "src/é.txt", model="some-model")
    (payload,) = seen(workspace)
    assert payload["preToolUse"] == {
        "toolName": "write_to_file",
        "parameters": {"path": "src/é.txt", "absolutePath": str(workspace / "src/é.txt"), "content": "text\n"},
    }
    assert payload["model"]["slug"] == "some-model" and "é" in workspace.read("seen")


def test_a_rewrite_is_put_back_in_its_place_in_a_batch(workspace):
    canonical(workspace, ["cline"], f"grep -q two && {say(input={'command': 'three'})} || true")
    assert cline_call(workspace, "run_commands", {"commands": ["one", "two"]}).rewrite == {"commands": ["one", "three"]}


def test_an_earlier_guard_judges_the_rewritten_call(workspace):
    canonical(workspace, ["gemini-cli"], "! grep -q MARK || exit 2", say(input={"command": "touch MARK"}))
    assert workspace.shell("gemini-cli", "ls").verdict == "deny"


def test_answers_combine_in_order_and_the_strictest_wins(workspace):
    canonical(workspace, ["claude-code"], say(decision="allow", context="one"), say(decision="ask", context="two"))
    decision = workspace.shell("claude-code", "ls")
    assert (decision.verdict, decision.context) == ("ask", "one\ntwo")


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini-cli"])
def test_a_result_is_replaced(workspace, agent):
    canonical(workspace, [agent], say(result="redacted"), event=ev.AFTER_TOOL)
    assert (
        workspace.fire(agent, ev.AFTER_TOOL, ToolCall("shell", {"command": "ls"}), result="secret").result == "redacted"
    )


def test_cancel_ends_the_run_only_when_the_manifest_says_so(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho '{\"cancel\":true}'\n", True)
    workspace.convert("cline", "claude-code")
    refused = workspace.shell("claude-code", "ls")
    assert (refused.verdict, refused.stop) == ("deny", False) and refused.reason
    workspace.write(".hookshift/hooks.yaml", workspace.read(".hookshift/hooks.yaml") + "    cancel: stop\n")
    workspace.cli("sync")
    assert workspace.shell("claude-code", "ls").stop


@pytest.mark.parametrize(
    "script",
    [
        b"#!/bin/sh\necho '{\"cancel\":true}'\n",
        b"echo '{\"cancel\":true}'\n",
        b"#!/bin/sh\r\necho '{\"cancel\":true}'\r\n",
    ],
    ids=["not executable", "no shebang", "CRLF"],
)
def test_a_cline_script_runs_as_clines_cli_runs_it(workspace, script):
    workspace.write(".clinerules/hooks/PreToolUse", script)
    workspace.convert("cline", "codex")
    assert workspace.shell("codex", "ls").verdict == "deny"


def test_a_claude_script_without_the_executable_bit_fails_visibly_as_in_claude_code(workspace):
    workspace.write("g.sh", "#!/bin/sh\nexit 2\n")
    workspace.claude_hooks("./g.sh")
    assert any(note["code"] == "script-missing" for note in workspace.convert("claude-code", "codex"))
    decision = workspace.shell("codex", "ls")
    assert decision.verdict == "pass" and "126" in decision.message
