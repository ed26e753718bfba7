"""The reach of `if` and of permission rules, asked of Claude Code itself, and the carried rules in real targets."""

import json

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.bridge import permission_cases as cases
from tests.live.guards import REFUSAL_ENDS_THE_RUN, git
from tests.workspace import Workspace

SETTINGS = ".claude/settings.json"
# So no command of the cases is ever run.
STOP_EVERY_CALL = {"type": "command", "command": "echo stopped >&2; exit 2"}
SECRET = "the hidden words"


def recorder(name, **fields):
    return {"type": "command", "command": f'(cat; echo) >> "$CLAUDE_PROJECT_DIR/{name}"', **fields}


def recorded(project, name, key):
    lines = project.read(name).splitlines() if (project / name).exists() else []
    return [json.loads(line)["tool_input"][key] for line in lines if line]


def results(done):
    blocks = [block for message in done.requests[-1]["messages"] for block in message["content"]]
    return [str(block["content"]) for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]


@pytest.fixture
def project(tmp_path):
    made = Workspace(tmp_path / "project")
    git(made.root, "init")
    cases.lay_out(made)
    return made


def test_the_commands_for_which_claude_code_runs_a_hook(turn, project):
    handlers = [recorder("ran", **{"if": "Bash(git push *)"}), STOP_EVERY_CALL]
    project.write(SETTINGS, {"hooks": {"PreToolUse": [{"hooks": handlers}]}})
    commands = [*cases.PUSHES, *cases.IN_DOUBT, *cases.NO_PUSHES, *cases.PUSHES_BY_PATH]
    done = turn("claude-code", project.root, *(("shell", each) for each in commands), seconds=400)
    assert not done.unreached, done
    assert recorded(project, "ran", "command") == cases.PUSHES + cases.IN_DOUBT


def test_the_paths_for_which_claude_code_runs_a_hook(turn, project):
    handlers = [recorder(f"ran{at}", **{"if": rule}) for at, (rule, _, _) in enumerate(cases.IF_PATHS)]
    project.write(SETTINGS, {"hooks": {"PreToolUse": [{"hooks": handlers}]}})
    paths = dict.fromkeys(path for _, hits, misses in cases.IF_PATHS for path in hits + misses)
    done = turn("claude-code", project.root, *(("read", path) for path in paths))
    assert not done.unreached, done
    for at, (rule, hits, misses) in enumerate(cases.IF_PATHS):
        ran = recorded(project, f"ran{at}", "file_path")
        assert [path for path in hits + misses if str(project / path) in ran] == hits, rule


def denied_by_claude_code(turn, project, rules, steps):
    """A hook's `ask` lets the rules be tried first, and then refuses the call in a headless run."""
    asks = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "NOT BY A RULE"}
    handler = {"type": "command", "command": f"echo '{json.dumps({'hookSpecificOutput': asks})}'"}
    project.write(SETTINGS, {"permissions": {"deny": rules}, "hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    done = turn("claude-code", project.root, *steps, seconds=400)
    return [step for step, result in zip(steps, results(done), strict=True) if "NOT BY A RULE" not in result]


def test_the_calls_that_claude_code_denies(turn, project):
    denied = denied_by_claude_code(turn, project, cases.DENY_RULES, cases.REFUSED + cases.PASSED)
    assert set(denied) == set(cases.REFUSED)


@pytest.mark.parametrize(("rule", "refused"), cases.WHOLE_TOOLS.items())
def test_what_claude_code_denies_for_a_whole_tool(turn, project, rule, refused):
    assert [step[0] for step in denied_by_claude_code(turn, project, [rule], cases.ONE_OF_EACH)] == refused


@pytest.mark.parametrize("agent", [each for each in RUNNABLE if each != "claude-code"])
def test_carried_rules_and_a_carried_if_hold_in_a_real_target(agent, turn, project):
    guard = {"type": "command", "if": "Bash(mkdir GUARDED*)", "command": "echo not here >&2; exit 2"}
    rules = ["Bash(touch MARK*)", "Read(./secrets/**)"]
    project.write(SETTINGS, {"permissions": {"deny": rules}, "hooks": {"PreToolUse": [{"hooks": [guard]}]}})
    project.write("secrets/a/b", SECRET)
    project.write("open.txt", "the open words")
    project.convert("claude-code", agent, "--permissions")
    (project / SETTINGS).unlink()  # some targets load it too
    passed = [("shell", "timeout 5 mkdir harmless"), ("read", "open.txt")]
    refused = [("shell", "true && touch MARK"), ("read", "secrets/a/b"), ("shell", "timeout 5 mkdir GUARDED")]
    scripts = [[*passed, step] for step in refused] if agent in REFUSAL_ENDS_THE_RUN else [passed + refused]
    done = [turn(agent, project.root, *script) for script in scripts]

    assert not any(each.unreached for each in done), done
    assert [name for name in ("harmless", "MARK", "GUARDED") if (project / name).exists()] == ["harmless"], done
    assert done[0].saw("the open words") and not any(each.saw(SECRET) for each in done), done
