"""`convert --permissions`, and the note without it."""

import pytest

from hookshift import api
from tests.bridge.calls import call
from tests.workspace import Workspace, notes_with

SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
RULES = ["Bash(touch MARK*)", "Read(./secrets/**)"]
LOGGER = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}


def settle(workspace, *deny, file=SETTINGS, hooks=LOGGER, **more):
    workspace.write(file, {"permissions": {"deny": list(deny), **more}, "hooks": hooks})


def carry(workspace, *flags, to="gemini-cli", expect=0):
    return workspace.convert("claude-code", to, "--permissions", *flags, expect=expect)


def shell(workspace, command, agent="gemini-cli"):
    return workspace.shell(agent, command).verdict


def test_without_the_flag_one_note_counts_the_rules(workspace):
    settle(workspace, *RULES, "Write(never-applied)", ask=["WebFetch"], allow=["Bash(ls)"])
    (note,) = notes_with(workspace.convert("claude-code", "gemini-cli,codex"), code="policy")
    assert note["message"].startswith("3 permission rules") and "--permissions" in note["remedy"]
    assert shell(workspace, "touch MARK") == "pass"
    assert "3 permission rules" in workspace.cli("audit", "--to", "codex").output


@pytest.mark.parametrize("agent", ["gemini-cli", "cursor", "qwen-code"])
def test_with_the_flag_the_calls_are_refused(workspace, agent):
    settle(workspace, *RULES)
    carry(workspace, to=agent)
    assert [shell(workspace, each, agent) for each in ("true && touch MARK", "touch x")] == ["deny", "pass"]
    reads = [call(workspace, agent, "file_read", path=str(workspace / each)) for each in ("secrets/a/b", "a/b")]
    assert [each.verdict for each in reads] == ["deny", "pass"]
    assert not notes_with(workspace.convert("claude-code", agent), field="permissions")


def test_an_agent_that_reads_through_its_shell_keeps_a_read_rule(workspace):
    settle(workspace, *RULES)
    carry(workspace, to="codex")
    assert shell(workspace, "sed -n 1,9p secrets/a/b", "codex") == "deny"


def test_rules_alone_are_enough_to_convert(workspace):
    settle(workspace, *RULES, hooks={})
    assert "--permissions" in workspace.cli("convert", "--to", "gemini-cli", expect=2).output
    workspace.cli("convert", "--to", "gemini-cli", "--permissions")
    assert shell(workspace, "touch MARK") == "deny"
    settle(workspace, hooks={})
    workspace.cli("convert", "--to", "gemini-cli", "--permissions", "--prune")
    assert shell(workspace, "touch MARK") == "pass"


def test_allow_rules_are_never_carried(workspace):
    settle(workspace, allow=["Bash(ls *)"])
    assert notes_with(carry(workspace), field="permissions")
    assert "policy" not in workspace.read(".hookshift/hooks.yaml")


def test_a_denial_beats_a_narrower_ask(workspace):
    settle(workspace, "Bash(git push *)", ask=["Bash(git push origin)", "Bash(git commit *)"])
    carry(workspace, to="qwen-code")
    assert [shell(workspace, each, "qwen-code") for each in ("git push origin", "git commit")] == ["deny", "ask"]


def test_converting_again_follows_the_source_and_removes_only_on_request(workspace):
    settle(workspace, "Bash(a *)", "Bash(b *)")
    carry(workspace)
    assert workspace.cli_json("convert", "--to", "gemini-cli", "--permissions")["files"] == []
    settle(workspace, "Bash(b *)", "Bash(c *)")
    (note,) = notes_with(workspace.convert("claude-code", "gemini-cli", "--prune"), field="permissions")
    assert note["message"].startswith("1 permission rule ")
    assert notes_with(carry(workspace), code="source-vanished")
    assert [shell(workspace, each) for each in "abc"] == ["deny"] * 3
    carry(workspace, "--prune")
    assert [shell(workspace, each) for each in "abc"] == ["pass", "deny", "deny"]


def test_a_check_names_a_new_rule_and_uninstall_keeps_the_only_copy_of_one(workspace):
    settle(workspace, "Bash(a *)")
    carry(workspace)
    assert not notes_with(workspace.cli_json("sync", "--check")["notes"], code="source-changed")
    settle(workspace, "Bash(b *)")
    assert notes_with(workspace.cli_json("sync", "--check", expect=None)["notes"], code="source-changed")
    workspace.cli("uninstall")
    assert "a *" in workspace.read(".hookshift/hooks.yaml")


def test_git_ignored_rules_are_carried_only_by_name_and_outlast_their_file(workspace):
    settle(workspace, "Bash(a *)")
    settle(workspace, "Bash(private *)", file=LOCAL, hooks={})
    assert notes_with(carry(workspace), code="local-skipped")
    assert "private" not in workspace.read(".hookshift/hooks.yaml")
    workspace.cli("convert", workspace / LOCAL, "--to", "gemini-cli", "--permissions")
    (workspace / LOCAL).unlink()
    carry(workspace, "--prune")
    assert [shell(workspace, each) for each in ("a", "private")] == ["deny", "deny"]


@pytest.mark.parametrize("rule", ["Bash(run_in_background:true)", "Read(../x)", "Bash(open", "NoSuchTool"])
def test_a_rule_that_is_not_carried_is_a_lost_guard(workspace, rule):
    settle(workspace, rule, *RULES)
    assert [note["field"] for note in notes_with(carry(workspace, expect=1), guard_lost=True)] == [rule]
    (note,) = notes_with(workspace.convert("claude-code", "gemini-cli"), field="permissions")
    assert rule in note["message"] and not note["remedy"]


def test_a_rule_that_its_own_agent_ignores_is_said_to_be_dead(workspace):
    settle(workspace, "Write(*.lock)", *RULES)
    (note,) = notes_with(carry(workspace), field="Write(*.lock)")
    assert (note["status"], note["remedy"]) == ("action", "Write Edit(*.lock).")


@pytest.mark.parametrize(
    ("rule", "refused", "passed"),
    [
        ("mcp__notes", {"server": "notes", "name": "add"}, {"server": "other", "name": "add"}),
        ("mcp__notes__drop", {"server": "notes", "name": "drop"}, {"server": "notes", "name": "add"}),
        ("mcp__notes__dr*", {"server": "notes", "name": "drop"}, {"server": "notes", "name": "add"}),
        ("WebFetch(domain:*.example.com)", {"url": "https://a.example.com/x"}, {"url": "https://example.com/x"}),
    ],
)
def test_mcp_names_and_domains(workspace, rule, refused, passed):
    settle(workspace, rule)
    carry(workspace, to="qwen-code")
    kind = "web_fetch" if "url" in refused else "mcp"
    assert [call(workspace, "qwen-code", kind, **each).verdict for each in (refused, passed)] == ["deny", "pass"]


def test_a_path_from_the_top_of_user_settings_starts_in_their_folder(home):
    settle(Workspace(home), "Read(/secret)")
    assert "under: ~/.claude" in api.export(scope="user", permissions=True).text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--to", "codex", "--no-bridge"), "--no-bridge"),
        (("--to", "hif"), "no tool policies"),
        (("--to", "codex", "--from", "cline"), "cannot read the rules of Cline"),
    ],
)
def test_what_the_flag_cannot_go_with(workspace, flags, cause):
    settle(workspace, *RULES)
    assert cause in workspace.cli("convert", "--permissions", *flags, expect=2).output


@pytest.mark.parametrize("saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_settings_saved_on_windows(workspace, saved):
    settle(workspace, *RULES)
    workspace.write(SETTINGS, saved(workspace.read(SETTINGS)))
    carry(workspace)
    assert shell(workspace, "touch MARK") == "deny"
