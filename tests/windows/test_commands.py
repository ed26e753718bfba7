"""The command line on Windows Python, and the entries that it writes, in cmd.exe."""

import pytest

from hookshift.providers.catalogue import agents
from hookshift.providers.families.settings.launchers import LauncherSettings
from hookshift.providers.families.settings.provider import SettingsProvider
from tests.plugins import EXAMPLES
from tests.windows.machine import CHECKOUT, on_z
from tests.workspace import GUARD, Workspace, notes_with

pytestmark = pytest.mark.wine

# Their one command has a part for cmd.exe.
IN_ANY_SHELL = [
    each
    for each in agents()
    if isinstance(each, SettingsProvider) and not each.windows_key and not isinstance(each, LauncherSettings)
]
POLICY = {"rules": [{"tools": ["shell"], "command": "MARK", "decision": "deny", "reason": "❌ the guard says no"}]}


def problems(windows, expect):
    report = windows.cli_json("status", expect=expect)
    return " ".join(f"{note['message']} {note['remedy']}" for hook in report["hooks"] for note in hook["problems"])


def own_hook(workspace, run, target="qwen-code", **settings):
    workspace.write("g.py", GUARD, executable=True)
    hook = {"name": "guard", "event": "before_tool_execute", "speaks": "claude-code", "run": run}
    workspace.manifest([target], hook, **settings)


@pytest.mark.parametrize("target", IN_ANY_SHELL, ids=lambda each: each.name)
def test_the_entry_guards_in_cmd(workspace, home, windows, target):
    scope, folder = ("project", workspace) if target.has_project_scope else ("user", Workspace(home))

    def sync(**more):
        folder.manifest([target.name], policy=POLICY | more, platform="windows")
        workspace.cli("sync", "--force", "--scope", scope)

    def decision(command):
        return windows.in_cmd(target.name, command, "sub", scope)

    (workspace / "sub").mkdir()
    sync()
    assert "❌ the guard says no" in decision("echo MARK").reason
    passed = decision("echo fine")
    assert (passed.effects(), passed.failure) == (set(), "")
    (folder / ".hookshift/run.py").unlink()
    assert decision("echo fine").verdict == "pass"
    sync(on_failure="block")
    (folder / ".hookshift/run.py").unlink()
    assert decision("echo fine").verdict == "deny"


def test_a_closed_entry_refuses_without_python_and_outside_its_project(workspace, windows):
    workspace.manifest(["qwen-code"], policy=POLICY | {"on_failure": "block"}, platform="windows")
    workspace.cli("sync")
    assert windows.in_cmd("qwen-code", "echo fine").verdict == "pass"
    assert windows.in_cmd("qwen-code", "echo fine", "..").verdict == "deny"
    windows.env["PATH"] = "C:\\windows\\system32"
    assert windows.in_cmd("qwen-code", "echo fine").verdict == "deny"


@pytest.mark.parametrize("target", ["qwen-code", "antigravity"])
def test_user_scope(home, windows, target):
    Workspace(home).manifest([target], policy=POLICY)
    windows.cli("sync", "--scope", "user")
    assert windows.in_cmd(target, "echo MARK", scope="user").verdict == "deny"


def test_convert_writes_for_windows_unasked_and_linux_agrees(workspace, windows):
    workspace.write(".claude/hooks/g.py", GUARD)
    workspace.claude_hooks('python3 "$CLAUDE_PROJECT_DIR/.claude/hooks/g.py"')
    before = workspace.snapshot()
    windows.cli("convert", "--to", "qwen-code,codex,opencode")
    assert "the guard says no" in windows.in_cmd("qwen-code", "echo MARK").reason
    windows.cli("sync", "--check")
    workspace.cli("sync", "--check")
    windows.cli("uninstall")
    assert workspace.snapshot() == before


def test_a_backslashed_script_is_found(workspace, windows):
    workspace.write(".gemini/hooks/g.py", GUARD)
    handler = {"type": "command", "command": r"python .gemini\hooks\g.py"}
    workspace.write(".gemini/settings.json", {"hooks": {"BeforeTool": [{"hooks": [handler]}]}})
    assert not notes_with(windows.cli_json("convert", "--to", "qwen-code")["notes"], code="script-missing")
    assert "the guard says no" in windows.in_cmd("qwen-code", "echo MARK").reason
    windows.cli("status")
    assert "only Windows" in workspace.cli("status", expect=1).output
    workspace.cli("sync", "--check")


def test_status_fails_for_entries_that_cannot_start(workspace, windows):
    workspace.manifest(["qwen-code", "opencode"], policy=POLICY, platform="posix")
    assert "--platform windows" in windows.cli("sync")
    report = windows.cli_json("status", expect=1)
    assert [hook["agent"] for hook in report["hooks"] if hook["problems"]] == ["qwen-code"]
    workspace.manifest(["qwen-code", "opencode"], policy=POLICY)
    workspace.cli("sync")
    assert "platform: windows" in problems(windows, expect=1)
    windows.cli("sync")
    windows.cli("status")


@pytest.mark.parametrize("run", ["python3 g.py", "./g.py"])
def test_status_needs_no_python3(workspace, windows, run):
    own_hook(workspace, run)
    windows.cli("sync")
    windows.cli("status")


def test_status_names_git_for_a_hook_that_needs_its_shell(workspace, windows):
    own_hook(workspace, "python3 g.py || exit 2")
    windows.cli("sync")
    assert "Git for Windows" in problems(windows, expect=1)
    windows.add_git()
    windows.cli("status")


def test_try_and_verify_start_the_entry_in_the_agents_shell(workspace, windows):
    cases = [{"shell": "echo MARK", "expect": "deny"}, {"shell": "ls", "expect": "pass"}]
    workspace.manifest(["qwen-code", "antigravity", "gemini-cli"], policy=POLICY, cases=cases)
    windows.cli("sync")
    tried = windows.cli("try", "--json", "--as", "gemini-cli", "--shell", "ls", expect=None)
    assert "PowerShell was not found" in tried
    windows.cli("uninstall", "--agent", "gemini-cli")
    windows.cli("verify")
    # As a process of its own, whose output is a pipe in the system's code page.
    command = ["python", "-m", "hookshift", "try", "--as", "qwen-code", "--shell", "echo MARK"]
    tried = windows.run(command, PYTHONPATH=on_z(CHECKOUT))
    assert "the guard says no" in tried.stdout, tried.stderr


def test_try_does_not_help_a_hook_that_its_agent_starts_itself(workspace, windows):
    workspace.write("g.py", GUARD)
    handler = {"type": "command", "command": "python3 g.py"}
    workspace.write(".qwen/settings.json", {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    tried = windows.cli("try", "--as", "qwen-code", "--shell", "MARK", expect=None)
    assert "9009" in tried  # cmd's code for an unknown program
    assert "python3" in problems(windows, expect=1)


def test_a_pack_in_the_project_needs_no_symbolic_link(workspace, windows):
    pack = Workspace(workspace / "tools/pack")
    pack.claude_guard()
    windows.cli("install", on_z(pack.root), "--to", "qwen-code")
    assert "the guard says no" in windows.in_cmd("qwen-code", "echo MARK").reason
    windows.cli("status")
    workspace.cli("sync", "--check")
    assert workspace.shell("qwen-code", "echo MARK").verdict == "deny"


def test_convert_says_how_git_keeps_a_launcher_executable(workspace, windows):
    workspace.claude_guard()
    said = windows.cli("convert", "--to", "cline")
    assert "git add --chmod=+x .clinerules/hooks/PreToolUse" in " ".join(said.split())
    assert "PreToolUse.ps1" not in said.partition("--chmod")[2].partition("\n")[0]
    assert "chmod" not in workspace.read(".hookshift/NOTES.md")
    windows.cli("sync", "--check")


def test_windows_and_linux_write_the_same_files(workspace, windows, tmp_path):
    """So a sync on one never undoes the other's."""
    twin = Workspace(tmp_path / "twin")
    for project in (workspace, twin):
        project.claude_guard()
        project.write(
            "tools/copied/hooks/hooks.json", project.read(".claude/settings.json").replace("PROJECT_DIR", "PLUGIN_ROOT")
        )
        project.write("tools/copied/.claude/hooks/guard.py", GUARD, executable=True)
        project.write(".cline/plugins/guard.ts", (EXAMPLES / "command-guard.ts").read_bytes())
    to = ("--to", "cline,augment,codex,mistral-vibe,pi", "--platform", "windows", "--allow-loss")
    for system, root in ((windows, windows.root), (twin, twin.root)):
        system.cli("convert", "--from", "claude-code,cline-plugin", *to)
        system.cli("install", f"{root}/tools/copied", "--copy", "--from", "claude-code", *to)

    def texts(project):
        return {name: kept[0] for name, kept in project.snapshot().items() if isinstance(kept, tuple)}

    assert texts(workspace) == texts(twin)
