import pytest


def status_with(workspace, field):
    workspace.claude_hooks("exit 2", matcher="Bash", **field)
    (hook,) = workspace.cli_json("audit", "--to", "qwen-code")["hooks"]
    return hook["targets"]["qwen-code"]["status"]


@pytest.mark.parametrize(
    "field",
    [{"statusMessage": "Checking"}, {"_acme": True}, {"x-acme": {"v": 1}}, {"managedBy": "acme"}, {"once": False}],
)
def test_a_cosmetic_field_is_kept_and_changes_nothing(workspace, field):
    assert status_with(workspace, field) == "translated"
    (hook,) = workspace.cli_json("convert", "--to", "qwen-code", "--strict")["hooks"]
    assert hook["extra"] == field
    assert workspace.shell("qwen-code", "ls").verdict == "deny"


@pytest.mark.parametrize("field", [{"retries": 3}, {"sourceOfTruth": "x"}, {"additionalContextLimit": 10}])
def test_a_key_that_may_be_a_setting_is_still_a_difference(workspace, field):
    assert status_with(workspace, field) == "approximated"
