"""The bridge remembers when each agent last called it, and `status` tells."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from hookshift.providers.registry import provider
from hookshift.simulate.trial import can_simulate
from tests.names import AGENTS
from tests.providers.simulated_agent import play, shell
from tests.scopes import scope_flags
from tests.workspace import Workspace

MARKS = ".hookshift/__pycache__"
GUARD = "if grep -q MARK; then echo no >&2; exit 2; fi"
PAYLOAD = '{"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "touch MARK"}}'


@pytest.fixture(autouse=True)
def quick_status(request, monkeypatch):
    if "starts_a_bridge" not in request.node.name:
        monkeypatch.setattr("hookshift.status.check.start_problems", lambda *_: [])


def install(workspace, *targets, **more):
    workspace.manifest(list(targets), {"name": "guard", "event": "before_tool_execute", "run": GUARD}, **more)
    workspace.cli("sync", "--allow-loss")
    return workspace


def agents(workspace, *flags):
    return {each["name"]: each for each in workspace.cli_json("status", *flags, expect=None)["agents"]}


def called(workspace, *flags):
    return {name for name, agent in agents(workspace, *flags).items() if agent["last_called"]}


def marks(workspace):
    return list(workspace.root.rglob("called.*"))


def codex_is_denied(workspace, **options):
    argv = [sys.executable, "-I", "-S", workspace / ".hookshift/run.py", "codex", "PreToolUse"]
    done = subprocess.run(argv, input=PAYLOAD, capture_output=True, text=True, timeout=60, **options)
    return '"deny"' in done.stdout and not done.stderr


def test_it_is_never_until_that_agent_calls(workspace):
    install(workspace, "codex", "gemini-cli")
    assert workspace.cli("status").stdout.count("Last called the bridge: never") == 2
    before = datetime.now(UTC) - timedelta(seconds=1)
    workspace.shell("codex", "ls")
    assert called(workspace) == {"codex"}
    time = datetime.fromisoformat(agents(workspace)["codex"]["last_called"])
    assert before <= time <= datetime.now(UTC)
    said = workspace.cli("status").stdout
    assert f"Last called the bridge: {time.astimezone():%Y-%m-%d %H:%M:%S}" in said and said.count("never") == 1


def test_each_call_moves_the_time_and_a_sync_does_not(workspace):
    install(workspace, "codex").shell("codex", "ls")
    [mark] = marks(workspace)
    os.utime(mark, (86_400, 86_400))
    install(workspace, "codex", "gemini-cli")
    assert agents(workspace)["codex"]["last_called"] == "1970-01-02T00:00:00.000Z"
    workspace.shell("codex", "ls")
    assert agents(workspace)["codex"]["last_called"] > "2025"


def test_the_short_form_tells_it_too(workspace):
    hooks = [{"name": f"guard-{number}", "event": "before_tool_execute", "run": GUARD} for number in range(13)]
    workspace.manifest(["codex"], *hooks)
    workspace.cli("sync")
    assert "13 of 13 ok\n    Last called the bridge: never\n" in workspace.cli("status").stdout


def test_an_agent_without_an_entry_of_ours_is_not_awaited(workspace):
    workspace.claude_guard()
    assert "Last called" not in workspace.cli("status").stdout
    assert not agents(workspace)["claude-code"]["bridged"]


def test_an_event_that_cannot_be_read_is_a_call(workspace):
    assert install(workspace, "codex").fire("codex", name="session_start").verdict == "pass"  # it has no entry
    assert called(workspace) == set()
    argv = [sys.executable, workspace / ".hookshift/run.py", "codex", "PreToolUse"]
    subprocess.run(argv, input=b"not JSON", capture_output=True)
    assert called(workspace) == {"codex"}


@pytest.mark.parametrize("agent", [each for each in AGENTS if can_simulate(provider(each))])
def test_try_does_not_count(workspace, agent):
    workspace, flags = workspace.base(agent), scope_flags(agent)
    workspace.manifest([agent], {"name": "guard", "event": "before_tool_execute", "run": GUARD})
    workspace.cli("sync", "--allow-loss", *flags)
    assert "deny" in workspace.cli("try", "--as", agent, "--shell", "touch MARK", "--json", *flags, expect=None).stdout
    assert (workspace / MARKS).is_dir() and not marks(workspace)


def test_nor_does_verify_or_status_which_starts_a_bridge(workspace):
    install(workspace, "codex", "pi", cases=[{"shell": "touch MARK", "expect": "deny"}])
    workspace.cli("verify")
    workspace.cli("status")
    assert (workspace / MARKS).is_dir() and called(workspace) == set()


@pytest.mark.parametrize("guest", ["copilot-cli", "cursor", "devin", "vs-code-copilot"])
def test_a_call_through_anothers_entry_is_credited_to_the_caller_and_not_to_its_own_entry(workspace, guest):
    install(workspace, "claude-code", guest)
    for file in workspace.json(f".hookshift/routes/{guest}.json")["files"]:
        (workspace / file).unlink()
    assert play(workspace, guest, shell("touch MARK")).verdict == "deny"
    assert called(workspace) == {guest}
    assert list(agents(workspace)[guest]["last_called_through"]) == ["claude-code"]
    said = workspace.cli("status", expect=1).stdout
    assert said.count("the bridge: never") == 2 and said.count("through Claude Code's entry: 2") == 1


def test_git_does_not_see_it_and_a_copy_does_not_inherit_it(workspace, tmp_path):
    def git(*words):
        return subprocess.check_output(["git", *words], cwd=workspace.root, text=True)

    install(workspace, "codex")
    git("init", "-q")
    git("add", ".")
    before = git("status", "--porcelain", "-uall")
    assert codex_is_denied(workspace) and git("status", "--porcelain", "-uall") == before
    copy = Workspace(shutil.copytree(workspace.root, tmp_path / "copy"))
    assert marks(copy) and called(copy) == set()
    assert called(Workspace(workspace.root.rename(tmp_path / "moved"))) == {"codex"}


def test_uninstall_leaves_nothing_of_it(workspace):
    install(workspace, "codex", "gemini-cli")
    for agent in ("codex", "gemini-cli"):
        workspace.shell(agent, "ls")
    workspace.cli("uninstall", "--agent", "codex")
    assert len(marks(workspace)) == 1 and called(workspace) == {"gemini-cli"}
    workspace.cli("uninstall")
    assert not (workspace / MARKS).exists()


def test_many_first_calls_at_once(workspace):
    install(workspace, "codex")
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(codex_is_denied, [workspace] * 8))
    assert len(marks(workspace)) == 1


def test_it_needs_no_room_for_a_byte(workspace):
    install(workspace, "codex")
    assert codex_is_denied(workspace, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert called(workspace) == {"codex"}


@pytest.mark.parametrize("obstacle", ["file", "link"])
def test_where_it_cannot_be_recorded_the_guard_holds_and_status_does_not_say_never(workspace, tmp_path, obstacle):
    elsewhere = Workspace(tmp_path / "elsewhere")
    install(workspace, "codex")
    if obstacle == "file":
        workspace.write(MARKS, "this stops root too, whom no mode does")
    else:
        (workspace / MARKS).symlink_to(elsewhere.root)
    assert codex_is_denied(workspace) and elsewhere.snapshot() == {}
    assert "Last called the bridge: not known" in workspace.cli("status").stdout
    assert not agents(workspace)["codex"]["calls_recorded"]


def test_a_pipe_in_the_marks_place_holds_no_guard_up(workspace):
    assert codex_is_denied(install(workspace, "codex"))
    [mark] = marks(workspace)
    mark.unlink()
    os.mkfifo(mark)
    assert codex_is_denied(workspace)


def test_a_time_that_can_no_longer_move_is_not_given_as_the_last(workspace, monkeypatch):
    assert codex_is_denied(install(workspace, "codex"))
    monkeypatch.setattr("hookshift.status.last_calls._takes_marks", lambda _: False)  # no mode stops root
    assert "Last called the bridge: not known since 2" in workspace.cli("status").stdout
