"""Plays one tool call as an agent would: each event that it fires, to each entry in each file that it loads."""

import json
import os
import subprocess

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer, combine
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from hookshift.providers.base.provider import native_event
from hookshift.providers.registry import open_project, provider
from tests.scopes import scope_of

# Cursor translates the matchers that it imports from Claude Code.
IMPORTED_MATCHERS = {"cursor": {"Bash": "Shell", "Edit": "Write"}}
UNHOOKED_MCP = ("letta-code",)  # these fire no hook for an MCP call


def shell(command):
    return ToolCall("shell", {"command": command})


def mcp(server, name, **arguments):
    return ToolCall("mcp", arguments, server=server, name=name)


def firings(agent, root, call, name=ev.BEFORE_TOOL):
    """Each native event of the call, as the wire writes it."""
    wire = provider(agent).wire
    for native, on in wire.events.items():
        if on.names[0] == name and (not on.kinds or call.kind in on.kinds):
            event = Event(name, native=native, root=str(root), cwd=str(root), session="s", call_id="c", transcript="t")
            yield event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))


def play(workspace, agent, call, *, name=ev.BEFORE_TOOL, scope=None, payload=None, **changes):
    """Returns what the agent makes of the answers. `changes` are made to the event, which matchers are tested on."""
    scope = scope or scope_of(agent)
    host, project = provider(agent), open_project(workspace.root, scope)
    owners = [host, *(provider(other) for other, scopes in host.also_loads.items() if scope in scopes)]
    entries = {
        (file, found.at): (owner, found.hook)
        for owner in reversed(owners)
        for file in owner.files(project)
        for found in owner.read(project, file).found
    }
    decisions = []
    for event in (each.but(**changes) for each in firings(agent, workspace.root, call, name)):
        for owner, hook in entries.values():
            if _is_due(host, owner, hook, event):
                decisions.append(
                    host.wire.parse_answer(
                        event, _run(host, project, hook, event, payload or host.wire.write_event(event))
                    )
                )
    return combine(decisions)


def _is_due(host, owner, hook, event):
    native = hook.source_event or native_event(owner.wire, hook.event) or ""
    if owner is host or host.name == "copilot-cli":  # there, the spelling of the key picks the payload
        fits = native == event.native
    else:
        fits = native_event(host.wire, hook.event) == event.native
    matcher, subject = hook.matcher or "", host.wire.subject(event)
    if owner is not host:
        matcher = "|".join(IMPORTED_MATCHERS.get(host.name, {}).get(each, each) for each in matcher.split("|"))
    return fits and (not matcher or subject is None or host.wire.matches(matcher, subject, event.native))


def _run(host, project, hook, event, payload):
    command, given = hook.run, json.dumps(payload)
    if host.name == "cursor":
        command, given = f"{command} <<'PAYLOAD'\n{given}\nPAYLOAD", ""
    folder = project.path(hook.cwd) if hook.cwd else event.cwd
    env = {**os.environ, **host.wire.environment(event), **hook.env}
    done = subprocess.run(
        ["sh", "-c", command], input=given, cwd=folder, env=env, capture_output=True, text=True, timeout=60
    )
    return Answer(done.stdout, done.stderr, done.returncode)
