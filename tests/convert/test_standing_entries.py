"""An agent may stop trusting an entry whose text changes, so more hooks leave that text alone."""

import pytest

from tests.workspace import notes_with

SETTINGS = {"codex": ".codex/hooks.json", "gemini-cli": ".gemini/settings.json", "cursor": ".cursor/hooks.json"}


def guard(word, **fields):
    run = f"grep -q {word} && echo no >&2 && exit 2; exit 0"
    return {"name": word.lower(), "event": "before_tool_execute", "speaks": "claude-code", "run": run, **fields}


def synced(workspace, targets, *hooks):
    workspace.manifest(targets, *hooks)
    return workspace.cli_json("sync")["notes"]


@pytest.mark.parametrize("agent", SETTINGS)
@pytest.mark.parametrize("added", [{"matcher": "Bash"}, {"matcher": "Write|Bash", "timeout": 900}])
def test_one_more_hook_changes_no_byte_of_the_settings(workspace, agent, added):
    first = guard("FIRST", matcher="Bash|Write", timeout=5)
    synced(workspace, [agent], first)
    settings = workspace.read(SETTINGS[agent])
    notes = synced(workspace, [agent], guard("SECOND", **added), first)
    assert workspace.read(SETTINGS[agent]) == settings and not notes_with(notes, code="untrusted")
    assert [workspace.shell(agent, word).verdict for word in ("FIRST", "SECOND", "ls")] == ["deny", "deny", "pass"]
    workspace.cli("sync", "--check")


@pytest.mark.parametrize("added", [{"matcher": "Write"}, {"matcher": "Bash", "on_failure": "block"}])
def test_an_entry_that_has_to_change_is_named(workspace, added):
    others = guard("FIRST", matcher="Bash"), guard("PROMPT", event="before_prompt")
    assert not notes_with(synced(workspace, ["codex"], *others), code="untrusted")
    (note,) = notes_with(synced(workspace, ["codex"], *others, guard("SECOND", **added)), code="untrusted")
    assert (note["target"], note["field"]) == ("codex", "PreToolUse")
    workspace.cli("sync", "--check")


def test_a_timeout_that_outgrows_the_entry_is_noted_until_a_forced_sync(workspace):
    def is_cut(notes):
        return notes_with(notes, field="timeout", hook="slow", status="approximated")

    synced(workspace, ["codex"], guard("FIRST"))
    settings = workspace.read(SETTINGS["codex"])
    assert is_cut(synced(workspace, ["codex"], guard("FIRST"), guard("SLOW", timeout=5000)))
    assert workspace.read(SETTINGS["codex"]) == settings
    assert workspace.json(".hookshift/routes/codex.json")["events"]["PreToolUse"]["seconds"] < 3600
    notes = workspace.cli_json("sync", "--force")["notes"]
    assert not is_cut(notes) and notes_with(notes, code="untrusted")
    assert workspace.json(SETTINGS["codex"])["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] > 5000
    workspace.cli("sync", "--check")
