"""A call to a hook that gets a transcript, in a session of 5,000 messages against one of 50.

Ahead of each call the session grows by a reply and a result. The hook reads only the end of its transcript.
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from measure import HOOKSHIFT, Command, bare_python, bridge_call, claude_project, scratch, side_by_side

ROUNDS = 100
HOOK = """read -r event
path=${event#*'"transcript_path":"'}
tail -n 2 "${path%%'"'*}" | grep -q '"name":"Bash"' && echo found >&2 && exit 2
"""
TEXT = "Some words of a reply, or of a command's output. " * 20


def qwen_session(project: Path, name: str) -> tuple[dict[str, Any], Callable[[int], None]]:
    """A file of lines, as most agents keep. Returns the payload, and what adds the messages of one call."""
    path = project.parent / f"{name}.jsonl"

    def grow(number: int) -> None:
        result = {"functionResponse": {"id": f"call_{number - 1}", "response": {"output": TEXT}}}
        call = {"functionCall": {"id": f"call_{number}", "name": "run_shell_command", "args": {"command": "ls"}}}
        with path.open("a") as file:
            print(json.dumps({"type": "tool_result", "message": {"parts": [result]}}), file=file)
            print(json.dumps({"type": "assistant", "message": {"parts": [{"text": TEXT}, call]}}), file=file)

    payload = {"session_id": name, "transcript_path": str(path), "tool_name": "run_shell_command"}
    return {**payload, "tool_input": {"command": "ls"}}, grow


def cline_session(project: Path, name: str) -> tuple[dict[str, Any], Callable[[int], None]]:
    """One JSON object, whose end moves as its list grows."""
    path = Path.home() / f".cline/data/sessions/{name}/{name}.messages.json"
    path.parent.mkdir(parents=True)
    end = b"\n  ]\n}\n"
    path.write_bytes(b'{\n  "messages": [\n    {\n    }' + end)

    def grow(number: int) -> None:
        result = {"type": "tool_result", "tool_use_id": f"call_{number - 1}", "content": [{"result": TEXT}]}
        call = {"type": "tool_use", "id": f"call_{number}", "name": "run_commands", "input": {"commands": ["ls"]}}
        reply = {"role": "assistant", "content": [{"type": "text", "text": TEXT}, call]}
        with path.open("r+b") as file:
            file.seek(-len(end), os.SEEK_END)
            for message in ({"role": "user", "content": [result]}, reply):
                file.write(("," + f"\n{json.dumps(message, indent=2)}".replace("\n", "\n    ")).encode())
            file.write(end)

    payload = {"agent_id": "main", "sessionContext": {"rootSessionId": name}}
    return {**payload, "tool_call": {"name": "run_commands", "input": {"commands": ["ls"]}}}, grow


def growing_call(project: Path, agent: str, messages: int) -> Command:
    payload, grow = SESSIONS[agent](project, f"{agent}-{messages}")
    numbers = count()
    for _ in range(messages // 2):
        grow(next(numbers))
    call = bridge_call(project, agent, "PreToolUse", payload, prints="found")
    call.before = lambda: grow(next(numbers))
    return call


SESSIONS = {"qwen-code": qwen_session, "cline": cline_session}

with scratch() as folder:
    project = claude_project(folder / "project", [("PreToolUse", "Bash", "sh hook.sh")])
    (project / "hook.sh").write_text(HOOK)
    convert = [*HOOKSHIFT, "convert", "--from", "claude-code", "--to", ",".join(SESSIONS)]
    subprocess.run(convert, cwd=project, check=True, capture_output=True)
    for agent in SESSIONS:
        growing_call(project, agent, 2).run()  # fills the bridge's cache
        bare, short, long = bare_python(), growing_call(project, agent, 50), growing_call(project, agent, 5000)
        first = long.run() * 1000
        side_by_side([bare, short, long], ROUNDS)
        print(f"{agent}, from 50 messages: {short.ms:.1f} ms, {short.ms / bare.ms:.2f} times a bare start")
        print(f"{agent}, from 5,000 messages: {long.ms:.1f} ms, {long.ms / short.ms:.2f} times that")
        print(f"{agent}, the one call that first meets 5,000: {first:.0f} ms, {first / short.ms:.0f} times that")
