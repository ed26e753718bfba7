import pytest


@pytest.mark.parametrize(
    ("fields", "cause"),
    [("run: x, timeout: .nan", "timeout is not a number"), ("type: prompt", "this prompt handler has no prompt")],
)
def test_a_hook_that_would_give_a_malformed_entry_is_refused(workspace, fields, cause):
    hook = f"{{name: a, event: agent_stop, speaks: claude-code, {fields}}}"
    workspace.write(".hookshift/hooks.yaml", f"targets: [claude-code]\nhooks:\n  - {hook}\n")
    assert f"hooks.yaml:3: {cause}" in workspace.cli("sync", expect=2).stderr
    assert not (workspace / ".claude").exists()
