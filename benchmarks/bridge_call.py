"""One bridged call of a trivial Claude Code guard in Gemini CLI, against a bare Python start.

It measures the interpreters that the arguments name, else this one. `make bench` names the oldest and the newest.
"""

import os
import subprocess
import sys

from measure import PYTHON, against_bare_python, bridge_call, claude_project, scratch

from hookshift import api

GUARD = ("PreToolUse", "Bash", "exit 2")
MATCHERS = ("Write|Edit", "Read", "WebFetch", "mcp__github__.*", "Grep|Glob")
OTHERS = [("PreToolUse", MATCHERS[number % 5], f"exit 0 # {number}") for number in range(19)]
PAYLOAD = {"session_id": "s", "tool_name": "run_shell_command", "tool_input": {"command": "ls"}}

with scratch() as folder:
    projects = {}
    for label, hooks in {"one guard": [GUARD], "20 hooks, of which one matches": [*OTHERS, GUARD]}.items():
        projects[label] = claude_project(folder / str(len(hooks)), hooks)
        api.convert(to="gemini-cli", folder=projects[label])
    for python in map(os.path.realpath, sys.argv[1:] or [PYTHON]):
        print(subprocess.check_output([python, "--version"], text=True), end="")
        calls = {
            label: bridge_call(project, "gemini-cli", "BeforeTool", PAYLOAD, prints="deny", python=python)
            for label, project in projects.items()
        }
        against_bare_python(calls, rounds=1000, python=python)
