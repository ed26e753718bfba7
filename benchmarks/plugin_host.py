"""One bridged call of the example guard plugin in Claude Code, with its host warm, against a bare Python start."""

import shutil
from pathlib import Path

from measure import AGENTS, against_bare_python, bridge_call, scratch

from hookshift import api

ROOT = Path(__file__).parents[1]
JITI = [folder / "node_modules/jiti" for folder in (ROOT / ".cache/npm", AGENTS)]
SESSION = {"session_id": "s", "transcript_path": "/tmp/s.jsonl"}
PAYLOAD = {**SESSION, "tool_name": "Bash", "tool_input": {"command": "rm -r build"}}

with scratch() as folder:
    project = folder / "project"
    shutil.copytree(ROOT / "examples/plugins", project / ".cline/plugins")
    api.convert(to="claude-code", folder=project)
    if installed := next(filter(Path.is_dir, JITI), None):
        shutil.copytree(installed, project / ".hookshift/node_modules/jiti")
    end = bridge_call(project, "claude-code", "SessionEnd", SESSION)
    warm, cold = (bridge_call(project, "claude-code", "PreToolUse", PAYLOAD, prints="Refused") for _ in range(2))
    cold.before = end.run
    try:
        against_bare_python({"warm host": warm})
        against_bare_python({"first call of a session": cold}, rounds=20)
    finally:
        end.run()
