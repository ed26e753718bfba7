"""An agent that loads no hooks from a project: what project scope says, and the commands that it gives."""

import shlex

import pytest
from click.testing import CliRunner

from hookshift.canonical.tool import ToolCall
from hookshift.cli.main import main
from tests.workspace import Workspace, notes_with

KIMI, USER = "kimi-code", ("--scope", "user")
RULE = {"tools": ["file_write"], "path": "secrets/*", "decision": "deny"}


@pytest.fixture
def workspace(tmp_path):
    project = Workspace(tmp_path / "my proj's $x")
    project.claude_guard()
    return project


def commands_in(text):
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("  hookshift ")]


def follow(result):
    """Runs the commands that a refusal gives."""
    assert "user scope only" in result.output and commands_in(result.output)
    for words in commands_in(result.output):
        done = CliRunner().invoke(main, words)
        assert done.exit_code == 0, done.output


def verdict(workspace, command="touch MARK", **options):
    return workspace.shell(KIMI, command, **options).verdict


@pytest.mark.parametrize(
    "asked",
    [
        ("convert", "--to", KIMI),
        ("convert", "--to", f"codex,{KIMI}", "--allow-loss"),
        ("audit", "--to", KIMI),
        ("try", "--as", KIMI, "--shell", "ls"),
    ],
)
def test_naming_it_changes_nothing_and_gives_a_command_that_guards_this_project_alone(workspace, tmp_path, asked):
    before = workspace.snapshot()
    follow(workspace.cli(*asked, expect=2))
    assert workspace.snapshot() == before
    (workspace / "sub").mkdir()
    assert [verdict(workspace), verdict(workspace, cwd="sub"), verdict(workspace, "ls")] == ["deny", "deny", "pass"]
    assert verdict(Workspace(f"{workspace.root}2")) == "pass"
    elsewhere = ToolCall("shell", {"command": "touch MARK"}).with_options({"folder": str(tmp_path)})
    assert workspace.fire(KIMI, call=elsewhere).verdict == "deny"


def test_a_pack_or_a_file_that_is_named_goes_to_every_project(workspace, tmp_path):
    other = Workspace(tmp_path / "other")
    follow(other.cli("install", workspace.root, "--to", KIMI, "--fail-closed", expect=2))
    assert verdict(other) == "deny"
    file = other.write("given.json", {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2"}]}]}})
    follow(other.cli("convert", file, "--from", "claude-code", "--to", KIMI, expect=2))
    assert verdict(other, "ls") == "deny"


def test_each_of_several_sources_gets_a_command(workspace):
    hooks = {
        "PreToolUse": [{"hooks": [{"type": "command", "command": "grep -q OTHER && echo no >&2 && exit 2; true"}]}]
    }
    workspace.write(".codex/hooks.json", {"hooks": hooks})
    follow(workspace.cli("convert", "--from", "claude-code,codex", "--to", KIMI, expect=2))
    assert [verdict(workspace), verdict(workspace, "touch OTHER")] == ["deny", "deny"]


def test_a_converted_project_brings_its_policy_and_its_packs(workspace, tmp_path):
    pack = Workspace(tmp_path / "pack")
    pack.write("word", "PACKED")
    run = 'grep -qf "$HOOKSHIFT_PACK_DIR/word" && echo no >&2 && exit 2; true'
    pack.write("hooks.yaml", {"version": 1, "hooks": [{"name": "packed", "event": "before_tool_execute", "run": run}]})
    workspace.manifest(["codex"], policy={"rules": [RULE]})
    workspace.convert("claude-code", "codex")
    workspace.cli("install", pack.root, "--to", "codex")
    follow(workspace.cli("convert", "--to", KIMI, expect=2))
    (workspace / "sub").mkdir()
    assert [verdict(workspace, word) for word in ("MARK", "PACKED", "ls")] == ["deny", "deny", "pass"]
    assert workspace.file(KIMI, "file_write", "secrets/a", cwd="sub").verdict == "deny"
    assert Workspace(tmp_path / "other").file(KIMI, "file_write", "secrets/a").verdict == "pass"


def test_a_linked_hook_has_the_real_folder_as_its_project(workspace):
    workspace.write("lib/word", "")
    workspace.write(
        "g.sh", 'cat "$CLAUDE_PROJECT_DIR"/lib/word; echo "$CLAUDE_PROJECT_DIR" >&2; exit 2', executable=True
    )
    workspace.claude_hooks('sh "$CLAUDE_PROJECT_DIR"/g.sh')
    follow(workspace.cli("convert", "--to", KIMI, expect=2))
    assert workspace.shell(KIMI, "ls", cwd="lib").reason == str(workspace.root)


@pytest.mark.parametrize("command", ["sync", "verify"])
def test_a_manifest_that_names_it_is_refused_until_it_is_taken_out(workspace, command):
    workspace.convert("claude-code", "codex")
    workspace.write(
        ".hookshift/hooks.yaml", workspace.read(".hookshift/hooks.yaml").replace("[codex", f"[{KIMI}, codex")
    )
    follow(workspace.cli(command, expect=2))
    assert "user scope only" in " ".join(workspace.cli("status", expect=1).output.split())
    workspace.cli("uninstall", "--agent", KIMI)
    workspace.cli("sync", "--check")
    assert workspace.shell("codex", "touch MARK").verdict == verdict(workspace) == "deny"


def test_all_leaves_it_out_and_says_so(workspace, home):
    for folder in (".kimi-code", ".codex"):
        (home / folder).mkdir()
    notes = workspace.convert("claude-code", "all", "--allow-loss")
    assert notes_with(notes, code="user-scope-only") and not notes_with(notes, target=KIMI)
    assert KIMI not in workspace.read(".hookshift/hooks.yaml")
    for flags in ((), ("--to", "all")):
        assert KIMI not in workspace.cli_json("audit", *flags, expect=None)["hooks"][0]["targets"]


def test_the_projects_status_says_when_it_is_not_linked(workspace, home):
    (home / ".kimi-code").mkdir()
    assert notes_with(workspace.cli_json("status")["notes"], code="user-scope-only")
    workspace.link([KIMI])
    assert not notes_with(workspace.cli_json("status")["notes"], code="user-scope-only")
    workspace.claude_guard(matcher="Read")
    (note,) = notes_with(workspace.cli_json("status")["notes"], code="user-scope-only")
    assert "hookshift sync --scope user" in note["remedy"]


@pytest.mark.parametrize("is_converted", [False, True])
def test_a_linked_hook_has_its_projects_variables_and_none_of_a_plugin(workspace, is_converted):
    workspace.claude_hooks('echo "$WORD$CLAUDE_PLUGIN_ROOT$HOOKSHIFT_PACK_DIR" >&2; exit 2')
    workspace.write(".claude/settings.json", workspace.json(".claude/settings.json") | {"env": {"WORD": "mine"}})
    if is_converted:
        workspace.convert("claude-code", "codex")
    follow(workspace.cli("convert", "--to", KIMI, expect=2))
    assert workspace.shell(KIMI, "ls").reason == "mine"


def test_a_linked_hook_starts_in_its_own_folder(workspace):
    workspace.write("sub/word", "from sub")
    workspace.manifest(
        [KIMI], {"name": "g", "event": "before_tool_execute", "cwd": "sub", "run": "cat word >&2; exit 2"}
    )
    workspace.cli("sync")
    assert workspace.shell(KIMI, "ls").reason == "from sub"


def test_linking_says_that_permission_rules_stay_behind(workspace):
    rules = {"permissions": {"deny": ["Bash(rm *)"]}}
    workspace.write(".claude/settings.json", workspace.json(".claude/settings.json") | rules)
    assert "--permissions" in workspace.link([KIMI], "-v").output


def test_a_guard_that_is_gone_from_a_linked_project_is_not_dropped_in_silence(workspace):
    workspace.link([KIMI])
    (workspace / ".claude/settings.json").unlink()
    assert notes_with(workspace.cli_json("sync", *USER, expect=None)["notes"], code="source-vanished")
    assert verdict(workspace) == "deny"


def test_verify_plays_a_linked_projects_cases_in_that_project(workspace, tmp_path):
    workspace.manifest([KIMI], policy={"rules": [RULE]}, cases=[{"write": "secrets/a", "expect": "deny"}])
    workspace.cli("sync")
    Workspace(tmp_path / "other").cli("verify", *USER)


def test_uninstall_takes_the_link_away(workspace, home):
    follow(workspace.cli("convert", "--to", KIMI, expect=2))
    workspace.cli("uninstall", workspace.root, *USER)
    assert list(home.iterdir()) == [] and (workspace / ".claude/hooks/guard.py").exists()


@pytest.mark.parametrize("flags", [(), (*USER, "--copy")])
def test_only_inside_is_for_a_link_at_user_scope(workspace, flags):
    refused = workspace.cli("install", workspace.root, "--to", "codex", "--only-inside", *flags, expect=2)
    assert "--only-inside" in refused.output


def test_a_hook_that_only_the_agent_can_run_is_not_widened_to_every_project(workspace, home):
    workspace.write(
        ".claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "?"}]}]}}
    )
    assert "keep a hook to one folder" in " ".join(workspace.link(["qwen-code"], expect=1).output.split())
    assert not (home / ".qwen").exists()


def test_its_own_hooks_are_found_from_a_project(workspace, home, monkeypatch):
    Workspace(home).write(".kimi-code/config.toml", '[[hooks]]\nevent = "PreToolUse"\ncommand = "echo no >&2; exit 2"')
    monkeypatch.chdir(workspace.root)
    follow(workspace.cli("convert", "--from", KIMI, "--to", "codex", expect=2))
    assert [workspace.shell("codex", "ls", scope=scope).verdict for scope in ("user", "project")] == ["deny"] * 2
