import fcntl
import hashlib
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookshift.bridge.journal import log_file
from tests.bridge.calls import EXAMPLE_POLICY, disk_full_after, journal, send, start, tool_payload
from tests.providers import simulated_agent
from tests.workspace import FIXTURES, Workspace

FILE = ".hookshift/journal.jsonl"
TOKEN = "ghp_" + "Planted0" * 4
PUSH = tool_payload("Bash", command="git push --force")


def synced(workspace, *targets, hooks=(), journal=True):
    workspace.manifest(list(targets), *hooks, policy=EXAMPLE_POLICY, journal=journal)
    workspace.cli("sync")
    return workspace


@pytest.fixture
def project(workspace):
    return synced(workspace, "claude-code")


def before(project, payload, **options):
    return send(project, "claude-code", "PreToolUse", payload, **options)


def test_the_stored_format(project):
    before(project, tool_payload("Write", file_path="a/../.env", content="A=1") | {"tool_use_id": "c1"})
    (line,) = journal(project)
    assert line.pop("time").endswith("Z") and line.pop("duration_ms") >= 0
    assert line == {
        "version": 1,
        "agent": "claude-code",
        "session": "s",
        "event": "before_tool_execute",
        "tool": "file_write",
        "decision": "deny",
        "hook": "policy",
        "reason": "The policy refuses this call, which matches **/.env.",
        "native_tool": "Write",
        "call_id": "c1",
        "paths": [str(project / ".env")],
        "root": str(project.root),
        "content": {"calls": [{"kind": "file_write", "input": {"path": str(project / ".env"), "content": "A=1"}}]},
    }


def test_it_is_private_ignored_by_git_and_outlasts_uninstall(project):
    project.write(FILE, "").chmod(0o644)
    before(project, PUSH)
    project.cli("uninstall")
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    assert (project / FILE).stat().st_mode & 0o777 == 0o600 and len(journal(project)) == 1
    assert subprocess.run(["git", "check-ignore", "-q", FILE], cwd=project.root).returncode == 0


def test_fifty_concurrent_calls_leave_fifty_whole_lines(project):
    def one(number):
        notes = {f"note{each}": "x" * 2000 for each in range(10)}
        before(project, tool_payload("mcp__notes__add", number=number, text=f"use {TOKEN}", **notes))

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(one, range(50)))
    assert sorted(line["content"]["calls"][0]["input"]["number"] for line in journal(project)) == list(range(50))
    assert "Planted0" not in project.read(FILE)


def test_a_secret_is_redacted_wherever_it_stands(workspace):
    hook = {"name": "echo", "event": "before_tool_execute", "run": "cat >&2; exit 2"}
    project, env = synced(workspace, "claude-code", hooks=[hook]), {"DEPLOY_TOKEN": "Planted0-of-no-known-shape"}
    payload = tool_payload("mcp__a__b", apiKey="Planted0", text=env["DEPLOY_TOKEN"], **{TOKEN: [{"a": TOKEN}]})
    assert TOKEN in before(project, payload, env=env).reason
    before(project, tool_payload("Read", file_path=f"{TOKEN}.txt"))
    send(project, "claude-code", "UserPromptSubmit", {"prompt": f"log in with {TOKEN}"})
    send(project, "claude-code", "PostToolUse", PUSH | {"tool_response": {"stdout": "x" * 2030 + " " + TOKEN}})
    assert len(journal(project)) == 4 and "Planted" not in project.read(FILE)


def test_a_long_string_is_cut_and_leaves_its_hash_and_size(project):
    text = "é" * 100_000
    before(project, tool_payload("Write", file_path="a", content=text))
    (line,) = journal(project)
    assert line["content"]["calls"][0]["input"]["content"] == text[:2048] and "field_truncated" not in line
    original = {"sha256": hashlib.sha256(text.encode()).hexdigest(), "bytes": 200_000}
    assert line["originals"] == {"/content/calls/0/input/content": original}


@pytest.mark.parametrize("files", [40, 4000])
def test_an_oversized_event_keeps_its_metadata(workspace, files):
    sections = "".join(f"*** Add File: {number}/.env\n+{'x' * (80_000 // files)}\n" for number in range(files))
    payload = tool_payload("apply_patch", command=f"*** Begin Patch\n{sections}*** End Patch")
    send(synced(workspace, "codex"), "codex", "PreToolUse", payload)
    (line,) = journal(workspace)
    assert (line["field_truncated"], line["decision"], line["paths"][0]) == (True, "deny", str(workspace / "0/.env"))
    assert "content" not in line and (workspace / FILE).stat().st_size <= 64 << 10


def test_odd_values_still_give_a_line_of_strict_json(project):
    before(project, '{"tool_name": "mcp__a__b", "tool_input": {"a": NaN, "b": "\\ud800\\n\\u2028"}}')
    assert journal(project)[0]["content"]["calls"][0]["input"] == {"a": None, "b": "\ud800\n\u2028"}


def test_there_is_no_file_event_without_a_path(project):
    before(project, tool_payload("Read"))
    (line,) = journal(project)
    assert (line["tool"], line["native_tool"], "paths" in line) == ("other", "Read", False)


@pytest.mark.parametrize("roots", [[], ["/work"]])
def test_a_path_stays_relative_where_the_agent_names_no_root(home, tmp_path, roots):
    user = Workspace(home)
    user.manifest(["cline"], journal=True)
    user.cli("sync", "--scope", "user")
    payload = {"workspaceRoots": roots, "preToolUse": {"toolName": "read_file", "parameters": {"path": "src/a.txt"}}}
    send(user, "cline", "PreToolUse", payload, cwd=tmp_path)
    assert journal(user)[0]["paths"] == ["/".join([*roots, "src/a.txt"])]


@pytest.mark.parametrize(
    ("status", "event", "outcome"),
    [
        ("aborted", "agent_cancel", "cancelled"),
        ("failed", "error_occurred", "failed"),
        (None, "agent_stop", "completed"),
    ],
)
@pytest.mark.parametrize("cost", [{}, {"cost": 0.25}])
def test_how_a_run_ends(workspace, status, event, outcome, cost):
    snapshot = {"usage": {"inputTokens": 7, "outputTokens": 3, "totalCost": cost.get("cost")}}
    synced(workspace, "cline-plugin")
    send(workspace, "cline-plugin", "beforeRun", {"snapshot": snapshot})
    send(workspace, "cline-plugin", "afterRun", {"snapshot": snapshot, "result": {"status": status}})
    prompt, end = journal(workspace)
    assert (end["event"], end["outcome"], "cause" in end) == (event, outcome, status == "aborted")
    assert "usage" not in prompt and end["usage"] == {"input_tokens": 7, "output_tokens": 3, **cost}


def test_tokens_reported_chunk_by_chunk_are_recorded_once(workspace):
    synced(workspace, "gemini-cli")
    chunk = json.loads((FIXTURES / "agents/gemini-cli/payloads/AfterModel.json").read_text())
    for sent, written in ((10, 2), (10, 5), (30, 4)):
        chunk["llm_response"]["usageMetadata"] = {"promptTokenCount": sent, "candidatesTokenCount": written}
        send(workspace, "gemini-cli", "AfterModel", chunk)
    for _ in range(2):
        send(workspace, "gemini-cli", "AfterAgent", {"session_id": chunk["session_id"]})
    assert [line.get("usage") for line in journal(workspace)] == [{"input_tokens": 40, "output_tokens": 9}, None]


def gemini_call(call_id, error, **args):
    result = [{"functionResponse": {"response": {"error": error}}}]
    call = {"id": call_id, "name": "write_file", "args": args}
    return json.dumps({"type": "gemini", "toolCalls": [call | {"result": result}]})


def end_gemini_run(project, transcript):
    send(project, "gemini-cli", "AfterAgent", {"session_id": "s", "transcript_path": str(transcript)})


def test_gemini_clis_own_refusal_is_recorded_once_and_redacted(workspace):
    refused = gemini_call("c1", "Path not in workspace: .env", file_path=".env", content=TOKEN)
    by_a_hook = gemini_call("c2", "Tool execution blocked: Path not in workspace: b", file_path="b")
    lines = [refused, refused[:-20], '{"toolCalls": ["Path not in workspace: "]}', by_a_hook, refused]
    transcript = synced(workspace, "gemini-cli").write("chat.jsonl", "\n".join(lines))
    for _ in range(2):
        end_gemini_run(workspace, transcript)
    denial, *ends = journal(workspace)
    assert [line["event"] for line in ends] == ["agent_stop"] * 2
    assert (denial["decision"], denial["hook"], denial["refused_by_agent"]) == ("deny", None, True)
    assert (denial["tool"], denial["paths"]) == ("file_write", [str(workspace / ".env")])
    assert TOKEN not in workspace.read(FILE)
    assert "gemini-cli: Path not in workspace" in workspace.cli("log", "--denied").output


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.write_bytes(b"\xff\0"), lambda path: None])
def test_a_run_ends_in_the_journal_without_a_readable_transcript(workspace, make):
    make(synced(workspace, "gemini-cli") / "chat.jsonl")
    end_gemini_run(workspace, workspace / "chat.jsonl")
    assert [line["outcome"] for line in journal(workspace)] == ["completed"]


def test_the_options_choose_events_and_drop_content(workspace):
    project = synced(workspace, "claude-code", journal={"events": ["after_tool_execute"], "content": False})
    assert before(project, PUSH).verdict == "deny"
    send(project, "claude-code", "PostToolUse", PUSH | {"tool_response": "done"})
    assert [(line["event"], "content" in line) for line in journal(project)] == [("after_tool_execute", False)]


def test_a_hooks_replacement_is_recorded_and_not_the_result_that_it_hid(workspace):
    hook = {"name": "hide", "event": "after_tool_execute", "run": """echo '{"result": "hidden"}'"""}
    payload = PUSH | {"tool_response": {"stdout": "raw"}}
    send(synced(workspace, "claude-code", hooks=[hook]), "claude-code", "PostToolUse", payload)
    (line,) = journal(workspace)
    assert (line["content"]["result"], line["effects"], line["hook"]) == ("hidden", ["replace"], "hide")


def test_rotation_keeps_the_newest_lines_in_bounded_space(tmp_path):
    for number in range(1000):
        log_file.append(str(tmp_path), "journal", b"%09d\n" % number, 995)
    log_file.append(str(tmp_path), "journal", b"%09d\n" % 1000, 995)
    files = [*log_file.rotated(str(tmp_path), "journal"), tmp_path / "journal.jsonl"]
    assert len(os.listdir(tmp_path)) == 2
    assert [int(line) for file in files for line in (tmp_path / file).read_text().split()] == list(range(900, 1001))


def test_log_reads_across_a_rotation(workspace):
    project = synced(workspace, "claude-code", journal={"max_bytes": 65536})
    for number in range(3):
        before(project, tool_payload("mcp__a__b", texts=["x" * 2000] * 20) | {"tool_use_id": str(number)})
    assert len(journal(project)) == 1
    assert [event["call_id"] for event in project.cli_json("log")["events"]] == ["0", "1", "2"]


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to("../victim")])
def test_whatever_stands_in_its_place_the_agent_gets_its_answer(project, make):
    make(project / FILE)
    assert before(project, PUSH).verdict == "deny"
    done = start(project, "claude-code", "PreToolUse", tool_payload("Bash", command="ls"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "{}", "") and not (project / "victim").exists()


def test_a_lock_on_the_file_holds_nothing_up(project):
    with (project / FILE).open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert before(project, PUSH).verdict == "deny"


def test_a_full_disk_costs_only_the_line_that_did_not_fit(project):
    for _ in range(2):
        done = start(project, "claude-code", "PreToolUse", PUSH, preexec_fn=disk_full_after(100))
        assert done.returncode == 0 and "No force pushes." in done.stdout
    before(project, PUSH)
    shown = project.cli("log", "--json")
    assert len(json.loads(shown.stdout)["events"]) == 1 and "1 damaged line" in shown.stderr


def test_the_debug_file_shows_each_step_without_secrets(workspace):
    hook = {"name": "say", "event": "before_tool_execute", "run": "echo oops >&2"}
    project, payload = synced(workspace, "claude-code", hooks=[hook]), tool_payload("Bash", command=f"echo {TOKEN}")
    plain = start(project, "claude-code", "PreToolUse", payload, env={"HOOKSHIFT_DEBUG": "0"})
    assert not (project / ".hookshift/debug.jsonl").exists()
    traced = start(project, "claude-code", "PreToolUse", payload, env={"HOOKSHIFT_DEBUG": "1"})
    text = project.read(".hookshift/debug.jsonl")
    steps = [json.loads(line) for line in text.splitlines()]
    assert [step["step"] for step in steps] == ["received", "sent", "printed", "decided", "decided", "answered"]
    assert steps[2]["stderr"] == "oops\n" and "Planted0" not in text and traced.stdout == plain.stdout


@pytest.mark.parametrize("agent", ["cursor", "copilot-cli", "windsurf"])
@pytest.mark.parametrize("call", [simulated_agent.shell("ls"), simulated_agent.mcp("notes", "add")])
def test_a_call_that_reaches_several_entries_is_recorded_once(workspace, agent, call):
    simulated_agent.play(synced(workspace, "claude-code", agent), agent, call)
    assert [(line["agent"], line["tool"]) for line in journal(workspace)] == [(agent, call.kind)]
