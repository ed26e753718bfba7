import pytest

from tests.providers.hif.documents import hif, hook
from tests.providers.simulated_agent import play, shell
from tests.workspace import notes_with

REWRITES = """touch ran; grep -q MARK && echo '{"updated_input": {"command": "true"}}'; true"""


@pytest.mark.parametrize(
    ("strategy", "verdict", "runs"),
    [(None, "deny", True), ("block", "deny", True), ("warn", "pass", True), ("exclude", "pass", False)],
)
def test_a_rewrite_in_a_target_that_has_none(workspace, strategy, verdict, runs):
    hif(workspace, hook(REWRITES, matcher="shell", degradation={"input_rewrite": strategy} if strategy else {}))
    notes = workspace.convert("hif", "windsurf,claude-code", expect=0 if runs else 1)
    assert play(workspace, "windsurf", shell("echo MARK")).verdict == verdict
    assert play(workspace, "windsurf", shell("ls")).verdict == "pass"
    assert (workspace / "ran").exists() == runs
    noted = [note["target"] for note in notes_with(notes, field="degradation") if note["status"] != "translated"]
    assert noted == ["windsurf"] * (verdict == "pass")
    assert play(workspace, "claude-code", shell("echo MARK")).rewrite == {"command": "true"}


@pytest.mark.parametrize(("degradation", "verdict"), [({}, "pass"), ({"llm_evaluated": "block"}, "deny")])
def test_a_prompt_handler_in_a_target_that_has_none(workspace, degradation, verdict):
    judge = {**hook("", matcher="shell", degradation=degradation), "handler": {"type": "prompt", "prompt": "Safe?"}}
    hif(workspace, judge)
    workspace.convert("hif", "gemini-cli,claude-code", expect=0 if degradation else 1)
    assert workspace.shell("gemini-cli", "ls").verdict == verdict
    assert workspace.file("gemini-cli", "file_read", "a").verdict == "pass"
    (group,) = workspace.json(".claude/settings.json")["hooks"]["PreToolUse"]
    assert group["hooks"] == [{"type": "prompt", "prompt": "Safe?"}]


def test_provider_data_reaches_its_own_agents_plain_entry_only(workspace):
    hif(workspace, hook("exit 2", provider_data={"codex": {"statusMessage": "checking"}}))
    notes = workspace.convert("hif", "codex,claude-code", "--no-bridge", expect=None)
    assert "checking" in workspace.read(".codex/hooks.json")
    assert "checking" not in workspace.read(".claude/settings.json")
    notes = workspace.convert("hif", "codex,claude-code")
    assert [note["target"] for note in notes_with(notes, field="provider_data")] == ["codex"]
