"""The bridge on Windows Python: starting hooks, their text, paths and the journal."""

import json

import pytest

from hookshift.canonical.tool import ToolCall
from tests.plugins import cline_plugin
from tests.workspace import GUARD

pytestmark = pytest.mark.wine

NODE_GUARD = """#!/usr/bin/env node
if (require("fs").readFileSync(0, "utf8").includes("MARK")) { console.error("the guard says no"); process.exit(2); }
"""


def install(workspace, run, speaks="claude-code", **fields):
    workspace.write("hooks/g.py", GUARD, executable=True)
    workspace.write("hooks/g", NODE_GUARD, executable=True)
    hook = {"name": "guard", "event": "before_tool_execute", "speaks": speaks, "run": run, **fields}
    workspace.manifest(["qwen-code"], hook, platform="windows")
    workspace.cli("sync")


def assert_guards(windows):
    refused, passed = windows.bridge("qwen-code", "echo MARK"), windows.bridge("qwen-code", "echo fine")
    assert (refused.verdict, refused.failure) == ("deny", "")
    assert "the guard says no" in refused.reason
    assert (passed.effects(), passed.failure) == (set(), "")


@pytest.mark.parametrize(
    ("speaks", "run"),
    [
        ("claude-code", 'python3 "$CLAUDE_PROJECT_DIR/hooks/g.py"'),
        ("claude-code", '"${CLAUDE_PROJECT_DIR}"/hooks/g.py'),
        ("claude-code", r"python %CLAUDE_PROJECT_DIR%\hooks\g.py"),
        ("codex", "/usr/bin/env python3 hooks/g.py"),
        ("factory-droid", "./hooks/g"),
        ("gemini-cli", r"python hooks\g.py"),
        ("gemini-cli", r"python $GEMINI_PROJECT_DIR\hooks\g.py"),
        ("gemini-cli", r'& python "$env:GEMINI_PROJECT_DIR\hooks\g.py"'),
        ("qwen-code", r"python $QWEN_PROJECT_DIR\hooks\g.py >nul"),
    ],
)
def test_a_guard_holds_without_python3_and_git(workspace, windows, speaks, run):
    install(workspace, run, speaks)
    assert_guards(windows)


def test_a_batch_file_guards(workspace, windows):
    workspace.write("hooks/g.cmd", "@python hooks\\g.py\r\n@exit /b %errorlevel%\r\n")
    install(workspace, r"hooks\g.cmd", "qwen-code")
    assert_guards(windows)


@pytest.mark.parametrize("run", ["exec python3 hooks/g.py", "exec hooks/g.sh", "bash hooks/g.sh", "hooks/g.sh"])
def test_gits_shell_finds_python3(workspace, windows, run):
    """Each one ends in `exec`, as a shell cannot fork under Wine."""
    workspace.write("hooks/g.sh", "#!/bin/sh\nexec python3 hooks/g.py\n", executable=True)
    install(workspace, run)
    windows.add_git()
    assert_guards(windows)


def test_a_hook_that_needs_the_missing_shell_fails_aloud(workspace, windows):
    install(workspace, "cat | python3 hooks/g.py", on_failure="block")
    refused = windows.bridge("qwen-code", "echo fine")
    assert refused.verdict == "deny"
    assert "Git for Windows" in refused.reason


def test_a_cline_script_and_a_plugin_guard(workspace, windows):
    script = "#!/usr/bin/env python3\nimport sys\nif 'ÄÄ' in sys.stdin.read(): print('{\"cancel\": true}')\n"
    workspace.write(".clinerules/hooks/PreToolUse", script, executable=True)
    refusal = 'JSON.stringify(call).includes("MARK") ? { skip: true, reason: "the guard says no" } : undefined'
    workspace.write(".cline/plugins/g.js", cline_plugin(f"beforeTool: (call) => {refusal}"))
    windows.cli("convert", "--from", "cline,cline-plugin", "--to", "qwen-code")
    assert_guards(windows)
    assert windows.bridge("qwen-code", "echo ÄÄ").verdict == "deny"


@pytest.mark.parametrize("run", ["python hooks/names.py", "python3 -I hooks/names.py", "exec python hooks/names.py"])
def test_a_python_guard_reads_and_prints_any_text(workspace, windows, run):
    guard = """import json, sys
if open("hooks/names.txt").read() in json.load(sys.stdin)["tool_input"]["file_path"]:
    print(json.dumps({"decision": "block", "reason": "❌ Verträge"}, ensure_ascii=False))
"""
    workspace.write("hooks/names.py", guard)
    workspace.write("hooks/names.txt", "Verträge/")
    install(workspace, run)
    windows.add_git()
    windows.env["PYTHONIOENCODING"] = "cp1252"
    refused = windows.bridge("qwen-code", ToolCall("file_read", {"path": f"{windows.root}\\Verträge\\a"}))
    assert (refused.verdict, refused.reason) == ("deny", "❌ Verträge")


def test_a_hook_finds_the_project_spelt_as_its_files_are(workspace, windows):
    guard = """import json, os, sys
given = json.load(sys.stdin)
folders = given["cwd"], os.environ["CLAUDE_PROJECT_DIR"]
sys.exit(2 if all(given["tool_input"]["file_path"] == folder + "/secrets/a" for folder in folders) else 0)
"""
    workspace.write("hooks/place.py", guard)
    install(workspace, "python hooks/place.py")
    call = ToolCall("file_read", {"path": rf"\\?\{windows.root}\secrets\a"})
    assert windows.bridge("qwen-code", call).verdict == "deny"


def spellings(root):
    """Of secrets/a in the project."""
    slashed = root[2:].replace("\\", "/")
    return [
        r"secrets\a",
        r"SECRETS\a",
        r"secrets.\a",
        r"secrets::$INDEX_ALLOCATION\a",
        r"z:secrets\a",
        rf"{root.upper()}\secrets\a",
        rf"{root[2:]}\secrets\a",
        rf"\\?\{root}\secrets\a",
        rf"\\.\{root}\secrets\a",
        rf"\\localhost\z${root[2:]}\secrets\a",
        f"//?/Z:{slashed}/secrets/a",
        f"/z{slashed}/secrets/a",
        f"/cygdrive/z{slashed}/secrets/a",
    ]


def test_a_rule_knows_every_spelling_of_a_path(workspace, windows):
    conditions = [{"path": "secrets/", "reason": "glob"}, {"files": ["/secrets/"], "reason": "pattern"}]
    rules = [{"tools": ["file_read"], "decision": "deny", **condition} for condition in conditions]
    workspace.manifest(["qwen-code"], policy={"rules": rules}, platform="windows")
    workspace.cli("sync")

    def reasons(path, **changes):
        call = ToolCall("file_read", {"path": "a"})
        return windows.bridge("qwen-code", call, tool_input={"file_path": path}, **changes).reason.split()

    assert [path for path in spellings(windows.root) if reasons(path) != ["glob", "pattern"]] == []
    for folder in (rf"\\?\{windows.root}", f"/z{workspace.root}"):
        assert reasons("secrets/a", cwd=folder) == ["glob", "pattern"]
    assert reasons(rf"\\?\{windows.root}\docs\a") == []


def test_four_writers_lose_no_line(workspace, windows):
    writer = """import sys
from hookshift.bridge.journal import log_file
from hookshift.bridge.session_store import SessionStore
store = SessionStore("base", "session")
store.path("kept")
print(flush=True)
sys.stdin.read()
for number in range(500):
    line = log_file.line_of({"writer": sys.argv[1], "number": number})
    log_file.append(".", "journal", line, 1 << 30)
    store.append("kept", line.decode())
"""
    starter = """import subprocess, sys
from hookshift.bridge.session_store import SessionStore
writers = [subprocess.Popen([sys.executable, "-c", sys.argv[1], name], stdin=-1, stdout=-1) for name in "abcd"]
for each in writers: each.stdout.readline()
for each in writers: each.stdin.close()
assert [each.wait() for each in writers] == [0] * 4
print(SessionStore("base", "session").read("kept"), end="")
"""
    kept = windows.python(starter, writer)
    for text in (workspace.read("journal.jsonl"), kept):
        assert len({tuple(json.loads(line).values()) for line in text.splitlines()}) == 2000


def test_a_journal_that_another_program_holds_open_is_rotated_later(workspace, windows):
    code = """from hookshift.bridge.journal import log_file
with open("journal.jsonl", "ab"):
    log_file.append(".", "journal", b"1\\n", 1)
log_file.append(".", "journal", b"2\\n", 1)
"""
    windows.python(code)
    assert [path.read_text() for path in workspace.root.glob("journal.*")] == ["1\n2\n"]
