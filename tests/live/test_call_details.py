"""Guards that go by their variables, a call's folder or its options hold in the real agents."""

import pytest

from tests.live.differential import calls
from tests.live.releases import agent_of
from tests.workspace import Workspace

# It answers in Copilot CLI's form where it finds itself there. To Claude Code that form means nothing.
SNIFFING = """grep -q sniffed || exit 0
verdict='"permissionDecision": "deny", "permissionDecisionReason": "refused by the guard"'
if [ "$COPILOT_CLI" ]; then echo "{$verdict}"
else echo "{\\"hookSpecificOutput\\": {\\"hookEventName\\": \\"PreToolUse\\", $verdict}}"; fi
"""
REFUSE = "{ echo refused by the guard >&2; exit 2; }"
BY_FOLDER = f'grep -q by-folder || exit 0\ncase "$(pwd)" in */vendor) {REFUSE};; esac'
BY_CWD = f"""grep by-cwd | grep -q '"cwd": *"[^"]*/vendor"' && {REFUSE}; exit 0"""
BY_BACKGROUND = f"""grep -q '"run_in_background": *true' && {REFUSE}; exit 0"""
WAIT = "python3 -c 'import select; select.select([], [], [], 1)'"  # Letta Code refuses a command that sleeps
ACCEPTED = {"opencode/2": ["--allow-loss"]}  # the same plugin serves OpenCode 1, which reports less


def guarded(folder, target, *scripts):
    project = Workspace(folder / "project")
    project.write("vendor/kept", "")
    for number, script in enumerate(scripts):
        project.write(f"guard{number}.sh", script)
    commands = [f'sh "$CLAUDE_PROJECT_DIR"/guard{number}.sh' for number in range(len(scripts))]
    project.claude_hooks(*commands, matcher="Bash")
    project.convert("claude-code", agent_of(target), *ACCEPTED.get(target, ()))
    (project / ".claude/settings.json").unlink()
    return project.root


def made(root):
    return {path.name for path in root.rglob("made-*")}


def test_a_hook_that_sniffs_for_copilot_is_still_heard(turn, tmp_path):
    root = guarded(tmp_path, "copilot-cli", SNIFFING)
    done = turn("copilot-cli", root, ("shell", "touch made-sniffed"), ("shell", "touch made-harmless"))
    assert made(root) == {"made-harmless"} and done.saw("refused by the guard"), done


@pytest.mark.parametrize("target", calls.FOLDER)
def test_a_guard_sees_the_folder_that_a_call_names(turn, tmp_path, target):
    root = guarded(tmp_path, target, BY_FOLDER, BY_CWD)
    names = ("by-folder", "by-cwd")
    inside = [calls.in_folder(target, f"touch made-{name}-inside", root / "vendor")[0] for name in names]
    done = turn(target, root, *inside, *(("shell", f"touch made-{name}") for name in names))
    assert made(root) == {"made-by-folder", "made-by-cwd"} and done.saw("refused by the guard"), done


@pytest.mark.parametrize("target", [agent for agent in calls.BACKGROUND if agent != "claude-code"])
def test_a_guard_sees_that_a_command_is_for_the_background(turn, tmp_path, target):
    root = guarded(tmp_path, target, BY_BACKGROUND)
    behind = calls.shell(target, "touch made-behind", calls.BACKGROUND[target])
    done = turn(target, root, behind, calls.shell(target, f"{WAIT}; touch made-ahead"))
    assert made(root) == {"made-ahead"} and done.saw("refused by the guard"), done
