"""Each agent's matcher language, as its fact-finding runs or its documentation show it."""

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall


@pytest.mark.parametrize(
    ("speaks", "native", "subject", "hits", "misses"),
    [
        ("claude-code", "PreToolUse", "Edit", "Write|Edit Write,Edit Ed.t *", "Ed edit Bash("),
        ("codex", "PreToolUse", "apply_patch", "Edit Write ^(Edit|x)$ apply.*", "apply (?!x).*"),
        ("gemini-cli", "BeforeTool", "write_file", "file write_.* *", "Write ^file"),
        ("copilot-cli", "preToolUse", "bash", "bash b.* create|bash", "Bash as B.* ("),
        ("copilot-cli", "PreToolUse", "bash", "bash Bash B.* * Write|Bash", "b.* as"),
        ("copilot-cli", "preToolUse", "notes-add_note", "notes-.*", "mcp__notes__.*"),
        ("qwen-code", "PreToolUse", "run_shell_command", "Bash Edit|Bash shell ^run", "bash B.* ("),
        ("factory-droid", "PreToolUse", "Execute", "xec ^Execute$ *", "execute Bash"),
        ("mistral-vibe", "pre_tool", "file_system.bash", "BASH file_system.* re:bash|edit", "bash|edit re:bas"),
        ("mistral-vibe", "pre_tool", "process.start", "re:bash|process_start", "bash"),
        ("cursor", "preToolUse", "WriteShellStdin", "Shell Write", "^Shell$"),
        ("kiro", "PreToolUse", "fs_append", "write fs_* @builtin ^(fs_append|x)$", "shell @mcp"),
        ("kiro", "PreToolUse", "mcp_my_srv_greet", "@mcp @my-srv @my-srv/greet", "@builtin @my-srv/other"),
        ("kiro/cli-2", "preToolUse", "fs_write", "write fs_* * @builtin", "fs_write|fs_read"),
        ("kiro/cli-2", "preToolUse", "@demo/greet", "@demo @demo/greet *", "@builtin @other"),
        ("antigravity", "PreToolUse", "run_command", "run_command run_.* *", "command"),
        ("augment", "PreToolUse", "mcp:greet_demo", "mcp:* mcp:.*_demo$ .*", "mcp:other greet_demo"),
        ("augment", "PreToolUse", "launch-process", "launch-process .*", "mcp:*"),
    ],
)
def test_a_matcher_hits_what_it_hits_in_its_own_agent(speaks, native, subject, hits, misses):
    wire = wire_for(speaks)
    assert [each for each in f"{hits} {misses}".split() if wire.matches(each, subject, native)] == hits.split()


@pytest.mark.parametrize(
    ("rule", "argument", "holds"),
    [
        ("Bash(git push *)", "git push -f", True),
        ("Bash(git push:*)", "cd a && X=1 git push", True),
        ("Bash(git push *)", "echo $(date)", True),
        ("Bash(git push *)", "git pull", False),
        ("Write(*.md)", "/project/docs/a.md", True),
        ("Write(docs/*.md)", "/project/lib/docs/a.md", False),
        ("Write(*.md)", "/project/a.py", False),
    ],
)
def test_claude_codes_if_is_one_permission_rule(rule, argument, holds):
    tool = rule.partition("(")[0]
    call = ToolCall("shell", {"command": argument}) if tool == "Bash" else ToolCall("file_write", {"path": argument})
    event = Event(ev.BEFORE_TOOL, root="/project", tool_name=tool, calls=(call,))
    assert wire_for("claude-code").holds(rule, event) is holds
