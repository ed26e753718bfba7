"""`try` gives, for each answer that was recorded in a real agent, the effect that it had there."""

import shlex

import pytest
import tomli_w

from hookshift.canonical import event as ev
from hookshift.canonical.hook import Hook
from hookshift.providers.registration import PlainEntry, Request, TomlItem
from hookshift.providers.registry import open_project, provider
from tests.providers.recordings import RUNNABLE, answers
from tests.providers.test_answers import NO_WORD, recorded_effects

SUBJECTS = {"mcp": ["--mcp", "notes/add_note"], "apply_patch": ["--write", "a.txt"], None: ["--shell", "touch ran"]}


def rows():
    for agent in RUNNABLE:
        for number, row in enumerate(answers(agent)):
            is_canonical = row["event"] in provider(agent).wire.events
            if is_canonical and "second_hook" not in row and not any(text in row["stdout"] for text in NO_WORD):
                yield pytest.param(agent, row, id=f"{agent}-{number}")


def register(workspace, agent, row):
    ending = f"exit {row['exit']}" if isinstance(row["exit"], int) else "sleep 20"
    ending = "kill -9 $$" if "SIGKILL" in row.get("note", "") else ending
    run = f"printf %s {shlex.quote(row['stdout'])}; printf %s {shlex.quote(row['stderr'])} >&2; {ending}"
    if not provider(agent).takes_plain_entries:
        workspace.write(f".clinerules/hooks/{row['event']}", f"#!/bin/sh\n{run}\n", executable=True)
        return
    extra = row.get("handler", {"strict": True} if "strict" in row.get("note", "") else {})
    plain = PlainEntry(row["event"], None, Hook("recorded", "", run=run, speaks=agent, extra=extra))
    (item,) = provider(agent).register(Request(open_project(workspace.root), "", False, [], [plain], []))
    settings = [item.value]
    for key in reversed(item.at):
        settings = {key: settings}
    workspace.write(item.file, tomli_w.dumps(settings) if isinstance(item, TomlItem) else settings)


def effects_in(shown):
    found = {effect for effect in ("context", "stop", "continue") if shown[effect]} | {shown["decision"]} - {"pass"}
    return found | {effect for effect, key in (("rewrite", "rewrite"), ("replace", "result")) if shown[key] is not None}


@pytest.mark.parametrize(("agent", "row"), list(rows()))
def test_try_gives_the_recorded_effect(agent, row, workspace, monkeypatch):
    wire = provider(agent).wire
    name = wire.events[row["event"]].names[0]
    if not isinstance(row["exit"], int) and "SIGKILL" not in row.get("note", ""):
        monkeypatch.setattr(wire, "default_timeout", 0.1)
    register(workspace, agent, row)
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
