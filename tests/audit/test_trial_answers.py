"""`try` gives, for each answer that was recorded in a real agent, the effect that it had there."""

import pytest

from hookshift.canonical import event as ev
from hookshift.providers.registry import provider
from tests.native_hook import printing, register
from tests.providers.recordings import RUNNABLE, answers
from tests.providers.test_answers import NO_WORD, recorded_effects

SUBJECTS = {"mcp": ["--mcp", "notes/add_note"], "apply_patch": ["--write", "a.txt"], None: ["--shell", "touch ran"]}


def rows():
    for agent in RUNNABLE:
        for number, row in enumerate(answers(agent)):
            is_canonical = row["event"] in provider(agent).wire.events
            if is_canonical and "second_hook" not in row and not any(text in row["stdout"] for text in NO_WORD):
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
    wire = provider(agent).wire
    name = wire.events[row["event"]].names[0]
    if not isinstance(row["exit"], int) and "SIGKILL" not in row.get("note", ""):
        monkeypatch.setattr(wire, "default_timeout", 0.1)
    register_recorded(workspace, agent, row)
    subject = SUBJECTS[row.get("tool")] if name in ev.TOOL_EVENTS else []
    shown = workspace.cli_json("try", "--as", agent, "--event", row["event"], *subject, expect=None)
    assert len(shown["hooks"]) == 1, shown
    got, expected = effects_in(shown), recorded_effects(row)
    # What these runs could not show: an allow where all was approved, a rewrite that never ran, an end after the end.
    unseen = {"allow"} if "allow" not in expected and "approval" not in row.get("note", "") else set()
    unseen |= {"rewrite"} if "deny" in got else set()
    unseen |= {"stop"} if name in (ev.BEFORE_PROMPT, *ev.STOP_EVENTS) else set()
    if row.get("handler", {}).get("async"):
        unseen.add("context")  # it arrives later, and `try` does not wait for a background hook
    if row["event"] == "TaskStart" and got:
        # The recording is the CLI's. The extension honours the answer, and a note tells the two apart.
        assert any("CLI" in note["message"] for note in shown["notes"])
        unseen |= got
    assert got - unseen == expected - unseen
