"""How a real agent differs from what was recorded of it: in the keys and types of its payloads, and in its tools."""

from typing import NamedTuple

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from tests.live.offered_tools import offered
from tests.providers.contract.evidence import is_shown, leaves, payloads
from tests.providers.recordings import ROOT

_TYPES = {str: "text", bool: "boolean", int: "number", float: "number", list: "list", dict: "object"}


class Change(NamedTuple):
    text: str
    may_open_a_guard: bool = False

    def __str__(self):
        return f"{self.text} (this could open a guard)" if self.may_open_a_guard else self.text


def shape(payload):
    """The type of each key. A null is taken for a key that is left out."""
    return {path: _TYPES[type(value)] for path, value in leaves(payload) if value is not None}


def of_payload(agent, native, payload):
    """Against the likest recording of that event and tool. A key is new when none of them has it."""
    wire, native = wire_for(agent).sender(native, payload)
    if native not in wire.events:
        return []  # a plugin's own housekeeping
    is_guarded = wire.events[native].names[0] in ev.GUARD_EVENTS
    event = _event_in(wire, native, payload)
    if event is None:
        return [Change(f"{native}: the bridge cannot read the payload", is_guarded)]
    where = f"{native} {event.tool_name}".strip()
    changes = _of_keys(where, payload, _recordings_like(event, wire), is_guarded)
    if not all(call.readable for call in event.calls):
        changes.append(Change(f"{where}: the bridge cannot read the call", is_guarded))
    return changes


def _recordings_like(event, wire):
    recorded = [each for each in payloads(wire.agent) if "/payloads/" in each.id and each.wire is wire]
    return [each for each in recorded if each.native == event.native and each.event().tool_name == event.tool_name]


def _of_keys(where, payload, same, is_guarded):
    if not same:
        return [Change(f"{where}: there is no recording of it")]
    sent = shape(payload)
    likest = min(same, key=lambda each: len(shape(each.payload).items() ^ sent.items()))
    known = {path for each in same for path in shape(each.payload)}
    changes = [Change(f"{where}: {path} is new") for path in sent if not is_shown(path, known)]
    for path, recorded in shape(likest.payload).items():
        if sent.get(path) == recorded or (recorded in ("list", "object") and _holds_more(path, sent)):
            continue
        what = f"was {recorded} and is now {sent[path]}" if path in sent else "is gone"
        changes.append(Change(f"{where}: {path} {what}", is_guarded and _is_read(likest, path)))
    return changes


def _holds_more(path, sent):
    return path not in sent and is_shown(path, sent)


def _event_in(wire, native, payload):
    try:
        return wire.parse_event(native, payload, ROOT)[-1]
    except Exception:  # the bridge, too, takes any error for an unreadable payload
        return None


def _is_read(recording, path):
    """Whether a guard would be shown something else without this key."""
    whole, without = (
        _shown_to_guards(_event_in(recording.wire, recording.native, payload))
        for payload in (recording.payload, _without(recording.payload, path))
    )
    return whole != without


def _shown_to_guards(event):
    if event is None:
        return None
    calls = [(call.kind, call.server, call.name, call.args, call.options) for call in event.calls]
    return event.name, event.extra_firing, event.prompt, event.cwd, calls


def _without(value, unwanted, path=""):
    if isinstance(value, list):
        return [_without(item, unwanted, f"{path}[]") for item in value if f"{path}[]" != unwanted]
    if not isinstance(value, dict):
        return value
    paths = {key: f"{path}.{key}" if path else key for key in value}
    return {key: _without(value[key], unwanted, inner) for key, inner in paths.items() if inner != unwanted}


def of_unheard_calls(agent, received, made):
    """`made` holds a kind of call and a text in its command or path. A guard has to be shown each before it runs."""
    events = [_event_in(*wire_for(agent).sender(native, payload), payload) for native, payload in received]
    calls = [call for event in events if event and event.name == ev.BEFORE_TOOL for call in event.calls]
    heard = [
        (call.kind, call.args.get("command") or call.args.get("path")) for call in calls if call.kind in kind.BUILT_IN
    ]
    return [
        Change(f"no hook is shown the {of} call before it runs", may_open_a_guard=True)
        for of, text in made
        if not any(_is_alike(of, each) and text in str(subject) for each, subject in heard)
    ]


def _is_alike(one, other):
    return one == other or {one, other} <= set(kind.CHANGE_KINDS)


def arguments_by_tool(release, requests):
    """A tool that only the prompt names has none."""
    found = {name: set() for name in offered(release, requests)}
    pending = [tool for request in requests for tool in request.get("tools") or []]
    while pending:
        tool = pending.pop()
        pending += tool.get("functionDeclarations") or tool.get("tools") or []
        declared = tool.get("function", tool)
        for schema in (declared.get(key) or {} for key in ("parameters", "parametersJsonSchema", "input_schema")):
            if declared.get("name") in found:
                found[declared["name"]] |= set(schema.get("properties", ()))
    return found


def of_tools(before, after, guarded):
    """Each holds the arguments of each tool. A guard may not be shown a new argument of a tool in `guarded`."""
    changes = [Change(f"the tool {name} is new") for name in sorted(after.keys() - before.keys())]
    changes += [Change(f"the tool {name} is gone") for name in sorted(before.keys() - after.keys())]
    for name in sorted(before.keys() & after.keys()):
        new, gone = sorted(after[name] - before[name]), sorted(before[name] - after[name])
        changes += [Change(f"the tool {name} has the new argument {each}", name in guarded) for each in new]
        changes += [Change(f"the tool {name} has lost the argument {each}", name in guarded) for each in gone]
    return changes
