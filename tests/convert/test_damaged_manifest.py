"""A manifest that has lost its content takes no guard away, and a hook that is removed on purpose is named."""

import shutil

import pytest

from tests.workspace import Workspace, notes_with

MANIFEST, LEDGER = ".hookshift/hooks.yaml", ".hookshift/ledger.json"
GUARD = {"name": "no-mark", "event": "before_tool_execute", "tools": ["shell"], "run": "! grep -q MARK || exit 2"}
BLANKS = {"missing": None, "0 bytes": "", "comments": "# hooks\n\n", "version": "version: 1\n"}


@pytest.fixture
def pack(workspace):
    pack = Workspace(workspace / "team")
    pack.write("hooks.yaml", {"hooks": [GUARD]})
    return pack


@pytest.mark.parametrize("blank", BLANKS)
def test_no_command_takes_a_blank_manifest_for_a_wish(workspace, pack, blank):
    workspace.manifest(["codex", "cline"], GUARD)
    workspace.cli("sync")
    workspace.claude_hooks("true")
    if BLANKS[blank] is None:
        (workspace / MANIFEST).unlink()
    else:
        workspace.write(MANIFEST, BLANKS[blank])
    before = workspace.snapshot()
    for command in (
        ["sync"],
        ["sync", "--force"],
        ["sync", "--check"],
        ["convert", "--from", "claude-code", "--to", "codex"],
        ["install", pack.root, "--to", "codex"],
        ["uninstall", "--agent", "cline"],
    ):
        assert MANIFEST in workspace.cli(*command, expect=2).stderr
    assert workspace.cli("status", expect=None).exit_code != 0
    assert workspace.snapshot() == before
    assert workspace.shell("codex", "touch MARK").verdict == "deny"
    workspace.cli("uninstall")
    assert not (workspace / ".codex").exists()


def test_converting_again_restores_a_deleted_manifest(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    text = workspace.read(MANIFEST)
    (workspace / MANIFEST).unlink()
    workspace.convert("claude-code", "codex")
    assert workspace.read(MANIFEST) == text


@pytest.mark.parametrize("has_ledger", [True, False])
@pytest.mark.parametrize("way", ["deleted", "switched off", "target dropped"])
def test_a_guard_that_is_removed_on_purpose_is_named(workspace, way, has_ledger):
    other = {"name": "greet", "event": "session_start", "run": "true"}
    workspace.manifest(["codex", "gemini-cli"], GUARD, other)
    assert not notes_with(workspace.cli_json("sync")["notes"], code="hook-removed")
    if not has_ledger:
        (workspace / LEDGER).unlink()
    guards = {"deleted": [], "switched off": [GUARD | {"enabled": False}], "target dropped": [GUARD]}[way]
    workspace.manifest(["gemini-cli"] if way == "target dropped" else ["codex", "gemini-cli"], *guards, other)
    [note] = notes_with(workspace.cli_json("sync", "--force")["notes"], code="hook-removed", hook="no-mark")
    assert "Codex" in note["message"] and ("Gemini" in note["message"]) == (way != "target dropped")
    assert workspace.shell("codex", "touch MARK").verdict == "pass"
    assert not notes_with(workspace.cli_json("sync")["notes"], code="hook-removed")


def test_a_plain_entry_and_a_hook_of_a_pack_are_named_too(workspace, pack):
    workspace.manifest(["codex"], GUARD | {"bridge": False, "speaks": "codex"})
    pack.write("hooks.yaml", {"hooks": [GUARD, GUARD | {"name": "other", "run": "true"}]})
    workspace.cli("install", pack.root, "--to", "codex")
    pack.write("hooks.yaml", {"hooks": [GUARD]})
    workspace.manifest(["codex"], packs=[{"name": "team"}])
    notes = notes_with(workspace.cli_json("sync")["notes"], code="hook-removed")
    assert {note["hook"] for note in notes} == {"no-mark", "team/other"}


def test_a_missing_pack_with_a_missing_ledger(workspace, pack):
    workspace.cli("install", pack.root, "--to", "codex")
    shutil.rmtree(pack.root)
    (workspace / LEDGER).unlink()
    before = workspace.snapshot()
    assert "team/no-mark" in workspace.cli("sync", "--force", expect=2).stderr
    assert workspace.snapshot() == before


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_displaced_hook_is_named_if_its_file_has_gone(workspace, is_deleted):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\nexit 0\n", True)
    workspace.manifest(["cline"], GUARD)
    workspace.cli("sync")
    [aside] = workspace.json(LEDGER)["asides"].values()
    if is_deleted:
        (workspace / aside).unlink()
    workspace.manifest(["cline"], GUARD | {"event": "before_prompt"})
    assert bool(notes_with(workspace.cli_json("sync")["notes"], code="hook-removed", hook=aside)) == is_deleted


def test_the_summary_of_a_removal_gives_no_all_clear(workspace):
    workspace.manifest(["codex"], GUARD)
    assert "No guard is lost" in workspace.cli("sync").stdout
    workspace.manifest(["codex"])
    said = workspace.cli("sync").stdout
    assert "1 hook is taken out" in said and "no-mark" in said and "No guard is lost" not in said
