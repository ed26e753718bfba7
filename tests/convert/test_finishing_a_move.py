"""A user who does what a note advises loses nothing, and is left with no drift."""

import pytest

from tests.workspace import notes_with


@pytest.mark.parametrize("targets", ["codex,copilot-cli", "cursor,devin,vs-code-copilot,opencode,cline"])
def test_deleting_an_original_that_fires_twice(workspace, targets):
    workspace.claude_guard()
    assert notes_with(workspace.convert("claude-code", targets, "--allow-loss"), code="fires-twice")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("sync", "--check")
    workspace.cli("status")
    assert workspace.shell(targets.split(",")[0], "touch MARK").verdict == "deny"


def test_nothing_advises_deleting_a_hook_that_is_its_own_script(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho '{\"cancel\":true}'\n", True)
    [note] = notes_with(workspace.convert("cline", "cline-plugin"), code="fires-twice")
    assert "delete" not in note["remedy"].lower()
