"""One bridged call of a trivial Claude Code guard in Gemini CLI, against a bare Python start."""

from measure import against_bare_python, bridge_call, claude_project, scratch

from hookshift import api

GUARD = ("PreToolUse", "Bash", "exit 2")
MATCHERS = ("Write|Edit", "Read", "WebFetch", "mcp__github__.*", "Grep|Glob")
OTHERS = [("PreToolUse", MATCHERS[number % 5], f"exit 0 # {number}") for number in range(19)]
PAYLOAD = {"session_id": "s", "tool_name": "run_shell_command", "tool_input": {"command": "ls"}}

with scratch() as folder:
    calls = {}
    for label, hooks in {"one guard": [GUARD], "20 hooks, of which one matches": [*OTHERS, GUARD]}.items():
        project = claude_project(folder / str(len(hooks)), hooks)
        api.convert(to="gemini-cli", folder=project)
        calls[label] = bridge_call(project, "gemini-cli", "BeforeTool", PAYLOAD, prints="deny")
    against_bare_python(calls, rounds=1000)
