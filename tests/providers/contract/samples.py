"""Made-up events and decisions for a wire to write."""

from hookshift.bridge.fit import fit
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.canonical.decision import Answer, Decision
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from tests.providers.recordings import ROOT

TEXT = 'why "é"\n$x'
ARGS = {
    kind.SHELL: {"command": 'echo "é" $x\nls'},
    kind.READ: {"path": "/project/a b.txt"},
    kind.WRITE: {"path": "/project/a b.txt", "content": "one\ntwo\n"},
    kind.EDIT: {"path": "/project/a b.txt", "old": "one", "new": "two"},
    kind.DELETE: {"path": "/project/a b.txt"},
    kind.SEARCH: {"pattern": "one"},
    kind.FIND: {"pattern": "*.py"},
    kind.WEB_SEARCH: {"query": "one"},
    kind.WEB_FETCH: {"url": "https://example.com/a"},
    kind.AGENT: {"prompt": "one"},
    kind.MCP: {"text": "one"},
}


def kinds_on(wire, native):
    """The kinds of tool that an event fires for; `None` stands for an event without a tool."""
    on = wire.events[native]
    if on.names[0] not in ev.TOOL_EVENTS:
        return [None]
    own = {tool.kind for tool in wire.tools} | {kind.MCP}
    return [each for each in ARGS if each in own and each in (on.kinds or own)]


def event_on(wire, native, of, **fields):
    name = wire.events[native].names[0]
    event = Event(name, native=native, root=ROOT, cwd=ROOT, session="s", prompt="PROMPT", result="RESULT").but(**fields)
    if name not in ev.TOOL_EVENTS:
        return event
    call = ToolCall(of, dict(ARGS[of]), name="greet", server="demo" if of == kind.MCP else "")
    return event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))


def heard(wire, native, of=None):
    """The event as it comes back after the wire has written it."""
    payload = wire.write_event(event_on(wire, native, of or kinds_on(wire, native)[0]))
    return wire.parse_event(native, payload, ROOT)[-1]


def decision_with(effect, event):
    rewrites = {ev.BEFORE_PROMPT: TEXT, ev.BEFORE_MODEL: [{"role": "user", "content": TEXT}]}
    fields = {
        "context": {"context": TEXT},
        "rewrite": {"rewrite": rewrites.get(event.name, event.tool_input)},
        "replace": {"result": TEXT},
        "stop": {"stop": True, "reason": TEXT},
        "continue": {"follow_up": TEXT},
    }
    decision = Decision(**fields.get(effect, {"verdict": effect, "reason": TEXT}))
    if event.name == ev.PERMISSION and effect == "rewrite":
        decision.verdict = "allow"
    return decision


def as_the_agent_gets_it(wire, event, decision):
    answer = wire.write_answer(event, fit(wire, event, decision))
    return Answer(answer.stdout, answer.stderr, wire.relayed_codes.get(answer.code, answer.code))
