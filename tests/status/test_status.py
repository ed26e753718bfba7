import os
import shutil
import sys

import pytest

from hookshift.bridge.loader import unpacked
from hookshift.convert.plan.bundle import packed
from hookshift.providers.base.layout import BUNDLE
from tests.workspace import GUARD, Workspace

CLINE_GUARD = "#!/bin/sh\ngrep -q run_commands && echo '{\"cancel\":true}'\n"


def codes(workspace, *flags, expect=1):
    report = workspace.cli_json("status", *flags, expect=expect)
    problems = [note for hook in report["hooks"] for note in hook["problems"]]
    return {note["code"] for note in problems + report["notes"]}


def group(command="true", matcher=None, **fields):
    return [({"matcher": matcher} if matcher else {}) | {"hooks": [{"type": "command", "command": command, **fields}]}]


@pytest.fixture
def installed(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex,gemini-cli,cline")
    return workspace


def test_a_working_set_up_raises_no_alarm(installed):
    report = installed.cli_json("status")
    assert {(hook["agent"], hook["status"]) for hook in report["hooks"]} == {
        (agent, "ok") for agent in ("claude-code", "codex", "gemini-cli", "cline")
    }
    assert "ok  guard" in installed.cli("status").output


def test_the_summed_timeout_of_our_own_entry_raises_no_alarm(workspace):
    workspace.claude_hooks("echo one", "echo two", timeout=600)
    workspace.convert("claude-code", "codex")
    assert workspace.json(".codex/hooks.json")["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] > 1000
    assert codes(workspace, expect=0) == set()


@pytest.mark.parametrize(
    "command",
    [
        "cd sub && ./made-later.sh",
        "command -v no-such-tool >/dev/null && no-such-tool || true",
        "FILE_PATH=$(cat); echo $FILE_PATH",
        'python3 "$(git rev-parse --show-toplevel)/guard.py"',
        "sh -c 'exit 0'",
    ],
)
def test_ordinary_commands_raise_no_alarm(workspace, command):
    workspace.write("guard.py", GUARD)
    workspace.claude_hooks(command, matcher="Edit|Write|MultiEdit|mcp__srv__.*")
    assert codes(workspace, expect=0) == set()


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        (".claude/settings.json", {"hooks": {"Stop": group(timeout=5000)}}, "timeout-unit"),
        (".gemini/settings.json", {"hooks": {"BeforeTool": group(timeout=10)}}, "timeout-unit"),
        (".gemini/settings.json", {"hooks": {"BeforeTool": group(matcher="Bash")}}, "dead-matcher"),
        (".claude/settings.json", {"hooks": {"PreToolUse": group(matcher="BASH")}}, "dead-matcher"),
        (".claude/settings.json", {"hooks": {"PreToolUse": group(matcher="Bash.")}}, "dead-matcher"),
        (".claude/settings.json", {"hooks": {"PreCommit": group()}}, "unknown-event"),
        (".claude/settings.json", {"hooks": {"PreToolUse": group(matcher='tool == "Bash" && x')}}, "dead-matcher"),
        (".claude/settings.json", {"hooks": {"PreToolUse": group(matcher="Bash(git push:*)")}}, "dead-matcher"),
        (".claude/settings.json", {"hooks": {"Stop": [{"type": "command", "command": "true"}]}}, "bad-entry"),
        (".codex/hooks.json", {"hooks": {"PreToolUse": [{"matcher": "Bash"}]}}, "bad-entry"),
        (".gemini/settings.json", {"hooks": {"enabled": True, "BeforeTool": group()}}, "bad-entry"),
        (
            ".claude/settings.json",
            {"hooks": {"PostToolUse": group("echo $CLAUDE_TOOL_INPUT_FILE_PATH")}},
            "input-variable",
        ),
        (".factory/hooks.json", {"PreToolUse": group("$FACTORY_PROJECT_DIR/echo hi")}, "script-missing"),
        (".codex/hooks.json", {"version": 1, "hooks": {"PreToolUse": group()}}, "file-dropped"),
        (".claude/settings.json", '{"hooks": {', "file-dropped"),
        (".claude/settings.json", {"disableAllHooks": True, "hooks": {"Stop": group()}}, "hooks-off"),
        (".claude/settings.json", {"hooks": {"Stop": group("no-such-interpreter x")}}, "interpreter-missing"),
    ],
)
def test_each_fault_of_a_config_is_named(workspace, file, content, code):
    workspace.write(file, content)
    assert code in codes(workspace)


@pytest.mark.parametrize(
    ("name", "text", "executable", "code"),
    [
        (".clinerules/hooks/PreToolUse", CLINE_GUARD, False, "never-loaded"),
        (".clinerules/hooks/PreToolUse.sh", CLINE_GUARD, True, "never-loaded"),
        (".clinerules/hooks/TaskEnd", CLINE_GUARD, True, "unknown-event"),
        (
            ".clinerules/hooks/PreToolUse",
            CLINE_GUARD.replace("run_commands", "execute_command"),
            True,
            "old-vocabulary",
        ),
        (".clinerules/hooks/PreToolUse", "#!/usr/bin/env no-such-interpreter\n", True, "interpreter-missing"),
    ],
)
def test_each_fault_of_a_cline_file_is_named(workspace, name, text, executable, code):
    workspace.write(name, text, executable)
    assert codes(workspace) == {code}


def test_adopting_repairs_a_classic_cline_guard(workspace):
    workspace.write(".clinerules/hooks/PreToolUse", CLINE_GUARD.replace("run_commands", "execute_command"), True)
    assert workspace.shell("cline", "ls").verdict == "pass"
    workspace.convert("cline", "cline", "--adopt")
    assert workspace.shell("cline", "ls").verdict == "deny"
    assert codes(workspace, expect=0) == set()


def test_the_folder_that_cline_never_reads(home, workspace):
    Workspace(home).write("Documents/Cline/Rules/Hooks/PreToolUse", CLINE_GUARD, True)
    assert codes(workspace, "--scope", "user") == {"never-loaded"}


@pytest.mark.parametrize("agent", ["cline", "copilot-cli"])
def test_a_project_inside_a_bigger_repository(workspace, agent):
    (workspace.root.parent / ".git").mkdir()
    workspace.claude_guard()
    workspace.convert("claude-code", agent, "--adopt")
    assert codes(workspace) == {"nested-project"}


@pytest.mark.parametrize(
    ("lost", "code"),
    [
        (".hookshift/run.py", "not-installed"),
        (".hookshift/routes/codex.json", "not-installed"),
        (".hookshift/bridge.bundle", "not-installed"),
        (".hookshift/id-*", "not-installed"),
        (".codex/hooks.json", "not-installed"),
        (".claude/hooks/guard.py", "script-missing"),
    ],
)
def test_a_missing_part_is_never_ok(installed, lost, code):
    next(installed.root.glob(lost)).unlink()
    hooks = installed.cli_json("status", expect=1)["hooks"]
    assert [hook["status"] for hook in hooks if hook["agent"] == "codex"] == [code]


def test_entries_without_the_hookshift_folder(installed):
    shutil.rmtree(installed / ".hookshift")
    hooks = installed.cli_json("status", expect=1)["hooks"]
    assert {hook["status"] for hook in hooks if hook["managed"]} == {"not-installed"}


def test_a_bridge_of_another_version(installed):
    files = unpacked(installed.read(BUNDLE))
    files["hookshift/bridge/main.py"] += "# as it once was\n"
    installed.write(BUNDLE, packed(files))
    assert codes(installed) == {"bridge-outdated"}


@pytest.mark.parametrize("file", [BUNDLE, ".hookshift/run.py"])
def test_an_edited_bridge_is_drift(installed, file):
    installed.write(file, installed.read(file).replace("import sys\n", "import sys  # edited\n"))
    assert codes(installed) == {"drift"}


def test_an_edit_of_the_manifest_is_drift_until_sync(installed):
    installed.write(".hookshift/hooks.yaml", installed.read(".hookshift/hooks.yaml").replace("Bash|", ""))
    assert codes(installed) == {"drift"}
    installed.cli("sync")
    assert codes(installed, expect=0) == set()


def test_an_edit_of_the_script_is_no_drift(installed):
    installed.write(".claude/hooks/guard.py", GUARD + "print({'context_window': 1})\n", True)
    assert codes(installed, expect=0) == set()


def test_a_script_that_starts_to_read_its_transcript_needs_a_sync(installed):
    installed.write(".claude/hooks/guard.py", GUARD + "print({'transcript_path': 1})\n", True)
    assert codes(installed) == {"drift"}
    installed.cli("sync")
    assert codes(installed, expect=0) == set()


def test_a_dangling_link_and_crlf(workspace):
    workspace.claude_hooks("./gone.sh", "./windows.sh")
    (workspace / "gone.sh").symlink_to("nowhere")
    workspace.write("windows.sh", "#!/bin/sh\r\nexit 2\r\n", True)
    output = workspace.cli("status", expect=1).output
    assert "dangling link" in output and "CRLF" in output


def test_codex_trust_is_read_from_its_own_files(installed, home):
    Workspace(home).write(".codex/config.toml", 'model = "x"\n')
    assert codes(installed) == {"untrusted"}


def test_a_hook_that_fires_twice(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "copilot-cli")
    assert codes(workspace) == {"fires-twice"}


def test_a_shim_is_a_hint_only(installed, tmp_path, monkeypatch):
    (tmp_path / "shims").mkdir()
    (tmp_path / "shims/python3").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", f"{tmp_path / 'shims'}{os.pathsep}{os.environ['PATH']}")
    assert codes(installed, expect=0) == {"slow-python"}


def test_an_agent_that_runs_a_linked_project_is_not_said_to_have_no_hooks(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "kimi-code")
    assert "Kimi Code: see hookshift status --scope user" in workspace.cli("status").stdout
