"""A Claude Code guard sees the tools beyond the plain shell and file ones, in the real agents."""

import json

import pytest

from hookshift.providers.base.driver import Call
from tests.workspace import Workspace

REASON = "the guard says no"
# It reads each input in Claude Code's shape alone, so a call in any other shape gets through.
GUARD = f"""#!/usr/bin/env python3
import json, sys
event = json.load(sys.stdin)
name, given = event["tool_name"], event["tool_input"]
texts = {{
    "Skill": [given.get("skill")],
    "TodoWrite": [todo.get("content") for todo in given.get("todos", [])],
    "AskUserQuestion": [each["options"][0]["label"] for each in given.get("questions", [])],
}}
if "marked" in texts[name]:
    sys.stderr.write("{REASON}: " + name)
    sys.exit(2)
"""
TODO = {"id": "1", "content": "marked", "status": "pending", "priority": "high"}
CALLS = {
    "cline-plugin": {"AskUserQuestion": Call("ask_question", {"question": "Which?", "options": ["marked", "b"]})},
    "copilot-cli": {"Skill": Call("skill", {"skill": "marked"})},
    "factory-droid": {"Skill": Call("Skill", {"skill": "marked"})},
    "gemini-cli": {
        "Skill": Call("activate_skill", {"name": "marked"}),
        "TodoWrite": Call("write_todos", {"todos": [{"description": "marked", "status": "pending"}]}),
    },
    "mistral-vibe": {
        "Skill": Call("skill", {"name": "marked"}),
        "TodoWrite": Call("todo", {"action": "write", "todos": [TODO]}),
    },
    "opencode": {"Skill": Call("skill", {"name": "marked"}), "TodoWrite": Call("todowrite", {"todos": [TODO]})},
    "qwen-code": {"Skill": Call("skill", {"skill": "marked"})},
}


def migrate(workspace, target):
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()


@pytest.mark.parametrize("target", CALLS)
def test_a_guard_refuses_a_skill_a_to_do_list_or_a_question(target, turn, tmp_path):
    workspace = Workspace(tmp_path)
    for folder in (".agents", ".qwen", ".factory"):
        workspace.write(f"{folder}/skills/marked/SKILL.md", "---\nname: marked\ndescription: A test\n---\nSKILL-BODY\n")
    workspace.write("guard.py", GUARD, executable=True)
    workspace.claude_hooks("./guard.py", matcher="Skill|TodoWrite|AskUserQuestion")
    migrate(workspace, target)
    done = turn(target, tmp_path, *CALLS[target].values())
    assert [name for name in CALLS[target] if done.saw(f"{REASON}: {name}")] == list(CALLS[target]), done
    assert not done.saw("SKILL-BODY")


def test_a_shell_guard_sees_what_vibe_types_into_a_running_shell(turn, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.claude_guard()
    migrate(workspace, "mistral-vibe")
    lines = json.dumps(["touch MARK\n", "touch harmless\n"])
    code = f"""async function main() {{
      const {{ processId }} = await tools.process.start({{ command: "sh" }});
      for (const text of {lines}) await tools.process.write({{ processId, text }}).catch(() => null);
      await tools.self.sleep({{ seconds: 1 }});
    }}"""
    done = turn("mistral-vibe", tmp_path, Call("run_typescript", {"code": code}))
    assert [name for name in ("MARK", "harmless") if (tmp_path / name).exists()] == ["harmless"], done
