"""What the bridge has to learn from the rest of a session for a target's hooks, and which events it must hear."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...bridge.surroundings.conversation.formats import reader_of, writer_of
from ...bridge.surroundings.conversation.recording import RECORDED_EVENTS
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...providers.base.provider import Provider
from .placement import Placement

LEARNABLE = ("transcript", "model", "mode", "call_id", "reply", "prompt")
BEFORE_ANY_REPLY = (ev.SESSION_START, ev.BEFORE_PROMPT, ev.BEFORE_MODEL, ev.ERROR, ev.AGENT_CANCEL)
_WITH_CALL_ID = (ev.BEFORE_TOOL, *ev.RESULT_EVENTS)


def can_learn(speaks: str, target: Provider, field: str, event: str) -> bool:
    """Whether the bridge has more to give of this Event field than the target's own event holds."""
    source = wire_for(speaks).agent
    if source == target.wire.agent:
        return False
    reader, writer = reader_of(target.name), writer_of(source)
    is_lacking = not _is_reported(target, field, event)
    if field == "transcript":
        return writer is not None
    if field == "call_id":
        return is_lacking and event in _WITH_CALL_ID
    if field == "model":
        return is_lacking and (reader is not None or names_model_at_start(target))
    if reader is None:
        return False
    if field == "mode":
        return is_lacking and reader.tells_plan_mode
    if field == "reply" and event == ev.AGENT_STOP:
        return is_lacking or reader.reply_spans_turn or bool(writer and writer.reply_spans_turn)
    return field == "prompt" and event == ev.AGENT_STOP


def learns_exactly(speaks: str, target: Provider, field: str, event: str) -> bool:
    """On every surface, and at every point of a session."""
    if not can_learn(speaks, target, field, event) or field == "mode":
        return False
    if field == "call_id" or (field == "model" and names_model_at_start(target)):
        return True
    reader = reader_of(target.name)
    if reader is None or reader.only_on:
        return False
    return field != "model" or reader.always_has_model or event not in BEFORE_ANY_REPLY


def names_model_at_start(target: Provider) -> bool:
    return _is_reported(target, "model", ev.SESSION_START)


def _is_reported(target: Provider, field: str, event: str) -> bool:
    """On every surface."""
    capabilities = target.capabilities
    has_caveat = any(each.effect == field and event in each.events for each in capabilities.caveats)
    return event in capabilities.supplies.get(field, ()) and not has_caveat


def needs_of(placement: Placement, fields: Iterable[str]) -> list[str]:
    """Those of the fields that the bridge has to fill for this hook."""
    speaks, events = placement.hook.speaks, {event.name for event in placement.events()}
    return sorted({each for each in fields for event in events if can_learn(speaks, placement.target, each, event)})


class Remembering(NamedTuple):
    """Each part holds native events."""

    required: frozenset[str] = frozenset()  # they get an entry, for every tool, even where no hook is on them
    opens: frozenset[str] = frozenset()  # on these the bridge opens its memory of the session
    forgets: frozenset[str] = frozenset()


def remembering(target: Provider, placements: Sequence[Placement], finishing_late: set[str]) -> Remembering:
    """A hook whose text cannot be read gets what can be had without a further entry."""
    needs = {need for each in placements for need in each.needs}
    sure_needs = {need for each in placements for need in each.sure_needs}
    if not needs:
        return Remembering()
    # At a stop, the bridge notes a hook's follow-up, to tell it from a prompt later.
    opens = _natives(target, {ev.AGENT_STOP, *_events_to_hear(target, needs)})
    opens |= {native for each in placements if each.needs for native in each.natives}
    readers = [each.hook for each in placements if "transcript" in each.needs]
    # Such a hook, or what it starts, may read its transcript after the session has ended.
    outlasts = any(hook.background or hook.name in finishing_late or hook.event == ev.SESSION_END for hook in readers)
    forgets = frozenset() if outlasts else _natives(target, {ev.SESSION_END})
    required = _natives(target, _events_to_hear(target, sure_needs)) | forgets if sure_needs else frozenset()
    return Remembering(required, opens, forgets)


def _events_to_hear(target: Provider, needs: set[str]) -> set[str]:
    reader = reader_of(target.name)
    events = {ev.SESSION_START} if "model" in needs and names_model_at_start(target) else set()
    if "transcript" in needs and (reader is None or reader.only_on):
        events |= set(RECORDED_EVENTS)
    elif "transcript" in needs and reader and reader.is_short_lived:
        events.add(ev.AGENT_STOP)
    return events


def _natives(target: Provider, events: set[str]) -> frozenset[str]:
    return frozenset(native for native, on in target.wire.events.items() if on.entry and events & {*on.names, *on.also})
