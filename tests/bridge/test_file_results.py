"""The parts of a result that the bridge works out from the file."""

import os

import pytest

from hookshift.bridge.text.hunks import hunks
from tests.bridge.calls import send, tool_payload

KEEPS_IT = ': "tool_response"; cat > "$CLAUDE_PROJECT_DIR/given"'


def result_of(workspace, tool, told="", script=KEEPS_IT, **given):
    """What a Claude Code hook is given after a call of Gemini CLI on a.txt."""
    workspace.claude_hooks(script, event="PostToolUse")
    workspace.convert("claude-code", "gemini-cli")
    payload = {**tool_payload(tool, file_path="a.txt", **given), "tool_response": {"llmContent": told}}
    send(workspace, "gemini-cli", "AfterTool", payload)
    return workspace.json("given")["tool_response"]


def test_an_edit_has_its_patch_and_the_original_file(workspace):
    workspace.write("a.txt", "1\n2\n3\n4\nnew\nlines\n5\n")
    result = result_of(workspace, "replace", old_string="old", new_string="new\nlines")
    assert result["originalFile"] == "1\n2\n3\n4\nold\n5\n"
    lines = [" 2", " 3", " 4", "-old", "+new", "+lines", " 5"]
    assert result["structuredPatch"] == [{"oldStart": 2, "oldLines": 5, "newStart": 2, "newLines": 6, "lines": lines}]


@pytest.mark.parametrize("text", ["new\nnew\n", "other\n", b"new\xff", "new" + "." * 1_000_000, None], ids=range(5))
def test_an_edit_that_the_file_does_not_show_has_an_empty_patch(workspace, text):
    if text is None:
        os.mkfifo(workspace / "a.txt")
    else:
        workspace.write("a.txt", text)
    result = result_of(workspace, "replace", old_string="old", new_string="new")
    assert (result["originalFile"], result["structuredPatch"], result["newString"]) == (None, [], "new")


def test_a_read_has_its_lines_without_the_targets_words(workspace):
    workspace.write("a.txt", "one\ntwo\nthree\nfour\n")
    file = result_of(workspace, "read_file", "Showing lines 2-3\ntwo\nthree", start_line=2, end_line=3)["file"]
    assert (file["content"], file["numLines"], file["startLine"], file["totalLines"]) == ("two\nthree", 2, 2, 5)


def test_a_read_shows_nothing_that_the_result_has_lost(workspace):
    workspace.write("a.txt", "key=secret\n")
    assert result_of(workspace, "read_file", "key=***\n")["file"]["content"] == "key=***\n"


def test_the_file_is_not_read_for_a_hook_that_does_not_ask(workspace):
    workspace.write("a.txt", "new\n")
    result = result_of(workspace, "replace", script="cat > given", old_string="old", new_string="new")
    assert result["originalFile"] is None


@pytest.mark.parametrize(("told", "stdout"), [("\n[stderr]\nbad\n", "bad"), ("good\n\n[stderr]\nbad\n", "good\nbad")])
def test_a_commands_output_has_none_of_clines_words(workspace, told, stdout):
    workspace.claude_hooks(KEEPS_IT, event="PostToolUse")
    workspace.convert("claude-code", "cline")
    call = {"name": "run_commands", "input": {"commands": ["ls"]}, "output": [{"result": told, "success": True}]}
    send(workspace, "cline", "PostToolUse", {"tool_result": call, "postToolUse": {"success": True}})
    assert workspace.json("given")["tool_response"]["stdout"] == stdout


def test_hunks_mark_a_missing_line_end_and_an_empty_file():
    (hunk,) = hunks("", "a\rb")
    assert (hunk.old, hunk.new, hunk.lines) == ((0, 0), (1, 1), ["+a\rb", "\\ No newline at end of file"])
