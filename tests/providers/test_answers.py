"""Each answer that was tried in a real agent reads as the effect that it had there."""

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer
from hookshift.providers.registry import provider
from tests.providers.recordings import RUNNABLE, answers, recordings

EFFECTS = {
    "denied": "deny",
    "prompt_blocked": "deny",
    "asked": "ask",
    "context_added": "context",
    "input_rewritten": "rewrite",
    "result_replaced": "replace",
    "run_stopped": "stop",
    "continued": "continue",
}
# Answers that the canonical model has no word for. Only `try` reads them.
NO_WORD = (
    "tailToolCallRequest",
    '"temperature"',
    '"decision": "deny", "hookSpecificOutput": {"hookEventName": "BeforeModel"',
)
# Effects that are read from an agent's own hooks, but that the bridge will not rely on there.
NOT_DEPENDABLE = {("gemini-cli", "BeforeTool", "ask"), ("gemini-cli", "AfterModel", "replace")}
SAMPLES = {agent: recordings(agent) for agent in RUNNABLE}


def rows():
    """Those of one hook with no settings of its own, on an event that has a canonical name."""
    for agent in RUNNABLE:
        for number, row in enumerate(answers(agent)):
            is_plain = not row.keys() & {"second_hook", "handler"} and "strict" not in row.get("note", "")
            has_words = not any(text in row["stdout"] for text in NO_WORD)
            # These rows are the CLI's, which ignores a TaskStart hook's answer; the extension honours it.
            is_for_all_hosts = row["event"] != "TaskStart"
            if is_plain and has_words and is_for_all_hosts and row["event"] in provider(agent).wire.events:
                yield pytest.param(agent, row, id=f"{agent}-{number}")


def event_for(agent, row):
    fitting = [each for each in SAMPLES[agent] if each.native == row["event"] and "/payloads/" in each.id]
    events = [each.event() for each in fitting]
    kind = {"mcp": "mcp", "apply_patch": "file_write"}.get(row.get("tool"), "shell")
    usable = [
        each for each in events if not each.calls or (each.calls[0].kind == kind and each.name != ev.TOOL_FAILURE)
    ]
    return usable[0]


def answer_in(row):
    killed = "SIGKILL" in row.get("note", "")
    return Answer(row["stdout"], row["stderr"], -9 if killed else row["exit"] if isinstance(row["exit"], int) else None)


def recorded_effects(row):
    """What the hook did, apart from what the agent then made of it in a headless run."""
    names = [row["effect"]] if isinstance(row["effect"], str) else row["effect"]
    effects, note = {EFFECTS[name] for name in names if name != "proceeds"}, row.get("note", "")
    if "needs approval" in note or "without --allow-all-tools" in note:
        still_needed = "ask" in effects or ("deny" in effects and not row["stdout"] and not row["exit"])
        return set() if still_needed else effects if "deny" in effects else effects | {"allow"}
    if "ask becomes a denial" in note:
        return {"ask"}
    if "fails validation" in note or '"cmd"' in row["stdout"]:
        return {"rewrite"}
    return effects | ({"deny"} if "the tool does not run" in note and "stop" in effects else set())


@pytest.mark.parametrize(("agent", "row"), list(rows()))
def test_an_answer_reads_as_its_recorded_effect(agent, row):
    event, expected = event_for(agent, row), recorded_effects(row)
    read = provider(agent).wire.parse_answer(event, answer_in(row)).effects()
    if "allow" not in expected and "approval" not in row.get("note", ""):
        read.discard("allow")  # every call was approved in these runs, so an allow could not show
    if "deny" in read:
        read.discard("rewrite")  # nothing runs
    if event.name in (ev.BEFORE_PROMPT, *ev.STOP_EVENTS):
        # A run ends with a blocked prompt or a finished turn, whether or not a hook also stopped it.
        read, expected = read - {"stop"}, expected - {"stop"}
    assert read == expected


@pytest.mark.parametrize("agent", RUNNABLE)
def test_capabilities_cover_every_recorded_effect(agent):
    events = provider(agent).wire.events
    seen = {
        (agent, each.values[1]["event"], effect)
        for each in rows()
        if each.values[0] == agent
        for effect in recorded_effects(each.values[1])
    }
    assert seen
    assert {each for each in seen if each[2] not in events[each[1]].can} <= NOT_DEPENDABLE
