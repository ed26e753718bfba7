"""What the tests of transcripts share. The fixtures are records of one scripted session in each real agent."""

import json
import runpy

from tests.workspace import FIXTURES

RECORDS = FIXTURES / "conversations"
HOOK = RECORDS / "reading_hook.py"
steps_in = runpy.run_path(str(HOOK))["steps_in"]
# How each transcript names the shell tool, and its argument.
SHELL_CALLS = {
    "claude-code": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini-cli": ("run_shell_command", "command"),
    "qwen-code": ("run_shell_command", "command"),
    "factory-droid": ("Execute", "command"),
    "copilot-cli": ("bash", "command"),
}


def of_kind(steps, kind):
    return [step[1] if len(step) == 2 else step[1:] for step in steps if step[0] == kind]


def commands(steps, dialect):
    """Each shell command with its result, as JSON."""
    tool, key = SHELL_CALLS[dialect]
    results = dict(of_kind(steps, "result"))
    return {given[key]: results.get(call_id) for call_id, name, given in of_kind(steps, "call") if name == tool}


def seen(workspace):
    """What the hook has logged, call by call."""
    return [json.loads(line) for line in workspace.read("seen.jsonl").splitlines()]
