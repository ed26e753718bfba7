import json
import shutil
import subprocess

import pytest

from hookshift import api
from tests.workspace import GUARD, Workspace, notes_with

TARGETS = "cline,codex,gemini-cli"
CLINE_GUARD = """#!/bin/sh
if grep -q '"toolName":"execute_command".*MARK'; then echo '{"cancel":true,"errorMessage":"cline says no"}'; fi
"""
MANIFEST = ".hookshift/hooks.yaml"


def manifest_hooks(workspace):
    return api.sync(check=True, folder=workspace.root).hooks


@pytest.mark.parametrize("agent", TARGETS.split(","))
def test_a_guard_holds_in_a_clone_with_an_awkward_name(workspace, tmp_path, agent):
    workspace.claude_guard()
    workspace.convert("claude-code", agent)
    clone = Workspace(shutil.move(workspace.root, tmp_path / "my proj's $x"))
    refused = clone.shell(agent, "touch MARK")
    assert (refused.verdict, refused.reason) == ("deny", "the guard says no")
    assert clone.file(agent, "file_write", "a.lock").verdict == "deny"
    assert clone.shell(agent, "ls").verdict == clone.file(agent, "file_write", "a.txt").verdict == "pass"


def test_the_same_bytes_wherever_and_however_often(tmp_path):
    first, second = Workspace(tmp_path / "one"), Workspace(tmp_path / "two é")
    for each in (first, second, second):
        each.claude_guard()
        files = each.cli_json("convert", "--from", "claude-code", "--to", TARGETS)["files"]
    assert files == []
    assert first.snapshot() == second.snapshot()


def test_there_and_back_wraps_nothing_twice(workspace):
    workspace.claude_hooks("echo run >> log")
    settings = workspace.read(".claude/settings.json")
    workspace.convert("claude-code", "gemini-cli")
    workspace.convert("gemini-cli", "claude-code")
    assert workspace.read(".claude/settings.json") == settings
    for agent in ("claude-code", "gemini-cli"):
        workspace.shell(agent, "ls")
    assert workspace.read("log") == "run\nrun\n"


def test_a_hook_returns_to_an_agent_that_no_longer_holds_it(workspace):
    workspace.claude_guard()
    settings = workspace.json(".claude/settings.json")
    settings["hooks"]["FileChanged"] = own = [{"matcher": ".env", "hooks": [{"type": "command", "command": "true"}]}]
    workspace.write(".claude/settings.json", settings)
    assert notes_with(workspace.convert("claude-code", "gemini-cli"), code="event", status="not-portable")
    (workspace / ".claude/settings.json").unlink()
    workspace.convert("gemini-cli", "claude-code")
    assert workspace.shell("claude-code", "touch MARK").verdict == "deny"
    assert workspace.json(".claude/settings.json")["hooks"]["FileChanged"] == own
    assert [hook["managed"] for hook in workspace.cli_json("list")["hooks"]] == [True] * 3


def test_a_vanished_hook_stays_until_it_is_pruned(workspace):
    mine = {"hooks": [{"type": "command", "command": "echo mine"}]}
    workspace.write(".codex/hooks.json", {"hooks": {"PreToolUse": [mine]}})
    workspace.claude_guard()
    for _ in range(2):
        workspace.cli("convert", "--to", "codex")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("sync")
    entries = workspace.json(".codex/hooks.json")["hooks"]["PreToolUse"]
    assert len(entries) == 2 and entries[0] == mine
    assert workspace.shell("codex", "touch MARK").verdict == "deny"
    workspace.cli("convert", "--to", "codex", "--prune")
    assert workspace.json(".codex/hooks.json") == {"hooks": {"PreToolUse": [mine]}}


def test_an_empty_source_leaves_the_target_alone(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    workspace.write(".claude/settings.json", {"hooks": None})
    before = workspace.snapshot()
    assert "nothing to convert" in workspace.cli("convert", "--from", "claude-code", "--to", "codex", expect=2).stderr
    assert workspace.snapshot() == before


def test_an_edit_of_the_source_updates_its_hook_and_keeps_the_comments(workspace):
    workspace.claude_guard(matcher="Write")
    workspace.convert("claude-code", "codex", "--fail-closed")
    workspace.write(MANIFEST, workspace.read(MANIFEST).replace("  - name: guard", "  # why\n  - name: mine  # renamed"))
    workspace.claude_guard(matcher="Bash")
    workspace.convert("claude-code", "codex")
    assert [(each["name"], each["matcher"], each["on_failure"]) for each in manifest_hooks(workspace)] == [
        ("mine", "Bash", "block")
    ]
    assert "  # why\n  - name: mine  # renamed\n" in workspace.read(MANIFEST)


def test_when_both_were_edited_the_manifest_wins(workspace):
    workspace.claude_guard(matcher="Write")
    workspace.convert("claude-code", "codex")
    workspace.write(MANIFEST, workspace.read(MANIFEST).replace("matcher: Write", "matcher: Bash"))
    workspace.claude_guard(matcher="Edit")
    assert notes_with(workspace.convert("claude-code", "codex"), code="both-edited", hook="guard")
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def test_pruning_keeps_the_comment_of_the_next_hook(workspace):
    workspace.claude_hooks("cat", "true")
    workspace.convert("claude-code", "codex")
    text = workspace.read(MANIFEST)
    workspace.write(MANIFEST, text.replace("  - name: before-tool-2", "  # about true\n  - name: before-tool-2"))
    workspace.claude_hooks("true")
    workspace.convert("claude-code", "codex", "--prune")
    assert "# about true" in workspace.read(MANIFEST)
    assert [hook["run"] for hook in manifest_hooks(workspace)] == ["true"]


def test_a_foreign_cline_hook_keeps_running_and_comes_back(workspace):
    workspace.write(
        ".clinerules/hooks/PreToolUse", "#!/bin/sh\ngrep -q OTHER && echo '{\"cancel\":true}'\nexit 0\n", True
    )
    workspace.claude_guard()
    before = workspace.snapshot()
    for _ in range(2):
        assert notes_with(workspace.convert("claude-code", "cline"), code="displaced")
    verdicts = [workspace.shell("cline", command).verdict for command in ("touch OTHER", "touch MARK", "ls")]
    assert verdicts == ["deny", "deny", "pass"]
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def test_a_displaced_cline_hook_still_serves_its_other_targets(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", CLINE_GUARD, True)
    workspace.convert("cline", "codex")
    workspace.claude_hooks("true")
    workspace.convert("claude-code", "cline")
    assert workspace.shell("codex", "touch MARK").reason == "cline says no"
    assert workspace.cli_json("convert", "--from", "cline", "--to", "codex")["files"] == []


TOML_GUARD = """# mine
model = "x"

[[hooks.PreToolUse]]
matcher = "Bash"

[[hooks.PreToolUse.hooks]]
type = "command"
command = "echo run >> log; python3 guard.py"

[other]
key = 1"""


@pytest.mark.parametrize("source", ["claude-code", "codex"])
def test_adopting_moves_the_hook_and_uninstall_moves_it_back(workspace, source):
    workspace.write("guard.py", GUARD)
    if source == "codex":
        workspace.write(".codex/config.toml", TOML_GUARD)
    else:
        workspace.claude_hooks("echo run >> log; python3 guard.py", matcher="Bash")
    before = workspace.snapshot()
    workspace.convert(source, "gemini-cli", "--adopt")
    assert all(hook["managed"] for hook in workspace.cli_json("list")["hooks"])
    assert workspace.shell(source, "touch MARK").verdict == "deny"
    assert workspace.read("log") == "run\n"
    (workspace / "log").unlink()
    assert workspace.cli_json("convert", "--from", source, "--to", "gemini-cli", "--prune")["files"] == []
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def test_an_adopted_hook_comes_back_beside_later_edits(workspace):
    workspace.claude_guard()
    original = workspace.json(".claude/settings.json")["hooks"]["PreToolUse"]
    workspace.convert("claude-code", "codex", "--adopt")
    settings, later = workspace.json(".claude/settings.json"), {"hooks": [{"type": "command", "command": "true"}]}
    settings["hooks"]["PreToolUse"].append(later)
    workspace.write(".claude/settings.json", settings)
    workspace.cli("uninstall", "--agent", "claude-code")
    assert workspace.json(".claude/settings.json")["hooks"]["PreToolUse"] == [later, *original]
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def test_a_lost_guard_exits_1_unless_allowed(workspace):
    workspace.claude_hooks("exit 2", matcher="Read")
    assert notes_with(workspace.convert("claude-code", "codex", expect=1), guard_lost=True)
    workspace.convert("claude-code", "codex", "--allow-loss")
    assert "GUARD LOST" in workspace.read(".hookshift/NOTES.md")


def test_strict_fails_only_on_what_is_inexact(workspace):
    workspace.claude_guard(matcher="Bash")
    workspace.convert("claude-code", "gemini-cli", "--strict")
    workspace.convert("claude-code", "cline", "--strict", expect=1)


@pytest.mark.parametrize(
    ("settings", "code"), [({"hooksConfig": {"enabled": False}}, "hooks-off"), ('{"a": 1,}', "file-dropped")]
)
def test_a_target_file_that_would_not_run_loses_the_guard(workspace, settings, code):
    workspace.claude_guard()
    workspace.write(".gemini/settings.json", settings)
    assert notes_with(workspace.convert("claude-code", "gemini-cli", expect=1), code=code, guard_lost=True)


def test_no_bridge_writes_plain_entries_and_is_undone_by_converting_again(workspace):
    workspace.write("guard.sh", "grep -q MARK && { echo no >&2; exit 2; }\nexit 0\n")
    workspace.claude_hooks("sh guard.sh", matcher="Bash", timeout=5)
    workspace.convert("claude-code", "gemini-cli", "--no-bridge")
    (entry,) = workspace.json(".gemini/settings.json")["hooks"]["BeforeTool"]
    assert entry["hooks"] == [{"type": "command", "command": "sh guard.sh", "timeout": 5000}]
    assert not (workspace / ".hookshift/run.py").exists()
    assert workspace.shell("gemini-cli", "touch MARK").verdict == "deny"
    workspace.convert("claude-code", "gemini-cli")
    (entry,) = workspace.json(".gemini/settings.json")["hooks"]["BeforeTool"]
    assert "run.py" in entry["hooks"][0]["command"]


def test_local_hooks_are_converted_only_by_name(workspace):
    workspace.claude_hooks("echo secret")
    local = (workspace / ".claude/settings.json").rename(workspace / ".claude/settings.local.json")
    workspace.claude_guard()
    assert notes_with(workspace.convert("claude-code", "codex"), code="local-skipped")
    assert "echo secret" not in workspace.read(MANIFEST)
    workspace.cli("convert", local, "--to", "codex")
    workspace.convert("claude-code", "codex", "--prune")
    assert len(manifest_hooks(workspace)) == 2


def test_user_and_project_hooks_both_run_once(workspace, home):
    Workspace(home).claude_hooks('echo user >> "$CLAUDE_PROJECT_DIR/log"')
    workspace.claude_hooks("echo project >> log")
    for scope in ("user", "project"):
        workspace.convert("claude-code", TARGETS, "--scope", scope)
    for agent in TARGETS.split(","):
        for scope in ("user", "project"):
            workspace.shell(agent, "ls", scope=scope)
    assert workspace.read("log") == "user\nproject\n" * 3
    workspace.cli("uninstall", "--scope", "user")
    assert set(Workspace(home).snapshot()) == {".claude", ".claude/settings.json"}


def test_another_project_folder_as_the_source(workspace):
    Workspace(workspace / "vendor/kit").claude_guard()
    workspace.cli("convert", workspace / "vendor/kit", "--to", "claude-code")
    assert workspace.shell("claude-code", "touch MARK").reason == "the guard says no"
    workspace.cli("sync", "--check")


def test_dry_run_shows_the_diff_and_writes_nothing(workspace):
    workspace.claude_guard()
    before = workspace.snapshot()
    assert '+    "BeforeTool": [' in workspace.cli("convert", "--to", "gemini-cli", "--dry-run").output
    assert workspace.snapshot() == before


def test_all_means_the_agents_that_are_found(workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    workspace.claude_guard()
    (workspace / ".codex").mkdir()
    workspace.cli("convert", "--to", "all")
    assert "targets: [codex]" in workspace.read(MANIFEST)


def test_one_bad_entry_is_a_note(workspace):
    workspace.claude_guard()
    settings = workspace.json(".claude/settings.json")
    settings["hooks"]["Stop"] = [{"hooks": [{"type": "command"}, 7]}]
    workspace.write(".claude/settings.json", settings)
    assert len(notes_with(workspace.convert("claude-code", "codex"), code="bad-entry")) == 2
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (".claude/settings.json", '{\n"hooks": {\n', ".claude/settings.json:3: not valid JSON"),
        (".claude/settings.json", '{"hooks": {}}'.encode("utf-16"), "is not UTF-8"),
        (".claude/settings.json", "[" * 5000, "nested more than 100"),
        (".claude/settings.json", " " * (9 << 20), "larger than 8 MB"),
        (".codex/hooks.json", "{,}", ".codex/hooks.json:1: not valid JSON"),
        (".codex/hooks.json", '{"hooks": "none"}', ".codex/hooks.json:1: hooks should be an object"),
        (".codex/config.toml", "a = 1\nb = \n", ".codex/config.toml:2: not valid TOML"),
        (MANIFEST, "hooks:\n\t- x\n", "hooks.yaml:2: not valid YAML"),
        (MANIFEST, "version: 2\n", "hooks.yaml: has format version 2"),
        (".hookshift/ledger.json", '{"version": 2}', "ledger.json: has format version 2"),
        (".hookshift/ledger.json", '{"version": 1, "files": 3}', "ledger.json: is damaged"),
        (".hookshift/routes/codex.json", '{"version": 2}', "codex.json: has format version 2"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_exits_2_with_its_cause_and_touches_nothing(workspace, file, content, message):
    workspace.claude_guard()
    workspace.write(file, content)
    before = workspace.snapshot()
    assert message in workspace.cli("convert", "--from", "claude-code", "--to", "codex", expect=2).stderr
    assert workspace.snapshot() == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "gemni-cli"], "Did you mean gemini-cli?"),
        (["--to", "codex"], "choose one with --from"),
        (["--from", "claude-code", "--to", "claude-code"], "--adopt"),
        (["--from", "codex", "--to", "cline"], "nothing to convert"),
        (["nowhere.json", "--to", "codex"], "does not exist"),
    ],
)
def test_bad_usage(workspace, flags, message):
    workspace.claude_guard()
    workspace.write(".clinerules/hooks/PreToolUse", CLINE_GUARD, True)
    assert message in workspace.cli("convert", *flags, expect=2).stderr
    assert not (workspace / ".hookshift").exists()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("  ", "\t"),
        lambda text: "// é\n" + text,
        lambda text: text.replace("]\n  }", "],\n  }"),
    ],
    ids=["bom", "crlf", "tabs", "comment", "trailing comma"],
)
def test_a_source_as_editors_save_it_gives_the_clean_result(workspace, saved):
    workspace.claude_guard()
    clean = workspace.cli_json("convert", "--to", "canonical")["hooks"]
    text = saved(workspace.read(".claude/settings.json"))
    workspace.write(".claude/settings.json", text)
    result = workspace.cli_json("convert", "--to", "canonical")
    assert result["hooks"] == clean
    assert bool(notes_with(result["notes"], code="file-dropped")) == ("//" in text or ",\n  }" in text)


def test_users_text_stays_text_in_every_generated_file(workspace):
    name = "x\ntouch PWNED #`touch PWNED` $(touch PWNED) */ <b>\x1b[2J\u2028"
    hook = {"name": name, "event": "before_tool_execute", "run": "exit 2", "tools": ["shell", "file_read"]}
    workspace.write(".codex/config.toml", '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n')
    workspace.manifest(["cline", "codex"], hook)
    assert "\x1b" not in workspace.cli("sync").output
    (workspace / ".hookshift/run.py").unlink()  # the launcher then runs to its last line
    subprocess.run([workspace / ".clinerules/hooks/PreToolUse"], cwd=workspace.root, input=b"", capture_output=True)
    assert not (workspace / "PWNED").exists()
    assert json.dumps(workspace.cli_json("list")["hooks"]).count("run.py") == 1
    assert "<b>" not in workspace.read(".hookshift/NOTES.md").replace("\\<b\\>", "")


def test_a_plugin_that_also_registers_a_tool_is_not_adopted(workspace):
    plugin = """export default {
  name: "p", manifest: {capabilities: ["hooks", "tools"]},
  setup(api) { api.registerTool({name: "t"}) },
  hooks: {beforeTool: () => ({skip: true})},
};"""
    workspace.write(".cline/plugins/p.js", plugin)
    assert notes_with(workspace.convert("cline-plugin", "codex", "--adopt"), code="held", status="action")
    assert workspace.read(".cline/plugins/p.js") == plugin


def test_the_home_folder_is_no_project(home):
    user = Workspace(home)
    user.claude_hooks("exit 2")
    user.convert("claude-code", "gemini-cli", "--scope", "user")
    before = user.snapshot()
    assert "--scope user" in user.cli("sync", expect=2).stderr
    assert user.snapshot() == before


def test_a_user_folder_that_a_variable_has_moved(workspace, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    Workspace(home).claude_hooks("exit 2")
    workspace.convert("claude-code", "codex", "--scope", "user")
    assert (tmp_path / "codex/hooks.json").exists() and workspace.shell("codex", "ls", scope="user").verdict == "deny"
    workspace.cli("uninstall", "--scope", "user")
    assert not (tmp_path / "codex").exists()
