"""`try` gives, for each answer that was recorded in a real agent, the effect that it had there."""

import json

import pytest

from hookshift.canonical import event as ev
from hookshift.providers.registry import provider
from tests.native_hook import printing, register
from tests.providers.recordings import RUNNABLE, answers, recorded_effects, recordings
from tests.scopes import scope_flags

SUBJECTS = {"mcp": ["--mcp", "notes/add_note"], "apply_patch": ["--write", "a.txt"], None: ["--shell", "touch ran"]}


def rows():
    for agent in RUNNABLE:
        for number, row in enumerate(answers(agent)):
            if "second_hook" not in row:
                yield pytest.param(agent, row, id=f"{agent}-{number}")


def register_recorded(workspace, agent, row):
    ending = f"exit {row['exit']}" if isinstance(row["exit"], int) else "sleep 20"
    ending = "kill -9 $$" if "SIGKILL" in row.get("note", "") else ending
    handler = row.get("handler", {"strict": True} if "strict" in row.get("note", "") else {})
    register(workspace, agent, row["event"], f"{printing(row)}; {ending}", **handler)


def effects_in(shown):
    found = {effect for effect in ("context", "stop", "continue") if shown[effect]} | {shown["decision"]} - {"pass"}
    return found | {effect for effect, key in (("rewrite", "rewrite"), ("replace", "result")) if shown[key] is not None}


@pytest.mark.parametrize(("agent", "row"), list(rows()))
def test_try_gives_the_recorded_effect(agent, row, workspace, monkeypatch):
    wire = provider(agent).simulation_wire
    name = wire.events[row["event"]].names[0]
    if not isinstance(row["exit"], int) and "SIGKILL" not in row.get("note", ""):
        monkeypatch.setattr(wire, "default_timeout", 0.1)
    register_recorded(workspace.base(agent), agent, row)
    subject = SUBJECTS[row.get("tool")] if name in ev.TOOL_EVENTS else []
    shown = workspace.cli_json(
        "try", "--as", agent, *scope_flags(agent), "--event", row["event"], *subject, expect=None
    )
    assert len(shown["hooks"]) == 1, shown
    got, expected = effects_in(shown), recorded_effects(row)
    # What these runs could not show: an allow where all was approved, and an end where the run ended anyway.
    unseen = {"allow"} if "allow" not in expected and "approval" not in row.get("note", "") else set()
    unseen |= {"stop"} if name in ev.STOP_EVENTS or (name == ev.BEFORE_PROMPT and "deny" in got) else set()
    assert got - unseen == expected - unseen


def test_a_note_says_what_another_engine_would_make_of_the_answer(workspace):
    register(workspace, "cline", "TaskStart", """echo '{"cancel":true}'""")
    shown = workspace.cli_json("try", "--as", "cline", "--event", "TaskStart")
    assert not shown["stop"]
    assert any("CLI 3 does not read this answer" in note["message"] for note in shown["notes"])


@pytest.mark.parametrize(
    ("agent", "native"), [("gemini-cli", "BeforeToolSelection"), ("copilot-cli", "userPromptTransformed")]
)
def test_an_agents_own_event_is_sent_the_recorded_keys(agent, native, workspace):
    register(workspace, agent, native, "cat > sent.json")
    workspace.cli_json("try", "--as", agent, "--event", native)
    (recorded,) = (each for each in recordings(agent) if each.id.endswith(f"/{native}"))
    sent = json.loads((workspace.root / "sent.json").read_text())
    assert sent.keys() | {"transcript_path"} == recorded.payload.keys() | {"transcript_path"}


def test_an_own_event_that_cannot_be_fired_is_refused_by_name(workspace):
    result = workspace.cli("try", "--as", "copilot-cli", "--event", "preMcpToolCall", expect=2)
    assert "too little is known of Copilot CLI's preMcpToolCall event" in result.output
