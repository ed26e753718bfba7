import pytest


@pytest.mark.parametrize("form", ["canonical", "hif"])
@pytest.mark.parametrize("flag", ["--fail-closed", "--platform=windows", "--prune", "--adopt", "--no-bridge"])
def test_a_flag_that_printing_cannot_honour_is_refused(workspace, form, flag):
    workspace.claude_guard()
    refusal = workspace.cli("convert", "--to", form, flag, expect=2)
    assert flag.partition("=")[0] in refusal.stderr and not refusal.stdout
    assert "guard.py" in workspace.cli("convert", "--to", form, "--dry-run").stdout
