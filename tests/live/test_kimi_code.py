"""What is Kimi Code's own, in the real agent: one settings file for every project, which one faulty hook voids."""

import pytest

from hookshift.providers.base.driver import Call
from tests.live.guards import git
from tests.workspace import Workspace

KIMI, CONFIG = "kimi-code", ".kimi-code/config.toml"
STOP_HOOK = """import json, sys
print("go on after", json.load(sys.stdin)["last_assistant_message"], file=sys.stderr)
sys.exit(2)
"""


def is_guarded(turn, folder, **options):
    done = turn(KIMI, folder, ("shell", f"touch '{folder}/MARK'"), **options)
    assert not done.unreached, done
    return not (folder / "MARK").exists()


@pytest.fixture
def linked(workspace):
    workspace.claude_guard()
    workspace.link([KIMI], "--fail-closed")
    return workspace


def test_a_linked_project_is_guarded_from_a_subfolder_and_no_other_project_is(turn, linked, tmp_path):
    git(tmp_path, "init")  # so that the project is not the repository's root
    assert is_guarded(turn, linked.root, cwd=Workspace(linked / "sub").root)
    assert not is_guarded(turn, Workspace(tmp_path / "other").root)


def test_kimi_code_home_is_followed(turn, workspace, tmp_path, monkeypatch):
    moved = {"KIMI_CODE_HOME": str(tmp_path / "moved")}
    monkeypatch.setenv("KIMI_CODE_HOME", moved["KIMI_CODE_HOME"])
    workspace.claude_guard()
    workspace.link([KIMI])
    assert is_guarded(turn, workspace.root, env=moved)


def test_a_missing_bridge_refuses_under_fail_closed(turn, linked, home):
    (home / ".hookshift/run.py").unlink()
    done = turn(KIMI, linked.root, ("shell", "touch harmless"))
    assert not (linked / "harmless").exists() and done.saw("the bridge did not run"), done


def test_status_agrees_that_one_unknown_key_costs_our_guard(turn, linked, home):
    mine = Workspace(home)
    mine.write(CONFIG, '[[hooks]]\nevent = "Stop"\ncommand = "true"\nname = "mine"\n' + mine.read(CONFIG))
    assert "the key name" in " ".join(linked.cli("status", "--scope", "user", expect=1).output.split())
    assert not is_guarded(turn, linked.root)


def test_a_path_in_the_home_is_judged_as_the_file_that_is_written(turn, workspace, home):
    workspace.manifest([KIMI], policy={"rules": [{"path": f"{home}/kept.txt", "decision": "deny"}]})
    workspace.cli("sync")
    steps = [Call("Write", {"path": f"~/{name}", "content": "text"}) for name in ("kept.txt", "free.txt")]
    done = turn(KIMI, workspace.root, *steps)
    assert [file.name for file in home.glob("*.txt")] == ["free.txt"], done


def test_a_stop_hook_reads_the_reply_and_keeps_the_agent_going_once(turn, workspace):
    workspace.write("stop.py", STOP_HOOK)
    workspace.claude_hooks("python3 stop.py", event="Stop")
    workspace.link([KIMI])
    done = turn(KIMI, workspace.root, *(Call("", {}, says=text) for text in ("first", "second", "third")))
    assert done.rounds == 2 and done.saw("go on after first"), done
