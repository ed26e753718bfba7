"""The bridge's memory of a session, fed with the records that the real agents wrote."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hookshift.bridge.surroundings.conversation.formats import reader_of, writer_of
from hookshift.bridge.surroundings.conversation.memory import Memory
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.decision import DENY, Decision
from hookshift.canonical.event import Event
from hookshift.providers.catalogue import RUNNABLE
from tests.conversations import RECORDS, SHELL_CALLS, commands, of_kind, steps_in
from tests.names import AGENTS
from tests.workspace import Workspace

PASSING, FAILING = "echo out1; sleep 0.3", "echo bad; sleep 0.3; exit 3"
# Nothing in a Letta Code tool event leads to its conversation, so its transcripts are made from events.
READ = [agent for agent in RUNNABLE if agent != "letta-code"]


class Session:
    """Stands in for an agent that writes its record, and for the bridge calls between."""

    def __init__(self, home, target, dialect="claude-code"):
        self.target, self.dialect, self.payload = wire_for(target), dialect, {}
        self.named = self.file = home / "record.jsonl"
        if target == "mistral-vibe":
            self.named, self.file = home, home / "journal/0001.jsonl"
        elif target.startswith("cline"):
            self.file = home / ".cline/data/sessions/s/s.messages.json"
        elif target == "openhands":
            self.file = home / ".openhands/conversations/s/events/record"
        elif target == "kimi-code":
            self.file = home / ".kimi-code/s/agents/main/wire.jsonl"
            Workspace(home).write(
                ".kimi-code/session_index.jsonl", f'{{"sessionId":"s","sessionDir":"{home}/.kimi-code/s"}}'
            )
        self.file.parent.mkdir(parents=True, exist_ok=True)
        records = list(RECORDS.glob(f"{target.removesuffix('-plugin')}.json*"))
        self.record = records[0].read_bytes() if records else b""
        if target == "openhands":  # a bare `exit` ends its terminal, so its session ran that in a subshell
            self.record = self.record.replace(b"(exit 3)", b"exit 3")

    def write(self, data):
        self.file.write_bytes(data)
        if self.target.agent == "openhands":
            self._spread_over_files(data.split(b"\n")[:-1])
        if self.target.agent in ("opencode", "kilo"):
            self.payload = {"conversation": [json.loads(line) for line in data.split(b"\n")[:-1]]}

    def _spread_over_files(self, lines):
        """The record of OpenHands is its state, and then one event a line."""
        for number, line in enumerate(lines):
            (self.file.parent / (f"event-{number:05}-id.json" if number else "../base_state.json")).write_bytes(line)
        (self.file.parents[3] / "mcp.json").write_text('{"mcpServers": {"notes": {}}}')

    def up_to(self, text):
        """The whole lines ahead of the first that holds the text."""
        return self.record[: self.record.rindex(b"\n", 0, self.record.index(text.encode())) + 1]

    def fire(self, name=ev.SESSION_END, decision=None, seconds=60, session="s", **fields):
        event = Event(name, root="/project", cwd="/project", session=session, transcript=str(self.named), **fields)
        event.payload = self.payload
        if event.tool_name:
            event.calls = tuple(self.target.parse_calls(event))
        self.memory = Memory("/project", self.target, event, time.monotonic() + seconds)
        self.memory.complete(event, [{"speaks": self.dialect, "needs": ["transcript", "reply"]}])
        shown = event.but(**event.in_dialect.get(self.dialect, {}))
        shown.steps = steps_in(self.dialect, shown.transcript) if event.in_dialect else None
        self.memory.note(event, decision or Decision())
        return shown

    def shell(self, name, command, **fields):
        tool = next(tool for tool in self.target.tools if tool.kind == "shell")
        return self.fire(name, tool_name=tool.name, tool_input={"command": command}, **fields)


def test_every_record_is_read_and_every_tested_format_is_written():
    assert {agent for agent in AGENTS if reader_of(agent)} == set(READ)
    assert {agent for agent in AGENTS if writer_of(agent)} == set(SHELL_CALLS)


@pytest.mark.parametrize(("target", "dialect"), [(a, b) for a in READ for b in SHELL_CALLS if a != b])
def test_a_recorded_session_comes_out_in_each_other_format(target, dialect, home):
    session = Session(home, target, dialect)
    session.write(session.record)
    steps = session.fire().steps
    assert not session.memory.failure
    assert of_kind(steps, "user")[0].strip('"') == "THE-PROMPT here"
    assert of_kind(steps, "assistant")[:2] == ["TEXT-BEFORE", "REPLY-1"]
    results = commands(steps, dialect)
    assert list(results) == [PASSING, FAILING, "echo DENIED"]
    assert "out1" in results[PASSING] and "bad" in results[FAILING] and "NO-WAY" in results["echo DENIED"]
    assert len(of_kind(steps, "call")) == len(of_kind(steps, "result"))
    assert "INSUB" not in str(steps) and "CTX-" not in str(steps)
    if "factory-droid" not in (target, dialect):
        assert of_kind(steps, "tokens")[:3] == [[10, 4, 5]] * 3


@pytest.mark.parametrize("target", [each for each in READ if each != "claude-code"])
def test_calls_and_results_are_those_of_claude_codes_own_transcript(target, home):
    session = Session(home, target)
    session.write(session.record)
    steps, own = session.fire().steps, steps_in("claude-code", RECORDS / "claude-code.jsonl")
    for command in (PASSING, FAILING):
        assert commands(steps, "claude-code")[command] == commands(own, "claude-code")[command]
    calls = [call[1:] for call in of_kind(steps, "call")]
    assert ["Write", {"file_path": "/project/b.txt", "content": "new\n"}] in calls
    assert ["mcp__notes__add_note", {"text": "note"}] in calls


@pytest.mark.parametrize("target", READ)
def test_a_record_that_arrives_in_pieces_gives_the_same_transcript(target, home):
    session = Session(home, target, "codex" if target == "claude-code" else "claude-code")
    sizes = []
    for end in (*range(0, len(session.record), 613), len(session.record)):
        session.write(session.record[:end])
        shown = session.fire()
        sizes.append(Path(shown.transcript).stat().st_size)
    session.memory.store.remove()
    assert shown.steps == session.fire().steps and len(commands(shown.steps, session.dialect)) == 3
    assert sizes == sorted(sizes)


@pytest.mark.parametrize("target", ["codex", "cline", "mistral-vibe"])
def test_what_was_read_is_not_read_again(target, home):
    session = Session(home, target)
    session.write(session.up_to("REPLY-1"))
    session.fire()
    session.write(session.record.replace(b"THE-PROMPT", b"READ-AGAIN"))
    steps = session.fire().steps
    assert of_kind(steps, "user")[0] == "THE-PROMPT here" and "REPLY-1" in of_kind(steps, "assistant")


def test_a_record_that_was_rewritten_is_read_from_its_start(home):
    session = Session(home, "cline")
    session.write(session.record)
    session.fire()
    session.write(session.record.replace(b"THE-PROMPT here", b"a summary"))
    assert of_kind(session.fire().steps, "user") == ["a summary"]


def test_a_transcript_that_a_hook_removed_is_written_again(home):
    session = Session(home, "pi")
    session.write(session.record)
    first = session.fire()
    Path(first.transcript).unlink()
    assert session.fire().steps == first.steps


def test_a_reply_that_is_recorded_late_comes_from_the_event_and_only_once(home):
    session = Session(home, "qwen-code")
    session.write(session.up_to("REPLY-1"))
    assert of_kind(session.fire(ev.AGENT_STOP, reply="REPLY-1").steps, "assistant") == ["TEXT-BEFORE", "REPLY-1"]
    session.write(session.record)
    steps = session.fire(ev.AGENT_STOP, reply="REPLY-2").steps
    assert of_kind(steps, "assistant") == ["TEXT-BEFORE", "REPLY-1", "REPLY-2"]


def test_a_stop_without_a_reply_waits_for_the_record(home, monkeypatch):
    session = Session(home, "copilot-cli")
    session.write(session.up_to("GO-ON"))
    assert session.fire(ev.AGENT_STOP, Decision(follow_up="GO-ON")).reply == "REPLY-1"
    monkeypatch.setattr(time, "sleep", lambda seconds: session.write(session.record))
    assert session.fire(ev.AGENT_STOP).reply == "REPLY-2"


def test_a_reply_that_never_comes_is_reported_and_no_earlier_one_stands_in(home):
    session = Session(home, "copilot-cli")
    session.write(session.up_to("GO-ON"))
    session.fire(ev.AGENT_STOP, Decision(follow_up="GO-ON"))
    assert session.fire(ev.AGENT_STOP, seconds=0.5).reply == "" and "last reply" in session.memory.failure


@pytest.mark.parametrize("target", ["factory-droid", "gemini-cli", "mistral-vibe"])
def test_a_turn_that_ends_on_a_result_is_not_waited_for(target, home, monkeypatch):
    session = Session(home, target)
    session.write(session.up_to("REPLY-1"))
    monkeypatch.delattr(time, "sleep")
    assert session.fire(ev.AGENT_STOP).reply == "TEXT-BEFORE" and not session.memory.failure


@pytest.mark.parametrize("target", ["codex", "copilot-cli", "factory-droid", "gemini-cli", "mistral-vibe", "pi"])
def test_a_follow_up_is_marked_as_the_hooks(target, home):
    session = Session(home, target)
    session.write(session.up_to("GO-ON"))
    session.fire(ev.AGENT_STOP, Decision(follow_up="GO-ON"), reply="REPLY-1")
    session.write(session.record)
    shown = session.fire()
    lines = [json.loads(line) for line in Path(shown.transcript).read_text().splitlines()]
    assert [line["message"]["content"] for line in lines if line.get("isMeta")] == ["Stop hook feedback:\nGO-ON"]
    assert of_kind(shown.steps, "user") == ["THE-PROMPT here"]


def test_the_reply_is_the_last_one_or_the_whole_turn_as_in_the_hooks_own_agent(home):
    in_gemini, from_gemini = Session(home, "gemini-cli"), Session(home, "codex", "gemini-cli")
    in_gemini.write(in_gemini.record)
    assert in_gemini.fire(ev.AGENT_STOP, reply="TEXT-BEFORE\nREPLY-1\nREPLY-2").reply == "REPLY-2"
    from_gemini.write(from_gemini.record)
    shown = from_gemini.fire(ev.AGENT_STOP, session="other", reply="REPLY-2")
    assert (shown.prompt, shown.reply) == ("THE-PROMPT here", "TEXT-BEFORE\nREPLY-1\nREPLY-2")


def test_vibes_turns_outlive_its_journal(home):
    session = Session(home, "mistral-vibe")
    first = session.up_to("REPLY-2")
    session.write(first)
    session.fire()
    session.file.unlink()
    (home / "journal/0002.jsonl").write_bytes(session.record[len(first) :])
    assert of_kind(session.fire().steps, "assistant") == ["TEXT-BEFORE", "REPLY-1", "REPLY-2"]


def test_each_item_of_a_batch_is_a_call_with_its_own_result(home):
    session = Session(home, "cline")
    use = {"type": "tool_use", "id": "c", "name": "run_commands", "input": {"commands": ["one", "two"]}}
    items = [{"result": "1", "success": True}, {"result": "", "error": "no such thing", "success": False}]
    result = {"type": "tool_result", "tool_use_id": "c", "content": items}
    messages = [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    session.write(json.dumps({"messages": messages}, indent=2).encode())
    steps = session.fire().steps
    assert commands(steps, "claude-code") == {"one": '"1"', "two": '"no such thing"'}
    assert [call[0] for call in of_kind(steps, "call")] == ["c", "c_2"]


@pytest.mark.parametrize("target", READ)
@pytest.mark.parametrize("odd", [None, 3, "text", [], [None, "text", {}], {}])
def test_a_value_of_another_shape_anywhere_in_a_record_is_no_failure(target, odd, home):
    def variants(value):
        yield odd
        for key, inner in value.items() if isinstance(value, dict) else ():
            yield from ({**value, key: each} for each in variants(inner))
        if isinstance(value, list) and value:
            yield from ([each, *value[1:]] for each in variants(value[0]))

    session = Session(home, target, "codex" if target == "claude-code" else "claude-code")
    if target.startswith("cline"):
        messages = [each for message in json.loads(session.record)["messages"][:4] for each in variants(message)]
        session.write(json.dumps({"messages": messages}, indent=2).encode())
    else:
        lines = [each for line in session.record.splitlines()[:16] for each in variants(json.loads(line))]
        session.write("".join(f"{json.dumps(line)}\n" for line in lines).encode())
    assert session.fire().steps is not None and not session.memory.failure


def test_a_broken_line_and_a_lone_surrogate_cost_nothing_else(home):
    session = Session(home, "pi")
    session.write(b"\xef\xbb\xbf{broken\n\xff\n" + session.record.replace(b"\n", b"\r\n").replace(b"Y-2", b"Y\\ud800"))
    assert of_kind(session.fire().steps, "assistant") == ["TEXT-BEFORE", "REPLY-1", "REPLY?"]


def test_a_long_session_is_read_over_several_calls_and_that_is_said(home, monkeypatch):
    session = Session(home, "pi")
    session.write(session.record)
    ticks = iter(range(10_000))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    session.fire(seconds=20)
    assert "ran out of time" in session.memory.failure
    steps = [session.fire(seconds=20).steps for _ in range(8)][-1]
    assert not session.memory.failure and of_kind(steps, "assistant") == ["TEXT-BEFORE", "REPLY-1", "REPLY-2"]


def test_without_a_record_the_events_make_the_transcript(home):
    session = Session(home, "devin")
    session.fire(ev.BEFORE_PROMPT, Decision(DENY), prompt="refused")
    session.fire(ev.BEFORE_PROMPT, prompt="do it")
    before = session.shell(ev.BEFORE_TOOL, "ls")
    assert commands(before.steps, "claude-code") == {"ls": None}
    session.shell(ev.AFTER_TOOL, "ls", result="a.txt")
    session.shell(ev.BEFORE_TOOL, "rm", decision=Decision(DENY, reason="no"))
    session.fire(ev.AGENT_STOP, reply="done")
    steps = session.fire().steps
    assert (of_kind(steps, "user"), of_kind(steps, "assistant")) == (["do it"], ["done"])
    assert commands(steps, "claude-code") == {"ls": '"a.txt"', "rm": '"no"'}
    assert of_kind(steps, "call")[0][0] == before.call_id


def test_sessions_without_an_id_share_nothing(home):
    session = Session(home, "kiro")
    session.fire(ev.BEFORE_PROMPT, session="", prompt="private")
    assert session.fire(session="").steps is None


def test_the_model_is_remembered_from_the_start_of_the_session(home):
    session = Session(home, "qwen-code")
    session.fire(ev.SESSION_START, model="first")
    assert session.fire(ev.BEFORE_PROMPT).model == "first"
    session.write(session.record)
    assert session.fire(ev.BEFORE_PROMPT).model == "scripted"


def test_a_call_gets_the_id_that_the_record_has_for_it(home):
    session = Session(home, "copilot-cli")
    session.write(session.up_to("tool.execution_complete"))
    given = {"tool_name": "bash", "tool_input": {"description": "Run a command", "command": PASSING}}
    assert session.fire(ev.BEFORE_TOOL, **given).call_id == "call_1"
    session.write(session.record)
    assert session.fire(ev.AFTER_TOOL, **given).call_id == "call_1"


def test_a_call_that_is_recorded_late_has_its_made_up_id_in_the_transcript(home):
    session = Session(home, "copilot-cli")
    given = {"tool_name": "bash", "tool_input": {"command": PASSING, "description": "Run a command"}}
    before = session.fire(ev.BEFORE_TOOL, **given)
    assert session.fire(ev.AFTER_TOOL, **given).call_id == before.call_id == of_kind(before.steps, "call")[0][0]
    session.write(session.record)
    steps = session.fire().steps
    assert of_kind(steps, "call")[0][0] == of_kind(steps, "result")[0][0] == before.call_id


def test_a_repeated_call_does_not_get_the_id_of_one_whose_result_is_not_recorded_yet(home):
    session = Session(home, "copilot-cli")
    session.write(session.up_to("tool.execution_complete"))
    given = {"tool_name": "bash", "tool_input": {"command": PASSING, "description": "Run a command"}}
    first, _, second = (session.fire(name, **given) for name in (ev.BEFORE_TOOL, ev.AFTER_TOOL, ev.BEFORE_TOOL))
    assert first.call_id != second.call_id


def test_calls_that_overlap_keep_their_ids(home):
    session = Session(home, "gemini-cli")
    refused = session.shell(ev.BEFORE_TOOL, "one", decision=Decision(DENY)).call_id
    begun = [session.shell(ev.BEFORE_TOOL, command).call_id for command in ("one", "two", "two", "three")]
    assert len({refused, *begun}) == 5
    assert session.shell(ev.AFTER_TOOL, "one").call_id == begun[0]
    assert {session.shell(ev.TOOL_FAILURE, "two").call_id for _ in range(2)} == set(begun[1:3])
    assert session.shell(ev.AFTER_TOOL, "changed by another hook").call_id == begun[3]
    assert session.shell(ev.AFTER_TOOL, "one").call_id not in (refused, *begun)


def test_calls_at_once_write_each_message_once(home):
    sessions = [Session(home, "pi") for _ in range(6)]
    sessions[0].write(sessions[0].record)
    with ThreadPoolExecutor(len(sessions)) as pool:
        shown = list(pool.map(Session.fire, sessions))
    assert all(of_kind(each.steps, "assistant") == ["TEXT-BEFORE", "REPLY-1", "REPLY-2"] for each in shown)
