import pytest

from hookshift.convert.manifest.model import text_hash


@pytest.mark.parametrize(
    ("fields", "cause"),
    [("run: x, timeout: .nan", "timeout is not a number"), ("type: prompt", "this prompt handler has no prompt")],
)
def test_a_hook_that_would_give_a_malformed_entry_is_refused(workspace, fields, cause):
    hook = f"{{name: a, event: agent_stop, speaks: claude-code, {fields}}}"
    workspace.write(".hookshift/hooks.yaml", f"targets: [claude-code]\nhooks:\n  - {hook}\n")
    assert f"hooks.yaml:3: {cause}" in workspace.cli("sync", expect=2).stderr
    assert not (workspace / ".claude").exists()


def test_a_malformed_handler_in_the_source_is_installed_nowhere_and_blocks_nothing(workspace):
    workspace.write(
        ".cursor/hooks.json",
        {"version": 1, "hooks": {"stop": [{"type": "prompt"}, {"command": "true", "loop_limit": -1}]}},
    )
    notes = workspace.convert("cursor", "claude-code")
    assert any("this prompt handler has no prompt" in note["message"] for note in notes)
    assert '"prompt"' not in workspace.read(".claude/settings.json")
    workspace.cli("sync", "--check")
    workspace.cli("uninstall")


def test_a_manifest_is_checked_even_when_the_ledger_vouches_for_it(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    text = workspace.read(".hookshift/hooks.yaml") + "polcy: {}\n"
    workspace.write(".hookshift/hooks.yaml", text)
    ledger = workspace.json(".hookshift/ledger.json")
    workspace.write(".hookshift/ledger.json", ledger | {"manifest": [text_hash(text)]})
    assert "unknown key 'polcy'" in workspace.cli("sync", expect=2).stderr


def test_an_empty_inline_list_in_toml_is_refused_with_its_remedy(workspace):
    workspace.claude_guard()
    workspace.write(".vibe/hooks.toml", "hooks = []\n")
    before = workspace.snapshot()
    refusal = workspace.cli("convert", "--to", "mistral-vibe", expect=2).stderr
    assert ".vibe/hooks.toml" in refusal and "delete the line" in refusal
    workspace.cli("uninstall")
    assert workspace.snapshot() == before
