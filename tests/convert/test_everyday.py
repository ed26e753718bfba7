"""The jobs that come after the first conversion: repeating it, a hook's own targets, and names."""

import shlex

import pytest

from hookshift import api
from tests.workspace import Workspace

MANIFEST = ".hookshift/hooks.yaml"
SETTINGS = ".claude/settings.json"


def refusing(word):
    return f"grep -q {word} && exit 2; exit 0"


def add_hook(workspace, command, event="PreToolUse", **handler):
    settings = workspace.json(SETTINGS) if (workspace / SETTINGS).exists() else {"hooks": {}}
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": command, **handler}]}
    settings["hooks"].setdefault(event, []).append(group)
    workspace.write(SETTINGS, settings)


def verdicts(workspace, agent, *words):
    return [workspace.shell(agent, f"touch {word}").verdict for word in words]


@pytest.fixture
def converted(workspace):
    add_hook(workspace, refusing("FIRST"))
    workspace.convert("claude-code", "codex,gemini-cli")
    return workspace


def test_convert_alone_brings_a_new_hook_to_every_target(converted):
    add_hook(converted, refusing("SECOND"))
    converted.cli("convert")
    for agent in ("codex", "gemini-cli"):
        assert verdicts(converted, agent, "FIRST", "SECOND", "other") == ["deny", "deny", "pass"]


@pytest.mark.parametrize("flags", [(), ("--fail-closed",), ("--no-bridge", "--allow-loss"), ("--adopt",)])
def test_convert_alone_does_what_the_whole_command_would(workspace, tmp_path, flags):
    projects = [workspace, Workspace(tmp_path / "spelt-out")]
    for project in projects:
        add_hook(project, refusing("FIRST"))
        project.convert("claude-code", "codex", *flags)
        assert project.cli_json("convert", "--allow-loss")["files"] == []
        add_hook(project, refusing("SECOND"))
    projects[0].cli("convert", "--allow-loss")
    projects[1].convert("claude-code", "codex", *flags)
    assert projects[0].snapshot() == projects[1].snapshot()


def test_convert_alone_repeats_a_conversion_of_a_folder(workspace):
    workspace.write("tools/guards/g.sh", refusing("FIRST"))
    inner = Workspace(workspace / "tools/guards")
    add_hook(inner, 'sh "$CLAUDE_PROJECT_DIR/g.sh"')
    workspace.cli("convert", inner.root, "--to", "codex")
    assert workspace.cli_json("convert")["files"] == []
    inner.write("h.sh", refusing("SECOND"))
    add_hook(inner, 'sh "$CLAUDE_PROJECT_DIR/h.sh"')
    workspace.cli("convert")
    assert verdicts(workspace, "codex", "FIRST", "SECOND", "other") == ["deny", "deny", "pass"]


def test_convert_alone_keeps_the_hooks_of_a_deleted_source_until_prune(converted):
    (converted / SETTINGS).unlink()
    converted.cli("convert")
    assert verdicts(converted, "codex", "FIRST") == ["deny"]
    assert converted.cli_json("convert", "--prune")["hooks"] == []


def test_without_a_manifest_it_gives_a_command_that_works(workspace):
    add_hook(workspace, refusing("FIRST"))
    workspace.write(".gemini/settings.json", "{}")
    before = workspace.snapshot()
    said = workspace.cli("convert", expect=2).stderr
    assert "found 1 hook of Claude Code" in said and workspace.snapshot() == before
    workspace.cli(*shlex.split(said.splitlines()[-1])[1:])
    assert verdicts(workspace, "gemini-cli", "FIRST") == ["deny"]


@pytest.mark.parametrize(("command", "expect"), [("sync", 0), ("status", None)])
def test_a_hook_that_the_manifest_lacks_is_named(converted, command, expect):
    assert "hookshift convert" not in converted.cli(command, expect=expect).stdout
    add_hook(converted, "./second.sh")
    said = " ".join(converted.cli(command, expect=expect).stdout.split())
    assert "second: It was added to .claude/settings.json" in said and "Run hookshift convert." in said


def test_a_new_hook_file_is_named_too(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho '{}'\n").chmod(0o755)
    workspace.convert("cline", "codex")
    workspace.write(".clinerules/hooks/PostToolUse", "#!/bin/sh\necho '{}'\n").chmod(0o755)
    assert [note.hook for note in api.sync(folder=workspace.root).notes if note.code == "source-changed"] == [
        "PostToolUse"
    ]
    workspace.cli("convert")
    workspace.cli("sync", "--check")


def test_a_hook_runs_only_in_its_own_targets(workspace):
    everywhere = {"name": "all", "event": "before_tool_execute", "run": refusing("FIRST")}
    narrow = {**everywhere, "name": "one", "run": refusing("SECOND"), "targets": ["codex", "qwen-code"]}
    workspace.manifest(["codex", "gemini-cli"], everywhere, narrow)
    workspace.cli("sync")
    assert verdicts(workspace, "codex", "FIRST", "SECOND") == ["deny", "deny"]
    assert verdicts(workspace, "gemini-cli", "FIRST", "SECOND") == ["deny", "pass"]
    assert verdicts(workspace, "qwen-code", "FIRST", "SECOND") == ["pass", "deny"]
    workspace.cli("uninstall", "--agent", "qwen-code")
    assert not (workspace / ".qwen").exists() and verdicts(workspace, "codex", "SECOND") == ["deny"]


def test_own_targets_outlast_a_change_in_the_source(converted):
    converted.write(MANIFEST, converted.read(MANIFEST).replace("    event:", "    targets: [codex]\n    event:"))
    converted.write(SETTINGS, converted.read(SETTINGS).replace("FIRST", "SECOND"))
    converted.cli("convert")
    assert verdicts(converted, "codex", "FIRST", "SECOND") == ["pass", "deny"]
    assert verdicts(converted, "gemini-cli", "SECOND") == ["pass"]


def test_a_misspelt_target_of_a_hook_is_an_error(workspace):
    workspace.manifest(["codex"], {"name": "one", "event": "agent_stop", "run": "true", "targets": ["codx"]})
    assert "codex" in workspace.cli("sync", expect=2).stderr


@pytest.mark.parametrize(
    ("command", "handler", "name"),
    [
        ("python3 hooks/protect.py", {}, "protect"),
        ("jq -r .tool_input.file_path | xargs prettier --write", {}, "prettier"),
        ("jq -r .tool_input.command >> commands.log", {}, "before-bash"),
        ("npx -y @team/lint-staged@2", {}, "lint-staged"),
        ("ls", {"statusMessage": "Checking the branch..."}, "checking-the-branch"),
    ],
)
def test_a_name_comes_from_the_script_or_the_purpose(workspace, command, handler, name):
    add_hook(workspace, command, **handler)
    assert [hook["name"] for hook in workspace.cli_json("list")["hooks"]] == [name]


def test_one_script_on_several_events_is_told_apart_by_event(workspace):
    for event in ("PreToolUse", "PostToolUse", "SessionStart"):
        add_hook(workspace, "./log.sh", event)
    names = [hook["name"] for hook in workspace.cli_json("list")["hooks"]]
    assert names == ["log", "log-after-bash", "log-session-start"]


def test_a_name_in_the_manifest_stays(converted):
    converted.write(MANIFEST, converted.read(MANIFEST).replace("name: before-bash", "name: grep"))
    assert [hook["name"] for hook in converted.cli_json("convert")["hooks"]] == ["grep"]


@pytest.fixture
def plugin(tmp_path):
    folder = Workspace(tmp_path / "downloads/1.0.0")
    folder.write(".claude-plugin/plugin.json", {"name": "team-guards"})
    handler = {"type": "command", "command": refusing("FIRST")}
    folder.write("hooks/hooks.json", {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}})
    return folder.root


@pytest.mark.parametrize(("flags", "name"), [((), "team-guards"), (("--name", "ours"), "ours")])
def test_a_pack_is_named_by_its_manifest_or_by_the_user_and_is_listed(workspace, plugin, flags, name):
    workspace.cli("install", plugin, "--to", "codex", *flags)
    assert verdicts(workspace, "codex", "FIRST") == ["deny"]
    assert f"Pack {name}\n  {name}/before-bash" in workspace.cli("list").stdout
    workspace.cli("uninstall", name)
    assert workspace.snapshot() == {}


def test_a_pack_that_was_named_after_its_folder_keeps_that_name(workspace, plugin):
    workspace.cli("install", plugin, "--to", "codex", "--name", "1.0.0")
    assert workspace.cli_json("install", plugin, "--to", "codex")["files"] == []


@pytest.mark.parametrize("name", ["../up", "a b", ""])
def test_a_packs_name_is_no_path(workspace, plugin, name):
    assert "cannot name a pack" in workspace.cli("install", plugin, "--to", "codex", "--name", name, expect=2).stderr
