"""Each real agent still sends what was recorded, and offers the tools of its pinned release. `make test-newest`."""

import json
import os
from pathlib import Path

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.live.turn import version
from hookshift.providers.registry import provider
from tests.live import changes
from tests.live.offered_tools import WITH_OWN_WIRE, classes
from tests.live.releases import AGENTS, RELEASES, agent_of, search_path_of

PINNED = Path(os.environ.get("HOOKSHIFT_PINNED_AGENTS") or AGENTS).expanduser().absolute()
EVENTS = (ev.SESSION_START, ev.BEFORE_PROMPT, ev.BEFORE_TOOL, ev.AFTER_TOOL, ev.AGENT_STOP, ev.SESSION_END)
STEPS = {
    (kind.SHELL, "echo hello"): ("shell", "echo hello"),
    (kind.WRITE, "written.txt"): ("write", "written.txt", "text\n"),
    (kind.READ, "edited.txt"): ("read", "edited.txt"),
    (kind.EDIT, "edited.txt"): ("edit", "edited.txt", "old", "new"),
}
# Ahead of the bridge's starter, this plays a release that has renamed the argument of its shell tool.
RENAMING = """import io, sys
sys.stdin = io.TextIOWrapper(io.BytesIO(sys.stdin.buffer.read().replace(b'"command":', b'"script":')))
"""


def steps_of(agent):
    return {
        made: step for made, step in STEPS.items() if any(tool.kind == made[0] for tool in provider(agent).wire.tools)
    }


def listen(workspace, agent):
    """With a hook on each usual event that the agent has, the bridge's debug log gets every payload."""
    heard = {name for on in provider(agent).wire.events.values() if on.entry for name in on.names}
    hooks = [{"name": name.replace("_", "-"), "event": name, "run": "true"} for name in EVENTS if name in heard]
    workspace.manifest([agent], *hooks)
    workspace.cli("sync", "--allow-loss")


def take_received(*folders):
    lines = []
    for log in (log for folder in folders for log in folder.glob(".hookshift/debug.jsonl")):
        lines += map(json.loads, log.read_text("utf-8").splitlines())
        log.unlink()
    return [(line["native"], line["payload"]) for line in lines if line["step"] == "received"]


def guarded_tools(release):
    """By the names that the model is offered."""
    wire = wire_for(release if release in WITH_OWN_WIRE else agent_of(release))
    names = {tool.name for tool in wire.tools if tool.kind in (kind.SHELL, *kind.CHANGE_KINDS)}
    return names | {offered for offered, seen in classes(release).get("hooks_see_as", {}).items() if seen in names}


def observe(turn, release, workspace, home, search_path):
    """How one turn differs from the recordings, and the arguments of each tool that it offers."""
    agent, steps = agent_of(release), steps_of(agent_of(release))
    workspace.write("edited.txt", "old\n")
    (workspace / "written.txt").unlink(missing_ok=True)
    done = turn(release, workspace.root, *steps.values(), env={"HOOKSHIFT_DEBUG": "1"}, search_path=search_path)
    assert (workspace / "written.txt").exists() and not done.unreached, done
    payloads = take_received(workspace.root, home)
    found = changes.of_unheard_calls(agent, payloads, steps)
    for native, payload in payloads:
        found += changes.of_payload(agent, native, payload)
    return list(dict.fromkeys(found)), changes.arguments_by_tool(release, done.requests)


@pytest.mark.changes
@pytest.mark.parametrize("release", RELEASES)
def test_no_change_could_open_a_guard(release, turn, workspace, home, record_property):
    agent, path = agent_of(release), search_path_of(release)
    pinned_path = path.replace(f"{AGENTS}/", f"{PINNED}/")
    pinned, installed = version(agent, pinned_path), version(agent, path)
    record_property("release", (release, pinned, installed))
    listen(workspace, agent)
    before = observe(turn, release, workspace, home, pinned_path) if installed != pinned else None
    found, tools = observe(turn, release, workspace, home, path)
    found_before, tools_before = before or (found, tools)
    # A recording was made of another turn, or by another plugin than ours, so the pinned release differs from it too.
    new = [each for each in found if each.may_open_a_guard or each not in found_before]
    new += changes.of_tools(tools_before, tools, guarded_tools(release))
    record_property("changes", [str(each) for each in new])
    assert not [each.text for each in new if each.may_open_a_guard]


def test_a_renamed_argument_in_a_real_payload_is_found(turn, workspace, home):
    listen(workspace, "pi")
    starter = workspace.read(".hookshift/run.py")
    workspace.write(".hookshift/run.py", RENAMING + starter)
    found, _ = observe(turn, "pi", workspace, home, search_path_of("pi"))
    assert [each.text for each in found if each.may_open_a_guard] == [
        "no hook is shown the shell call before it runs",
        "tool_call bash: event.input.command is gone",
        "tool_call bash: the bridge cannot read the call",
    ]
    assert changes.Change("tool_call bash: event.input.script is new") in found
