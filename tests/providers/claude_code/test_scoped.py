import re

import pytest

from tests.workspace import GUARD, notes_with

SKILL = ".claude/skills/deploy/SKILL.md"
TEXT = """\
---
name: deploy
description: Ships it
hooks:
  PreToolUse:
    - matcher: Bash

      hooks:
        - type: command
          command: python3 "$CLAUDE_PLUGIN_ROOT/guard.py"
          once: true
          statusMessage: on
model: haiku
---
Steps

---
hooks: not these
"""
STOP = "---\nhooks:\n  Stop:\n  - hooks:\n    - {type: command, command: exit 2, once: true}\n---\n"


@pytest.fixture
def skill(workspace):
    workspace.write(SKILL, TEXT)
    workspace.write(".claude/skills/deploy/guard.py", GUARD)
    return workspace


@pytest.mark.parametrize(
    "saved",
    [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("Ships it", "Use it: when <x> says: go")],
    ids=["clean", "bom", "crlf", "description that is not YAML"],
)
def test_a_skills_hook_is_listed_with_its_line(skill, saved):
    skill.write(SKILL, saved)
    (hook,) = skill.cli_json("list")["hooks"]
    assert (hook["file"], hook["line"], hook["only_in"], hook["once"]) == (SKILL, 9, "the skill deploy", True)
    assert hook["extra"] == {"statusMessage": "on"}


def test_it_is_not_widened_until_the_manifest_says_so(skill):
    notes = skill.convert("claude-code", "gemini-cli", expect=1)
    assert notes_with(notes, code="scoped", guard_lost=True)
    assert skill.shell("gemini-cli", "touch MARK").verdict == "pass"
    skill.write(".hookshift/hooks.yaml", re.sub(r" *only_in:.*\n", "", skill.read(".hookshift/hooks.yaml")))
    skill.cli("sync")
    assert "the guard says no" in skill.shell("gemini-cli", "touch MARK").reason


def test_a_subagents_stop_is_the_subagents_and_its_once_is_ignored(workspace):
    workspace.write(".claude/agents/team/reviewer.md", STOP)
    (hook,) = workspace.cli_json("list")["hooks"]
    assert (hook["event"], hook["only_in"]) == ("subagent_stop", "the subagent reviewer")
    assert "once" not in hook and "plugin_root" not in hook


def test_a_command_file_is_a_skill_without_a_folder(workspace):
    workspace.write(".claude/commands/ship.md", STOP)
    (hook,) = workspace.cli_json("list")["hooks"]
    assert (hook["event"], hook["only_in"], hook.get("plugin_root")) == ("agent_stop", "the skill ship", None)


@pytest.mark.parametrize("named", ["elsewhere/deploy/SKILL.md", "elsewhere/deploy", "elsewhere"])
def test_a_skill_can_be_named(workspace, named):
    workspace.write("elsewhere/deploy/SKILL.md", TEXT)
    (hook,) = workspace.cli_json("list", workspace / named)["hooks"]
    assert hook["plugin_root"] == "elsewhere/deploy"


def test_a_plugins_skill_has_the_plugins_root(workspace):
    workspace.write("p/.claude-plugin/plugin.json", {"name": "p"})
    workspace.write("p/skills/deploy/SKILL.md", TEXT)
    (hook,) = workspace.cli_json("list", workspace / "p")["hooks"]
    assert (hook["plugin_root"], hook["only_in"]) == ("p", "the skill deploy")


def test_a_pack_keeps_its_settings_hooks_beside_a_skills(workspace, tmp_path):
    pack = type(workspace)(tmp_path / "pack")
    pack.claude_guard()
    pack.write(SKILL, STOP)
    notes = workspace.cli_json("install", pack.root, "--to", "codex")["notes"]
    assert notes_with(notes, code="scoped")
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def test_a_broken_skill_is_noted_and_holds_nothing_else_up(workspace):
    workspace.claude_guard()
    workspace.write(SKILL, "---\nname: x\nhooks:\n  Stop: [\n---\n")
    workspace.write(".claude/skills/other/SKILL.md", b"---\nname: caf\xe9: [\n---\nhooks: in the text\n")
    (note,) = notes_with(workspace.convert("claude-code", "codex"), code="bad-entry")
    assert note["message"].startswith(f"{SKILL}:")
    assert workspace.shell("codex", "touch MARK").verdict == "deny"
