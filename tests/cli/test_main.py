import os
import pty
import subprocess
import sys

import pytest

from hookshift import __version__

HOOKSHIFT = [sys.executable, "-m", "hookshift"]


def on_a_terminal(*args, **env):
    ours, theirs = pty.openpty()
    subprocess.run([*HOOKSHIFT, *args], stdout=theirs, env={**os.environ, **env}, check=True)
    try:
        return os.read(ours, 4096)
    finally:
        os.close(ours)
        os.close(theirs)


def test_version():
    assert __version__ in subprocess.check_output([*HOOKSHIFT, "--version"], text=True)


def test_no_color(workspace):
    workspace.claude_guard()
    assert b"\x1b[" in on_a_terminal("list", "-C", workspace.root, NO_COLOR="")
    assert b"\x1b[" not in on_a_terminal("list", "-C", workspace.root, NO_COLOR="1")


@pytest.mark.parametrize(("typed", "offered"), [("con", "convert"), ("convert --to codex,gem", "codex,gemini-cli")])
def test_shell_completion(typed, offered):
    asked = {
        "_HOOKSHIFT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"hookshift {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert subprocess.check_output(HOOKSHIFT, env={**os.environ, **asked}, text=True).split() == [f"plain,{offered}"]


def test_a_near_miss_of_a_command():
    done = subprocess.run([*HOOKSHIFT, "convret"], capture_output=True, text=True)
    assert done.returncode == 2 and "Did you mean convert?" in done.stderr


def test_the_default_project_is_the_git_root(workspace):
    workspace.claude_guard()
    (workspace / ".git").mkdir()
    subprocess.run([*HOOKSHIFT, "convert", "--to", "codex"], cwd=workspace / ".claude/hooks", check=True)
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


def crashing(**env):
    code = (
        "from hookshift import __main__\nfrom hookshift.library import reading\n"
        "def broken(**given): raise KeyError('first\\nsecond')\n"
        "reading.list_hooks = broken\n"
        "__main__.run()"
    )
    done = subprocess.run([sys.executable, "-c", code, "list"], env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 3 and not done.stdout
    return done.stderr


def test_a_bug_exits_3_with_one_line():
    (line,) = crashing(HOOKSHIFT_TRACEBACK="").splitlines()
    assert "KeyError" in line and "HOOKSHIFT_TRACEBACK=1" in line


def test_a_bug_shows_its_traceback_on_request():
    assert "in broken" in crashing(HOOKSHIFT_TRACEBACK="1")


def test_the_list_of_commands_cuts_no_summary_short():
    shown = subprocess.check_output([*HOOKSHIFT, "--help"], text=True, env={**os.environ, "COLUMNS": "80"})
    listed = shown.partition("Commands:")[2]
    assert "convert" in listed and "..." not in listed
