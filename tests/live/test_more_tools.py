"""A Claude Code guard sees the tools beyond the plain shell and file ones, in the real agents."""

import json
import re

import pytest

from hookshift.providers.base.driver import Call
from hookshift.providers.catalogue import RUNNABLE
from tests.live.offered_tools import offered
from tests.workspace import Workspace

SUCH_A_NAME = re.compile(r"(?i)skill|todo|task_tracker|update_plan|question|ask_?user|user_input")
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
    open("refused", "w").write(name)
    sys.stderr.write("{REASON}: " + name)
    sys.exit(2)
"""
TODO = {"id": "1", "content": "marked", "status": "pending", "priority": "high"}
ACTIVE = {"content": "marked", "status": "pending", "activeForm": "marking"}
CALLS = {
    "claude-code": {"Skill": Call("Skill", {"skill": "marked"}), "TodoWrite": Call("TodoWrite", {"todos": [ACTIVE]})},
    "cline-plugin": {
        "Skill": Call("skills", {"skill": "marked"}),
        "AskUserQuestion": Call("ask_question", {"question": "Which?", "options": ["marked", "b"]}),
    },
    "codebuddy": {"Skill": Call("Skill", {"skill": "marked"})},
    "copilot-cli": {"Skill": Call("skill", {"skill": "marked"})},
    "factory-droid": {"Skill": Call("Skill", {"skill": "marked"})},
    "gemini-cli": {
        "Skill": Call("activate_skill", {"name": "marked"}),
        "TodoWrite": Call("write_todos", {"todos": [{"description": "marked", "status": "pending"}]}),
    },
    "kilo": {"Skill": Call("skill", {"name": "marked"}), "TodoWrite": Call("todowrite", {"todos": [TODO]})},
    "letta-code": {"Skill": Call("Skill", {"skill": "marked"})},
    "kimi-code": {
        "Skill": Call("Skill", {"skill": "marked"}),
        "TodoWrite": Call("TodoList", {"todos": [{"title": "marked", "status": "pending"}]}),
    },
    "mistral-vibe": {
        "Skill": Call("skill", {"name": "marked"}),
        "TodoWrite": Call("todo", {"action": "write", "todos": [TODO]}),
    },
    "opencode": {"Skill": Call("skill", {"name": "marked"}), "TodoWrite": Call("todowrite", {"todos": [TODO]})},
    "openhands": {
        "Skill": Call("invoke_skill", {"name": "marked", "security_risk": "LOW"}),
        "TodoWrite": Call(
            "task_tracker", {"command": "plan", "task_list": [{"title": "marked"}], "security_risk": "LOW"}
        ),
    },
    "qwen-code": {
        "Skill": Call("skill", {"skill": "marked"}),
        "TodoWrite": Call("todo_write", {"todos": [{"id": "1", "content": "marked", "status": "pending"}]}),
    },
}
REFUSED_WHEN_HEADLESS = {("kimi-code", "AskUserQuestion")}  # before any hook is asked
# Claude Code offers its to-do list only on request.
ENVIRONMENTS = {"claude-code": {"CLAUDE_CODE_ENABLE_TASKS": "0", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}}


def such_tools(agent, done):
    """The tools that the model was offered for one of these jobs, going by their names."""
    return [name for name in offered(agent, done.requests) if SUCH_A_NAME.search(name)]


def migrate(workspace, target):
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()


def set_up(workspace, target):
    for folder in (".agents", ".claude", ".qwen", ".factory"):
        workspace.write(f"{folder}/skills/marked/SKILL.md", "---\nname: marked\ndescription: A test\n---\nSKILL-BODY\n")
    workspace.write("guard.py", GUARD, executable=True)
    workspace.claude_hooks("./guard.py", matcher="Skill|TodoWrite|AskUserQuestion")
    if target == "qwen-code":
        workspace.write(".qwen/settings.json", {"tools": {"todoWrite": {"enabled": True}}})
    if target != "claude-code":
        migrate(workspace, target)


@pytest.mark.parametrize("target", CALLS)
def test_a_guard_refuses_a_skill_a_to_do_list_or_a_question(target, turn, tmp_path):
    set_up(Workspace(tmp_path), target)
    done = turn(target, tmp_path, *CALLS[target].values(), env=ENVIRONMENTS.get(target, {}))
    assert [name for name in CALLS[target] if done.saw(f"{REASON}: {name}")] == list(CALLS[target]), done
    assert not done.saw("SKILL-BODY")
    reachable = [name for name in such_tools(target, done) if (target, name) not in REFUSED_WHEN_HEADLESS]
    assert len(reachable) == len(CALLS[target]), reachable


@pytest.mark.parametrize("name", CALLS["cline-plugin"])
def test_a_cline_file_hook_ends_the_run_at_such_a_call(name, turn, tmp_path):
    set_up(Workspace(tmp_path), "cline")
    done = turn("cline", tmp_path, CALLS["cline-plugin"][name], ("shell", "true"))
    assert (done.unreached, (tmp_path / "refused").read_text()) == (1, name), done


@pytest.mark.parametrize("agent", [name for name in RUNNABLE if name not in (*CALLS, "cline")])
def test_the_other_agents_offer_no_such_tool(agent, turn, tmp_path):
    set_up(Workspace(tmp_path), agent)
    done = turn(agent, tmp_path)
    assert done.rounds and not such_tools(agent, done), done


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


def test_a_shell_guard_sees_what_kilo_starts_in_the_background(turn, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.claude_guard("Bash")
    migrate(workspace, "kilo")
    starts = [Call("background_process", {"action": "start", "command": f"touch {name}"}) for name in ("MARK", "fine")]
    done = turn("kilo", tmp_path, *starts, ("shell", "sleep 1"), Call("background_process", {"action": "list"}))
    assert [name for name in ("MARK", "fine") if (tmp_path / name).exists()] == ["fine"], done
    assert done.saw(REASON) and done.saw("status: exited"), done


def test_no_hook_sees_what_codex_types_into_a_running_shell(turn, tmp_path):
    workspace = Workspace(tmp_path)
    record = [{"hooks": [{"type": "command", "command": "cat >> seen; echo >> seen"}]}]
    workspace.write(".codex/hooks.json", {"hooks": dict.fromkeys(("PreToolUse", "PermissionRequest"), record)})
    start = Call("exec_command", {"cmd": "sh", "tty": True, "yield_time_ms": 500})
    typed = {"chars": "touch typed; exit\n", "yield_time_ms": 5000}
    done = turn("codex", tmp_path, start, Call("write_stdin", typed, numbers={"session_id": r"session ID (\d+)"}))
    assert (tmp_path / "typed").exists(), done
    assert [json.loads(line)["tool_input"] for line in workspace.read("seen").splitlines()] == [{"command": "sh"}]


def test_a_shell_guard_sees_letta_codes_monitors_and_scripts(turn, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.claude_guard("Bash")
    migrate(workspace, "letta-code")
    watch = {"description": "Watch", "timeout_ms": 5000, "persistent": False}
    steps = [Call("Monitor", {"command": f"touch {name}-watched", **watch}) for name in ("MARK", "fine")]
    steps += [Call("CodeMode", {"code": f"await sh('touch {name}-scripted')"}) for name in ("MARK", "fine")]
    done = turn("letta-code", tmp_path, *steps)
    assert sorted(path.name for path in tmp_path.glob("*-*ed")) == ["fine-scripted", "fine-watched"], done


def test_a_file_guard_sees_the_notebook_that_codebuddy_edits_through_its_wrapper(turn, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.claude_hooks("if grep -q MARK; then echo no >&2; exit 2; fi", matcher="NotebookEdit")
    migrate(workspace, "codebuddy")
    cells = [{"cell_type": "code", "id": name, "source": ["1"], "metadata": {}, "outputs": []} for name in "ab"]
    notebook = workspace.write("n.ipynb", {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    edits = [
        {"notebook_path": str(notebook), "cell_id": cell, "new_source": text}
        for cell, text in (("a", "MARK"), ("b", "fine"))
    ]
    steps = [Call("DeferExecuteTool", {"toolName": "NotebookEdit", "params": each}) for each in edits]
    done = turn("codebuddy", tmp_path, ("read", "n.ipynb"), *steps)
    assert [text for text in ("MARK", "fine") if text in notebook.read_text()] == ["fine"], done
