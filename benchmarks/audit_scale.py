"""`hookshift audit` of many projects of 10 hooks, in every agent: time and peak memory, and how they grow."""

import json
import random
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from measure import HOOKSHIFT, Command, scratch

SIZES = (250, 500, 1000)
# What real configs use, in about their proportions.
WATCHED = [
    *[("PreToolUse", "Bash")] * 5,
    *[("PreToolUse", matcher) for matcher in ("Write|Edit", "Edit|Write|MultiEdit", "Read", "", "WebFetch", "Task")],
    *[("PostToolUse", matcher) for matcher in ("Write|Edit", "Edit|Write", "Edit|MultiEdit|Write", "Bash", "*")],
    *[(event, "") for event in ("SessionStart", "Stop", "UserPromptSubmit") * 3 + ("SessionEnd", "PreCompact")],
    ("SessionStart", "startup|clear|compact"),
    ("PreToolUse", "mcp__SERVER__.*"),
]
TIMEOUTS = (None, None, None, 5, 10, 30, 60)
SHELL = '#!/bin/bash\n# NAME\nset -e\ninput=$(cat)\n{}\ncommand=$(echo "$input" | jq -r .tool_input.command)\n{}\n'
PYTHON = '#!/usr/bin/env python3\n"""NAME"""\nimport json, sys\n\ngiven = json.load(sys.stdin)\n{}\n{}\n'
# Each script is a suffix, a frame, a line that is repeated to give it length, and its last line.
SCRIPTS = [
    (".sh", SHELL, 'case "$input" in *NAME*) echo "seen" >> log ;; esac', ending)
    for ending in ("exit 0", 'grep -q NAME <<<"$command" && exit 2', 'echo "NAME"', "npx NAME")
] + [
    (".py", PYTHON, 'if "NAME" in given.get("cwd", ""):\n    given["seen"] = True', ending)
    for ending in (
        'print(json.dumps({"hookSpecificOutput": {"permissionDecision": "deny"}}))',
        'print(json.dumps({"hookSpecificOutput": {"additionalContext": "NAME"}}))',
        'open(given["transcript_path"]).read()',
    )
]


def write_project(folder: Path, chance: random.Random) -> None:
    """No two scripts are the same text, and each project has an MCP server of its own."""
    (folder / ".claude/hooks").mkdir(parents=True)
    events: dict[str, list[object]] = {}
    for number in range(10):
        event, matcher = chance.choice(WATCHED)
        suffix, frame, filler, ending = chance.choice(SCRIPTS)
        name = f"{folder.name}-{number}"
        script = folder / f".claude/hooks/{name}{suffix}"
        script.write_text(frame.format("\n".join([filler] * 15), ending).replace("NAME", name))
        script.chmod(0o755)
        handler: dict[str, object] = {
            "type": "command",
            "command": f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/{script.name}',
        }
        if seconds := chance.choice(TIMEOUTS):
            handler["timeout"] = seconds
        events.setdefault(event, []).append({"matcher": matcher.replace("SERVER", folder.name), "hooks": [handler]})
    (folder / ".claude/settings.json").write_text(json.dumps({"hooks": events}, indent=2))


def peak_mib(audit: Command) -> float:
    """The peak of the command and its workers together, with shared pages counted once.

    Without /proc, it is the peak of the largest process.
    """
    peak = 0
    with subprocess.Popen(audit.argv, cwd=audit.folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # one has just ended
                workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                sizes = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in (process.pid, *workers))
                peak = max(peak, sum(map(int, re.findall(r"(?m)^Pss: +(\d+)", sizes))))
            time.sleep(0.05)
    return peak / 1024 if peak else audit.peak_mib()


with scratch() as folder:
    chance, names = random.Random(0), [f"project{number}" for number in range(max(SIZES))]
    for name in names:
        write_project(folder / name, chance)
    for size in SIZES:
        audit = Command([*HOOKSHIFT, "audit", *names[:size]], folder, prints=f"{size * 10} hooks in {size} projects")
        seconds = audit.run()
        print(f"{size} projects: {seconds:.1f} s, {seconds / size * 1000:.1f} ms each, peak {peak_mib(audit):.0f} MiB")
