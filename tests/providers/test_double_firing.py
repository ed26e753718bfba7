"""Copilot, Cursor, Devin and VS Code also run Claude Code's entries, and Copilot and VS Code each other's."""

import pytest

from hookshift.providers import catalogue
from hookshift.providers.registry import provider
from tests.providers.recordings import recordings
from tests.providers.simulated_agent import play, shell
from tests.workspace import notes_with

GUESTS = ("copilot-cli", "cursor", "devin", "vs-code-copilot")
SHARING = ("claude-code", *GUESTS)
COUNTING_GUARD = """given=$(cat)
case $given in *'"tool_name":"Bash"'*) echo >>count;; esac
case $given in *MARK*) echo no >&2; exit 2;; esac"""


@pytest.mark.parametrize(
    "recorded", [each for each in recordings(*SHARING) if each.is_portable], ids=lambda each: each.id
)
def test_only_its_own_agent_recognises_a_payload(recorded):
    assert [agent for agent in SHARING if provider(agent).wire.recognises(recorded.payload)] == [recorded.agent]


def test_devin_is_known_by_its_variable_where_the_payload_shows_nothing(monkeypatch):
    payload = {"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"}
    assert not provider("devin").wire.recognises(payload)
    monkeypatch.setenv("DEVIN_PROJECT_DIR", "/project")
    assert provider("devin").wire.recognises(payload)
    assert not provider("devin").wire.recognises({**payload, "transcript_path": "t"})  # Claude Code, started from Devin


def assert_guards_once(workspace, host):
    workspace.write("count", "")
    assert play(workspace, host, shell("echo fine")).verdict == "pass"
    assert play(workspace, host, shell("echo MARK")).verdict == "deny"
    assert workspace.read("count") == "\n\n", host


def test_a_bridged_hook_runs_once_in_each_of_the_agents_that_share_files(workspace):
    workspace.claude_hooks(COUNTING_GUARD)
    notes = workspace.convert("claude-code", ",".join(GUESTS), "--adopt")
    assert not notes_with(notes, code="fires-twice")
    for host in SHARING:
        assert_guards_once(workspace, host)


@pytest.mark.parametrize("guest", GUESTS)
def test_claude_codes_entry_guards_an_agent_that_has_none_of_its_own(workspace, guest):
    workspace.claude_hooks(COUNTING_GUARD)
    workspace.convert("claude-code", "claude-code", "--adopt")
    assert_guards_once(workspace, guest)


@pytest.mark.parametrize("guest", GUESTS)
def test_claude_codes_entry_takes_over_when_the_other_is_deleted(workspace, guest):
    workspace.claude_hooks(COUNTING_GUARD)
    workspace.convert("claude-code", guest, "--adopt")
    for file in workspace.json(f".hookshift/routes/{guest}.json")["files"]:
        (workspace / file).unlink()
    assert_guards_once(workspace, guest)


@pytest.mark.parametrize(("target", "guest"), [("copilot-cli", "vs-code-copilot"), ("vs-code-copilot", "copilot-cli")])
@pytest.mark.parametrize("flags", [(), ("--fail-closed",)])
def test_copilot_and_vs_code_are_guarded_by_each_others_entry(workspace, target, guest, flags):
    workspace.claude_hooks(COUNTING_GUARD)
    workspace.convert("claude-code", target, *flags)
    (workspace / ".claude/settings.json").unlink()
    assert_guards_once(workspace, guest)
    (workspace / ".hookshift/run.py").unlink()
    assert play(workspace, guest, shell("echo fine")).verdict == ("deny" if flags else "pass")


@pytest.mark.parametrize("guest", GUESTS)
def test_an_original_that_the_target_also_loads_gets_a_note(workspace, guest):
    workspace.claude_hooks("echo >>count")
    assert notes_with(workspace.convert("claude-code", guest), code="fires-twice", target=guest)
    play(workspace, guest, shell("ls"))
    assert workspace.read("count") == "\n\n"


def test_has_guests_says_whom_other_agents_load():
    loaded = {name for each in catalogue.agents() for name in each.also_loads}
    assert {each.name for each in catalogue.agents() if each.has_guests} == loaded
