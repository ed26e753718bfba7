"""A first `convert` of 10 hooks from Claude Code to Codex, against `rulesync convert`."""

import shutil

from measure import AGENTS, HOOKSHIFT, Command, claude_project, scratch, side_by_side

EVENTS = [
    ("PreToolUse", "Bash"),
    ("PreToolUse", "Write|Edit"),
    ("PostToolUse", "Edit"),
    ("Stop", ""),
    ("SessionStart", ""),
]
HOOKS = [(*EVENTS[number % 5], f'"$CLAUDE_PROJECT_DIR"/.claude/hook{number}.sh') for number in range(10)]
ROUNDS = 60  # with fewer, the ratio of two medians moves by a tenth between runs
RULESYNC = [str(AGENTS / "node/bin/node"), str((AGENTS / "bin/rulesync").resolve())]


def fresh(project):
    shutil.rmtree(project, ignore_errors=True)
    claude_project(project, HOOKS)
    for number in range(10):
        (project / f".claude/hook{number}.sh").write_text("#!/bin/sh\ngrep -q MARK && exit 2\nexit 0\n")
        (project / f".claude/hook{number}.sh").chmod(0o755)


with scratch() as folder:
    project = folder / "project"
    theirs = ["convert", "--from", "claudecode", "--to", "codexcli", "--features", "hooks"]
    commands = {
        "hookshift": Command([*HOOKSHIFT, "convert", "--from", "claude-code", "--to", "codex"], project),
        "rulesync": Command([*RULESYNC, *theirs], project),
    }
    for command in commands.values():
        command.before = lambda: fresh(project)
        command.run()
        assert "PreToolUse" in (project / ".codex/hooks.json").read_text()
    side_by_side(list(commands.values()), rounds=ROUNDS)
    (ms, mib), (their_ms, their_mib) = ((each.ms, each.peak_mib()) for each in commands.values())
    print(f"hookshift: {ms:.0f} ms, {mib:.0f} MiB; rulesync: {their_ms:.0f} ms, {their_mib:.0f} MiB ({ROUNDS} runs)")
    print(f"{their_ms / ms:.1f} times faster, in {mib / their_mib:.2f} of the memory")
