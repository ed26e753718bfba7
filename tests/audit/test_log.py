import json
from datetime import UTC, datetime

import pytest

from tests.bridge.calls import EXAMPLE_POLICY

FILE = ".hookshift/journal.jsonl"


def line(time, agent, session, event, decision="pass", **more):
    always = {"version": 1, "time": time, "agent": agent, "session": session, "event": event, "decision": decision}
    return json.dumps({**always, "tool": None, "hook": None, "duration_ms": 1, **more}) + "\n"


@pytest.fixture
def project(workspace):
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    push = {"tool": "shell", "content": {"calls": [{"kind": "shell", "input": {"command": "git push\x1b[2J"}}]}}
    lines = [
        line("2025-01-01T10:00:00.000Z", "codex", "abc-1", "before_prompt"),
        line("2025-01-01T10:00:01.000Z", "codex", "abc-1", "before_tool_execute", "deny", reason="No.", **push),
        line("2025-01-01T10:00:02.000Z", "pi", "xyz-2", "before_tool_execute", **push),
        line("2025-01-01T10:00:03.000Z", "codex", "abc-1", "agent_stop", outcome="completed", usage={"cost": 0.5}),
        line("2025-01-03T10:00:00.000Z", "codex", "abc-1", "before_prompt"),
        line("2025-01-03T10:00:01.000Z", "codex", "abc-1", "agent_cancel", outcome="cancelled"),
        line("2025-01-03T10:00:02.000Z", "codex", "abc-1", "error_occurred", outcome="failed"),
        line(now, "codex", "abc-1", "session_end"),
    ]
    workspace.write(FILE, "".join(lines))
    return workspace


@pytest.mark.parametrize(
    ("flags", "events", "runs"),
    [
        ("", 8, 3),
        ("--agent pi", 1, 1),
        ("--session abc", 7, 2),
        ("--denied", 1, 1),
        ("--since 2025-01-03T10:00:01Z", 3, 1),
        ("--since 1h", 1, 1),
        ("--agent pi --denied", 0, 0),
    ],
)
def test_filters(project, flags, events, runs):
    log = project.cli_json("log", *flags.split())
    assert (len(log["events"]), len(log["runs"])) == (events, runs)


def test_each_run_is_summed_up(project):
    runs = [
        (run["agent"], run["outcome"], bool(run["ended"]), run["tool_calls"], run["denied"], run["usage"])
        for run in project.cli_json("log")["runs"]
    ]
    assert runs == [
        ("codex", "completed", True, 1, 1, {"cost": 0.5}),
        ("pi", "completed", False, 1, 0, {}),
        ("codex", "cancelled", True, 0, 0, {}),
    ]


def test_a_command_cannot_steer_the_terminal(project):
    shown = project.cli("log", "--denied").stdout
    assert "git push\\x1b[2J" in shown and "No." in shown and "completed, 1 tool call, 1 denied, cost 0.5" in shown


def test_bad_input_is_named(project):
    assert "30m" in project.cli("log", "--since", "yesterday", expect=2).stderr
    assert "Did you mean codex" in project.cli("log", "--agent", "codx", expect=2).stderr
    project.write(FILE, '{"version": 2}\n')
    assert "format version 2" in project.cli("log", expect=2).stderr


def test_it_shows_what_the_bridge_wrote(workspace):
    assert "no journal yet" in workspace.cli("log").stdout
    workspace.manifest(["gemini-cli"], policy=EXAMPLE_POLICY, journal=True)
    workspace.cli("sync")
    workspace.file("gemini-cli", "file_write", "sub/.env")
    assert "deny   before_tool_execute file_write sub/.env\n" in workspace.cli("log").stdout


def test_a_message_of_the_bridges_own_is_not_signed_twice(workspace):
    failure = "hookshift: the hook a exited with 7"
    workspace.write(
        ".hookshift/journal.jsonl", line("2025-01-01T10:00:00.000Z", "codex", "s", "agent_stop", failure=failure)
    )
    said = workspace.cli("log").stdout.splitlines()
    assert said[0] == "1 event in 1 run, 0 denied." and said[2].strip() == failure


@pytest.mark.parametrize("time", ["yesterday", "", "2025-13-01T10:00:00.000Z", "0001-01-01T00:00:00+23:00"])
def test_a_line_whose_time_is_no_date_is_left_out_and_counted(project, time):
    project.write(FILE, line(time, "codex", "s", "agent_stop") + project.read(FILE))
    done = project.cli("log")
    assert done.stdout.startswith("8 events") and done.stderr == "Left out 1 damaged line.\n"


@pytest.mark.parametrize("odd", [None, 7, "text", [], [7], [{}], {"cost": "x"}, {"calls": 7}, {"calls": [{}]}], ids=str)
def test_no_value_under_any_key_stops_it(project, odd):
    keys = "time agent session event decision tool hook reason failure mcp native_tool paths root outcome usage content"
    whole = json.loads(line("2025-01-01T10:00:00.000Z", "pi", "s", "agent_stop", "deny", reason="No.", paths=["a"]))
    lines = [json.dumps(whole | {key: odd}) + "\n" for key in keys.split()]
    project.write(FILE, "".join(lines) + "[" * 100_000 + "\n" + project.read(FILE))
    for flags in ([], ["--since", "2025-01-01"], ["--json"]):
        assert "git push" in project.cli("log", *flags).stdout


def test_since_compares_times_and_not_their_text(workspace):
    workspace.write(FILE, line("2025-01-01T12:00:00+05:00", "codex", "s", "agent_stop"))
    assert workspace.cli_json("log", "--since", "2025-01-01T08:00Z")["events"] == []
    assert workspace.cli_json("log", "--since", "2025-01-01T06:00Z")["events"]
