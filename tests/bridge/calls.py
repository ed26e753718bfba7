"""Calls a synced project's bridge directly, with the payload that an agent would send."""

import json
import os
import resource
import subprocess
import sys
import time

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from hookshift.providers.registry import provider

EXAMPLE_POLICY = {
    "default": "pass",
    "rules": [
        {"tools": ["shell"], "command": r"git\s+push.*--force", "decision": "deny", "reason": "No force pushes."},
        {"tools": ["file_write", "file_edit"], "path": "**/.env", "decision": "deny"},
        {"tools": ["web_fetch"], "decision": "ask"},
        {"tools": ["file_read", "search"], "decision": "allow"},
    ],
}

# `-X importtime` would miss the modules that the bundle's loader loads without an import statement.
_LIST_MODULES = """import posix, sys
leave = posix._exit
posix._exit = lambda code: (print(*sys.modules, file=sys.stderr, flush=True), leave(code))
__file__ = sys.argv.pop(1)
exec(open(__file__, "rb").read())
"""


def start(workspace, agent, native, payload, *flags, python=sys.executable, env=None, cwd=None, **more):
    argv = [python, "-I", "-S", *flags, workspace.base(agent) / ".hookshift/run.py", agent, native]
    given = payload if isinstance(payload, str) else json.dumps(payload)
    options = {"cwd": cwd or workspace.root, "env": os.environ | (env or {}), "timeout": 60}
    return subprocess.run(argv, input=given, capture_output=True, text=True, **options, **more)


def modules_loaded(workspace, agent, native, payload, **options):
    """By a call that finds the cache filled."""
    start(workspace, agent, native, payload, **options)
    return set(start(workspace, agent, native, payload, "-c", _LIST_MODULES, **options).stderr.split())


def disk_full_after(size):
    """For `preexec_fn`."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def wait_for(path):
    deadline = time.monotonic() + 20
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def send(workspace, agent, native, payload, **options):
    """Returns what the agent makes of the answer."""
    wire, done = provider(agent).wire, start(workspace, agent, native, payload, **options)
    code = wire.relayed_codes.get(done.returncode, done.returncode)
    return wire.parse_answer(Event(wire.events[native].names[0], native=native), Answer(done.stdout, done.stderr, code))


def call(workspace, agent, kind, *, server="", name="", **args):
    wire, root = provider(agent).wire, str(workspace.root)
    fitting = (native for native, on in wire.events.items() if on.entry and kind in (on.kinds or [kind]))
    native = next(native for native in fitting if wire.events[native].names[0] == ev.BEFORE_TOOL)
    made = ToolCall(kind, args, server=server, name=name)
    event = Event(ev.BEFORE_TOOL, native=native, root=root, cwd=root, session="s", calls=(made,))
    event = event.but(tool_name=wire.name_of(made), tool_input=wire.input_of(made, event))
    return send(workspace, agent, native, wire.write_event(event))


def tool_payload(tool, **given):
    return {"session_id": "s", "tool_name": tool, "tool_input": given}


def journal(workspace):
    return [json.loads(line) for line in (workspace / ".hookshift/journal.jsonl").read_bytes().splitlines()]
