"""--from with more than one agent."""

import pytest

from hookshift import api
from tests.workspace import notes_with

HOOK, PLUGIN = ".clinerules/hooks/PreToolUse", ".cline/plugins/guard.js"
FILE_GUARD = """#!/bin/sh\nif grep -q MARK; then echo '{"cancel":true,"errorMessage":"no"}'; fi\n"""
PLUGIN_GUARD = """export default {
  name: "guard",
  manifest: { capabilities: ["hooks"] },
  hooks: { beforeTool(call) { if (JSON.stringify(call).includes("OTHER")) return { skip: true, reason: "no" } } },
}
"""


@pytest.fixture
def both_forms(workspace):
    workspace.write(HOOK, FILE_GUARD, executable=True)
    workspace.write(PLUGIN, PLUGIN_GUARD)
    return workspace


@pytest.mark.parametrize("words", [["--from", "cline,cline-plugin"], ["--from", "cline", "--from", "cline-plugin"]])
def test_several_sources_are_carried_at_once(both_forms, words):
    result = both_forms.cli_json("convert", *words, "--to", "codex")
    assert [hook["origin"]["file"] for hook in result["hooks"]] == [HOOK, PLUGIN]
    assert not notes_with(result["notes"], code="left-behind")
    verdicts = [both_forms.shell("codex", f"touch {word}").verdict for word in ("MARK", "OTHER", "fine")]
    both_forms.fire("codex", "session_end")
    assert verdicts == ["deny", "deny", "pass"]


def test_the_library_takes_several_sources(both_forms):
    given = {"source": ["cline", "cline-plugin"], "folder": both_forms.root}
    assert len(api.export(**given).hooks) == len(api.audit(to="codex", **given).hooks) == 2
    assert len(api.convert(to="codex", **given).hooks) == 2
    with pytest.raises(api.HookshiftError, match="one agent's file"):
        api.convert(both_forms / HOOK, to="codex", **given)


def test_a_file_that_two_sources_load_is_carried_once(workspace):
    workspace.write(".github/hooks/a.json", {"hooks": {"PreToolUse": [{"type": "command", "command": "true"}]}})
    assert len(workspace.cli_json("convert", "--from", "vs-code-copilot,copilot-cli", "--to", "codex")["hooks"]) == 1


def test_sources_without_hooks_and_a_pack_of_several_are_refused(workspace):
    assert "Cline or Codex" in workspace.cli("convert", "--from", "cline,codex", "--to", "pi", expect=2).stderr
    assert "takes one" in workspace.cli("install", "pack", "--from", "cline,codex", "--to", "pi", expect=2).stderr
