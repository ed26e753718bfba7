"""Whatever a hook of one agent answers, the bridge never makes it weaker in another."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hookshift.bridge.main import respond
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.decision import ALLOW, ASK, DENY, PASS, Answer, Decision, combine
from hookshift.canonical.tool import ToolCall
from hookshift.providers.base.provider import native_event
from hookshift.providers.registry import provider
from tests.providers.recordings import AGENTS, RUNNABLE, answers
from tests.providers.simulated_agent import firings, shell

REPLAY = 'cat stdout; cat stderr >&2; read code <code; exit "$code"'
SOURCES = [
    *(agent for agent in AGENTS if agent != "cline"),
    "cline/classic",
    "cline/sdk",
    "kiro/cli-2",
    "cursor/fail-closed",
]
TEXTS = st.text(st.characters(exclude_categories=["Cs"]), max_size=20)
RECORDED = [
    Answer(row["stdout"], row["stderr"], row["exit"])
    for agent in RUNNABLE
    for row in answers(agent)
    if isinstance(row["exit"], int) and row["event"].lower() in ("pretooluse", "beforetool", "pre_tool")
]
DECISIONS = st.builds(
    Decision, st.sampled_from([PASS, ALLOW, ASK, DENY]), reason=TEXTS.map("why".__add__), context=TEXTS
)


def heard_by(workspace, target, call):
    wire, decisions = provider(target).wire, []
    for event in firings(target, workspace.root, call):
        if wire.events[event.native].entry:
            folder = str(workspace.base(target) / ".hookshift")
            answer = respond(folder, target, event.native, json.dumps(wire.write_event(event)).encode())
            answer.code = wire.relayed_codes.get(answer.code, answer.code)
            decisions.append(wire.parse_answer(event, answer))
    return combine(decisions)


@pytest.mark.parametrize("speaks", SOURCES)
def test_a_denial_survives_and_no_objection_never_becomes_an_allow(workspace, speaks):
    source = wire_for(speaks)
    workspace.manifest(list(AGENTS), {"name": "replay", "event": ev.BEFORE_TOOL, "speaks": speaks, "run": REPLAY})
    workspace.cli("sync", expect=None)
    native = native_event(source, ev.BEFORE_TOOL)

    @settings(max_examples=max(3, settings.default.max_examples // 100))
    @given(st.sampled_from(RECORDED) | DECISIONS, TEXTS)
    @example(Decision(DENY, reason="why"), "")
    @example(Decision(), "")
    def check(said, text):
        call = shell(f"echo {text}")
        seen = ev.Event(ev.BEFORE_TOOL, native=native, calls=(call,), tool_name=source.name_of(call))
        seen.tool_input = source.input_of(call, seen)
        answer = said if isinstance(said, Answer) else source.write_answer(seen, said.only(source.events[native].can))
        answer = Answer(answer.stdout, answer.stderr, source.relayed_codes.get(answer.code, answer.code))
        for name, content in vars(answer).items():
            workspace.write(name, f"{content}\n" if name == "code" else content)
        meant = source.parse_answer(seen, answer)
        assert meant.verdict == DENY or not isinstance(said, Decision) or said.verdict != DENY
        for target in AGENTS:
            heard = heard_by(workspace, target, call)
            if meant.verdict == DENY:
                assert heard.verdict == DENY and heard.reason.strip(), target
            elif meant.verdict == ASK:
                assert heard.verdict in (ASK, DENY), target
            elif meant.rewrite is None and not meant.stop:
                assert heard.verdict in (PASS, meant.verdict), target
            else:
                assert heard.verdict != ALLOW or meant.verdict == ALLOW, target

    check()


@pytest.mark.parametrize("speaks", SOURCES)
def test_a_hook_is_shown_the_path_of_every_change_in_every_agent(workspace, speaks):
    source = wire_for(speaks)
    natives = [native for native, on in source.events.items() if on.names[0] == ev.BEFORE_TOOL]
    native = next(each for each in natives if "file_write" in (source.events[each].kinds or ["file_write"]))
    hook = {"name": "watch", "event": ev.BEFORE_TOOL, "source_event": native, "speaks": speaks, "run": "cat >>seen"}
    workspace.manifest(list(AGENTS), hook)
    workspace.cli("sync", expect=None)
    for target in AGENTS:
        for kind in ("file_write", "file_edit", "file_delete"):
            workspace.write("seen", "")
            args = {"path": str(workspace / "a.lock"), "content": "text", "old": "old", "new": "new"}
            heard_by(workspace, target, ToolCall(kind, args))
            (line,) = workspace.read("seen").splitlines()
            hearer = wire_for("cline") if speaks.startswith("cline") else source
            (call,) = hearer.parse_event(native, json.loads(line), str(workspace.root))[-1].calls
            assert call.args["path"] == args["path"], (target, kind)
