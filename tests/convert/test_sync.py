import pytest

from tests.workspace import notes_with

MANIFEST = ".hookshift/hooks.yaml"
BY_HAND = """# Ours.
targets: [codex, cline]   # for now
hooks:
  - name: no-mark  # é
    event: before_tool_execute
    tools: [shell]
    run: "grep -q MARK && exit 2 || true"
"""


@pytest.mark.parametrize("text", [BY_HAND, "\ufeff" + BY_HAND.replace("\n", "\r\n")], ids=["plain", "from Windows"])
def test_a_manifest_written_by_hand_is_enough_and_stays_as_it_is(workspace, text):
    workspace.write(MANIFEST, text)
    before = workspace.snapshot()
    workspace.cli("sync", "--check", expect=1)
    assert workspace.snapshot() == before
    workspace.cli("sync")
    workspace.cli("sync", "--check")
    assert [workspace.shell("codex", command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def test_converting_into_a_manifest_keeps_what_the_user_wrote(workspace):
    workspace.write(MANIFEST, BY_HAND)
    workspace.claude_hooks("true")
    workspace.convert("claude-code", "gemini-cli")
    text = workspace.read(MANIFEST)
    assert text.startswith("# Ours.\n") and "# for now" in text and BY_HAND.partition("hooks:")[2] in text


def test_removing_a_target_removes_its_entries(workspace):
    workspace.write(MANIFEST, BY_HAND)
    workspace.cli("sync")
    workspace.write(MANIFEST, BY_HAND.replace(", cline", ""))
    workspace.cli("sync")
    assert not (workspace / ".clinerules").exists()
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def test_check_reports_a_source_that_has_changed(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    workspace.cli("sync", "--check")
    workspace.claude_guard(timeout=9)
    assert notes_with(workspace.cli_json("sync", "--check", expect=1)["notes"], code="source-changed", hook="guard")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("sync", "--check")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tools:", "tool:", ":6: unknown key 'tool'. Did you mean tools?"),
        ("[shell]", "[Bash]", ":6: unknown tool 'Bash'. Did you mean shell?"),
        ("tools: [shell]", "matcher: Bash", ":6: a canonical hook chooses its tools"),
        ("before_tool_execute", "PreToolUse", ":5: unknown event 'PreToolUse'. Write before_tool_execute."),
        ("cline]", "clin]", ":2: unknown agent 'clin'"),
        ("tools: [shell]", "timeout: soon", ":6: timeout: 'soon' is not of type 'number'"),
        ("tools: [shell]", "speaks: cline/old", ":6: no hook can speak 'cline/old'"),
        ("[codex, cline]", "[]", "names no targets"),
    ],
)
def test_a_typo_is_refused_with_its_line(workspace, old, new, message):
    workspace.write(MANIFEST, BY_HAND.replace(old, new))
    assert message in workspace.cli("sync", expect=2).stderr


def test_aliases_cannot_blow_the_manifest_up(workspace):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    workspace.write(MANIFEST, "\n".join(["k0: &k0 x", *levels]))
    assert "aliases" in workspace.cli("sync", expect=2).stderr
