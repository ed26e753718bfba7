import shutil
import subprocess
import time

import pytest

from hookshift.providers.registry import provider
from tests.names import AGENTS
from tests.scopes import name_in, scope_flags
from tests.workspace import FIXTURES, notes_with

TARGETS = [name for name in AGENTS if provider(name).is_source and provider(name).is_target and name != "claude-code"]


def tried(workspace, agent, *args, expect=0):
    return workspace.cli_json("try", "--as", agent, *scope_flags(agent), *args, expect=expect)


@pytest.mark.parametrize("target", TARGETS)
def test_a_converted_guard_is_fired_through_each_targets_own_registration(target, workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()
    refused = tried(workspace, target, "--shell", "touch MARK")
    assert (refused["decision"], refused["hooks"]) == ("deny", [name_in(target, "guard")]), refused
    assert "the guard says no" in refused["reason"]
    assert tried(workspace, target, "--write", "deps.lock")["decision"] == "deny"
    assert tried(workspace, target, "--shell", "touch ok")["decision"] == "pass"
    assert not (workspace / "ok").exists()


@pytest.mark.parametrize("agent", ["cline", "codex", "copilot-cli", "factory-droid", "mistral-vibe", "opencode"])
def test_hooks_that_hookshift_did_not_install(agent, workspace):
    shutil.copytree(FIXTURES / "guards" / agent, workspace.root, dirs_exist_ok=True)
    workspace.write("package.json", {"type": "module"})
    subprocess.run(["git", "init", "-q"], cwd=workspace.root, check=True)
    before = workspace.snapshot()
    assert tried(workspace, agent, "--shell", "touch MARK")["reason"] == "Marked commands are off limits."
    assert tried(workspace, agent, "--edit", "deps.lock")["reason"] == "Lock files are generated."
    assert tried(workspace, agent, "--write", "notes.txt")["decision"] == "pass"
    after = tried(workspace, agent, "--shell", "ls", "--event", "after_tool_execute")
    assert after["context"] == "Remember the changelog."
    assert workspace.snapshot() == before


def test_verbose_shows_the_steps_inside_the_bridge(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "gemini-cli")
    steps = tried(workspace, "gemini-cli", "--shell", "touch MARK", "-v")["steps"]
    assert [step["payload"]["tool_name"] for step in steps if "payload" in step] == ["run_shell_command", "Bash"]
    assert [(step["hook"], step["code"]) for step in steps if "ms" in step] == [("guard", 2), ("hookshift", 0)]
    text = workspace.cli("try", "--as", "gemini-cli", "--shell", "touch MARK", "-v").stdout
    assert "guard exits 2 after" in text and 'stdout: {"decision":"deny"' in text


def test_a_matcher_that_does_not_fit_starts_nothing(workspace):
    workspace.claude_hooks("touch started", matcher="Read")
    assert tried(workspace, "claude-code", "--shell", "ls")["hooks"] == []
    assert not (workspace / "started").exists()


@pytest.mark.parametrize(
    ("start", "code"), [('{"disableAllHooks": true,', "hooks-off"), ("{ // a comment", "file-dropped")]
)
def test_hooks_that_the_agent_would_not_load_do_not_run(start, code, workspace):
    workspace.claude_guard()
    workspace.write(".claude/settings.json", start + workspace.read(".claude/settings.json")[1:])
    shown = tried(workspace, "claude-code", "--shell", "touch MARK")
    assert shown["decision"] == "pass" and notes_with(shown["notes"], code=code)


def test_an_agent_also_runs_the_files_of_another_that_it_loads(workspace):
    workspace.claude_guard()
    assert tried(workspace, "copilot-cli", "--shell", "touch MARK")["decision"] == "deny"
    # Copilot calls the argument `path`, so this guard does not see it there.
    assert tried(workspace, "copilot-cli", "--write", "deps.lock")["decision"] == "pass"


def test_a_displaced_cline_hook_runs_once(workspace):
    workspace.claude_guard()
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho x >> calls\n", executable=True)
    workspace.convert("claude-code", "cline")
    tried(workspace, "cline", "--shell", "ls")
    assert workspace.read("calls") == "x\n"


def test_a_missing_script_is_a_failure_even_where_it_denies(workspace):
    workspace.claude_hooks("python3 gone.py")
    shown = tried(workspace, "claude-code", "--shell", "ls", expect=1)
    assert shown["decision"] == "deny" and "gone.py does not exist" in shown["failures"][0]


def test_a_tool_or_event_that_the_agent_lacks_is_said(workspace):
    assert "no file_read tool" in tried(workspace, "codex", "--read", "a")["notes"][0]["message"]
    assert "no event" in tried(workspace, "mistral-vibe", "--prompt", "hello")["notes"][0]["message"]


@pytest.mark.parametrize("agent", ["cline", "cline-plugin", "codex", "opencode", "pi"])
@pytest.mark.parametrize("event", ["session_start", "agent_stop"])
def test_an_event_reaches_its_hook_or_a_note_says_that_it_did_not(agent, event, workspace):
    hooks = [
        {"name": name, "event": name, "run": "true"} for name in ("session_start", "agent_stop", "before_tool_execute")
    ]
    workspace.manifest([agent], *hooks)
    workspace.cli("sync")
    shown = tried(workspace, agent, "--event", event)
    needs_a_session = (agent, event) == ("opencode", "agent_stop")
    assert shown["hooks"] == ([] if needs_a_session else [event])
    assert bool(notes_with(shown["notes"], code="event")) == needs_a_session


def test_user_scope_hooks_run_in_the_project(workspace, home):
    hooks = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "pwd >&2; exit 2"}]}]}}'
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(hooks)
    assert tried(workspace, "claude-code", "--event", "Stop", "--scope", "user")["continue"] == str(workspace.root)


def test_a_hooks_text_cannot_steer_the_terminal(workspace):
    workspace.claude_hooks(r"printf '\033[2Jno' >&2; exit 2")
    text = workspace.cli("try", "--as", "claude-code", "--shell", "ls", "-v").stdout
    assert "[2Jno" in text and "\x1b" not in text


def test_no_plugin_host_outlives_a_trial(workspace):
    plugin = 'import { writeFileSync } from "node:fs";\n'
    plugin += (
        'export default (pi) => pi.on("tool_call", (e, ctx) => writeFileSync(`${ctx.cwd}/pid`, `${process.pid}`));'
    )
    workspace.write(".pi/extensions/note.js", plugin)
    workspace.write("package.json", {"type": "module"})
    workspace.convert("pi", "codex")
    for agent in ("pi", "codex"):
        tried(workspace, agent, "--shell", "ls")
        assert ends_soon(workspace.read("pid"))
        (workspace / "pid").unlink()


def ends_soon(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
        if state.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--as", "gemni", "--shell", "ls"], "Did you mean gemini-cli?"),
        (["--as", "amp", "--shell", "ls"], "too little is known"),
        (["--as", "codex"], "give one of"),
        (["--as", "codex", "--shell", "ls", "--read", "a"], "give one of"),
        (["--as", "codex", "--mcp", "notes"], "SERVER/TOOL"),
        (["--as", "codex", "--event", "agent_sotp"], "Did you mean agent_stop?"),
        (["--as", "codex", "--event", "PreToolUse"], "needs one of --shell"),
        (["--as", "codex", "--event", "Stop", "--shell", "ls"], "takes no --shell"),
    ],
)
def test_bad_usage(args, cause, workspace):
    assert cause in workspace.cli("try", *args, expect=2).stderr
