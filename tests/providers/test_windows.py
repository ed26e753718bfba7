"""`--platform windows`, as far as a POSIX system can show it: in PowerShell 7, and in the POSIX shells."""

import json
import os
import subprocess
import sys

import pytest

from hookshift.canonical.decision import Answer, combine
from hookshift.canonical.tool import ToolCall
from hookshift.providers.registry import open_project, provider
from tests.powershell import pwsh  # noqa: F401
from tests.providers.hif.documents import hif, hook
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import firings, play, shell
from tests.scopes import scope_of
from tests.workspace import GUARD, Workspace, notes_with

each_target = pytest.mark.parametrize("target", AGENTS)
powershell = pytest.mark.powershell


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "my proj's $x [é]")


def install(workspace, target, *flags, guard="./guard.py"):
    workspace.write("guard.py", GUARD, executable=True)
    guard = {"name": "guard", "event": "before_tool_execute", "matcher": "Bash", "speaks": "claude-code", "run": guard}
    file = workspace.write("mine.json", {"version": 1, "hooks": [guard]})
    return workspace.convert("canonical", target, file, "--platform", "windows", *flags)


def on_windows(workspace, target, command, scope=None, cwd=".", piped=False):
    """Starts the agent's entries as it does on Windows, and returns what it makes of the answers."""
    owner, project = provider(target), open_project(workspace.root, scope or scope_of(target))
    event = next(firings(target, workspace.root, shell(command)))
    payload = "\ufeff" + json.dumps(owner.wire.write_event(event), ensure_ascii=False) + "\r\n"
    hooks = [found.hook for file in owner.files(project) for found in owner.read(project, file).found]
    texts = {each.run_on.get("windows", each.run) for each in hooks if event.native in each.run}
    env = {**os.environ, **owner.wire.environment(event), "OS": "Windows_NT"}
    decisions = []
    for text in texts:
        if text.endswith(".ps1"):
            argv = ["pwsh", "-NoProfile", "-File", project.path(text)]
        elif " " not in text:
            argv = [project.path(text)]
        elif piped:
            workspace.write("payload", payload)
            payload, argv = (
                "",
                ["pwsh", "-NoProfile", "-Command", f"Get-Content -Raw payload | & {{ $input | {text} }}"],
            )
        else:
            argv = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", text]
        done = subprocess.run(argv, input=payload.encode(), cwd=workspace / cwd, env=env, capture_output=True)
        if done.stdout or done.stderr or done.returncode:
            decisions.append(
                owner.wire.parse_answer(event, Answer(done.stdout.decode(), done.stderr.decode(), done.returncode))
            )
    return combine(decisions)


@each_target
def test_the_guard_still_holds_on_linux_and_macos(workspace, target):
    assert notes_with(install(workspace, target, "--fail-closed"), field="platform", target=target)
    for twin in workspace.root.glob(".clinerules/hooks/*.ps1"):
        twin.unlink()  # the extension skips it here, and the live tests show what the CLI does
    assert "the guard says no" in play(workspace, target, shell("echo MARK")).reason
    passed = play(workspace, target, shell("echo fine"))
    assert (passed.effects(), passed.failure) == (set(), "")
    assert all(hook["managed"] for hook in workspace.cli_json("list")["hooks"])
    (workspace.base(target) / ".hookshift/run.py").unlink()
    assert play(workspace, target, shell("echo fine")).verdict == "deny"


def test_a_note_says_where_the_agents_shell_is_not_known(workspace):
    notes = notes_with(install(workspace, "factory-droid,qwen-code,cline,pi"), field="platform")
    assert [note["target"] for note in notes if "not known" in note["message"]] == ["factory-droid"]


def test_in_git_bash_python_stands_in_for_python3(workspace, monkeypatch):
    install(workspace, "claude-code", guard="exit 2")
    workspace.write("bin/python3", "#!/bin/sh\nexit 49\n", executable=True)
    monkeypatch.setenv("PATH", os.pathsep.join([str(workspace / "bin"), os.environ["PATH"]]))
    monkeypatch.setenv("OS", "Windows_NT")
    assert workspace.shell("claude-code", "ls").verdict == "deny"


@powershell
@each_target
@pytest.mark.usefixtures("pwsh")
def test_the_guard_holds_in_powershell(workspace, target):
    install(workspace, target)
    assert "the guard says no" in on_windows(workspace, target, "echo MARK").reason
    passed = on_windows(workspace, target, "echo fine")
    assert (passed.effects(), passed.failure) == (set(), "")
    (workspace.base(target) / ".hookshift/run.py").unlink()
    assert on_windows(workspace, target, "echo fine").verdict == "pass"
    install(workspace, target, "--fail-closed", "--force")
    (workspace.base(target) / ".hookshift/run.py").unlink()
    assert on_windows(workspace, target, "echo fine").verdict == "deny"


@powershell
@pytest.mark.usefixtures("pwsh")
def test_from_a_subfolder_and_at_user_scope(workspace, home):
    install(workspace, "codex")
    assert on_windows(workspace, "codex", "echo MARK", cwd=".codex").verdict == "deny"
    install(Workspace(home), "gemini-cli", "--scope", "user", guard="~/guard.py")
    assert on_windows(workspace, "gemini-cli", "echo MARK", "user").reason == "the guard says no"


@powershell
@pytest.mark.usefixtures("pwsh")
def test_a_payload_that_powershell_pipes_in_arrives_whole(workspace):
    install(workspace, "cursor", guard="grep -q 'é→' && exit 2; exit 0")
    assert on_windows(workspace, "cursor", "echo é→", piped=True).verdict == "deny"
    assert on_windows(workspace, "cursor", "echo e", piped=True).verdict == "pass"


@powershell
@pytest.mark.usefixtures("pwsh")
@pytest.mark.parametrize("source", ["cline", "claude-code"])
def test_a_powershell_guard_refuses_in_another_agent(workspace, source):
    is_marked = "[Console]::In.ReadToEnd() -match 'MARK'"
    workspace.write(".clinerules/hooks/PreToolUse.ps1", f"\ufeff@{{ cancel = {is_marked} }} | ConvertTo-Json\r\n")
    workspace.write("g.ps1", f"if ({is_marked}) {{ exit 2 }}\n")
    workspace.claude_hooks("./g.ps1 # the guard", shell="powershell")
    workspace.convert(source, "codex")
    assert [workspace.shell("codex", command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]


@powershell
@pytest.mark.usefixtures("pwsh")
def test_a_hif_hooks_windows_script_is_found_beside_its_file(workspace):
    workspace.write("it's/g.ps1", "exit 2\n")
    file = hif(workspace, hook("true", handler={"platform": {"windows": ".\\g.ps1"}}), file="it's/hook.json")
    workspace.cli("convert", file, "--to", "codex")
    assert workspace.shell("codex", "ls").verdict == "pass"
    bundle = workspace.read(".hookshift/bridge.bundle")
    workspace.write(".hookshift/bridge.bundle", bundle.replace("\nSYSTEM = ", '\nSYSTEM = "windows" or '))
    assert workspace.shell("codex", "ls").verdict == "deny"


@pytest.mark.parametrize(
    ("system", "names", "skipped"),
    [
        ("linux", ["PreToolUse.ps1"], True),
        ("win32", ["PreToolUse.ps1"], False),
        ("win32", ["PreToolUse"], True),
        ("linux", ["PreToolUse", "PreToolUse.ps1"], False),
        ("win32", ["PreToolUse", "PreToolUse.ps1"], False),
    ],
)
def test_a_cline_file_that_this_system_skips_is_noted(workspace, monkeypatch, system, names, skipped):
    for name in names:
        workspace.write(f".clinerules/hooks/{name}", "", executable=True)
    cline, project = provider("cline"), open_project(workspace.root)
    monkeypatch.setattr(sys, "platform", system)
    notes = [note for file in cline.files(project) for each in cline.read(project, file).found for note in each.notes]
    assert [note.code for note in notes] == ["never-loaded"] * skipped


def test_a_backslashed_path_reaches_the_guard_with_slashes(workspace):
    workspace.claude_hooks("""grep -q '"file_path":"C:/proj/secrets/a.txt"' && exit 2; exit 0""")
    workspace.convert("claude-code", "gemini-cli")
    call = ToolCall("file_write", {"path": "", "content": ""})
    for path in ("secrets\\a.txt", "c:\\proj\\docs\\..\\secrets\\a.txt"):
        payload = {"cwd": "C:\\proj", "tool_name": "write_file", "tool_input": {"file_path": path, "content": ""}}
        assert play(workspace, "gemini-cli", call, payload=payload).verdict == "deny"


def test_platform_posix_takes_the_windows_parts_out_again(workspace):
    install(workspace, "cline,gemini-cli", "--platform", "posix")
    before = workspace.snapshot()
    install(workspace, "cline,gemini-cli")
    assert workspace.snapshot() != before
    install(workspace, "cline,gemini-cli", "--platform", "posix")
    assert workspace.snapshot() == before
