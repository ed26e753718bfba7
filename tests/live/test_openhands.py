"""What the notes say of OpenHands alone, in the real agent."""

from hookshift.live.turn import NOTES_FILE
from hookshift.providers.base.driver import Call
from tests.providers.test_openhands import HOOKS, OWN_GUARD, REFUSE, groups, hiding
from tests.workspace import Workspace, notes_with


def made(workspace, *names):
    return [name for name in names if (workspace / name).exists()]


def test_hooks_at_user_scope_hold_until_the_project_has_a_file(turn, workspace, home):
    user = Workspace(home)
    user.write(HOOKS, {"pre_tool_use": groups(OWN_GUARD, "terminal")})
    user.claude_hooks("if grep -q MARK; then exit 2; fi", matcher="Bash")
    workspace.convert("claude-code", "openhands", "--scope", "user")
    steps = [("shell", f"touch {name}") for name in ("OWN", "MARK", "fine")]
    done = turn("openhands", workspace.root, *steps, home=home)
    assert made(workspace, "OWN", "MARK", "fine") == ["fine"], done
    workspace.claude_hooks("true", event="Stop")
    assert hiding(workspace.convert("claude-code", "openhands", expect=1))
    done = turn("openhands", workspace.root, *steps, home=home)
    assert made(workspace, "OWN", "MARK") == ["OWN", "MARK"], done


def test_guards_see_typed_text_an_insert_and_a_lone_mcp_server_but_no_subagent(turn, workspace):
    workspace.claude_guard()
    settings = workspace.json(".claude/settings.json")
    settings["hooks"]["PreToolUse"].append(
        {"matcher": "mcp__notes__.*", "hooks": [{"type": "command", "command": REFUSE}]}
    )
    workspace.write(".claude/settings.json", settings)
    lock = workspace.write("deps.lock", "old\n")
    notes = workspace.convert("claude-code", "openhands")
    risk = {"security_risk": "LOW"}
    done = turn(
        "openhands",
        workspace.root,
        Call("file_editor", {"command": "insert", "path": str(lock), "insert_line": 0, "new_str": "new", **risk}),
        ("mcp", "a note"),
        Call("task", {"prompt": "work", "subagent_type": "general-purpose", **risk}),
        ("shell", "touch MARK.subagent"),
        None,
        Call("terminal", {"command": "touch MARK.typed", "is_input": True, **risk}),
    )
    assert not done.unreached and lock.read_text() == "old\n", done
    assert made(workspace, NOTES_FILE, "MARK.subagent") == ["MARK.subagent"], done
    assert "the guard says no" in str(done.requests[-1]["messages"][-1]), done
    assert any("subagent" in note["message"] for note in notes_with(notes, code="target-gap"))


def test_an_unknown_event_ends_it_before_the_first_request(turn, workspace):
    workspace.write(HOOKS, {"hooks": {"PreCompact": groups("true")}})
    assert notes_with(workspace.cli_json("status", expect=1)["hooks"][0]["problems"], code="file-dropped")
    done = turn("openhands", workspace.root, ("shell", "true"))
    assert done.rounds == 0 and "PreCompact" in done.output, done
