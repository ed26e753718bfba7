"""Notes on the payload fields that the bridge fills from the rest of the session."""

from __future__ import annotations

from collections.abc import Iterator

from ...bridge.surroundings.conversation.formats import reader_of, writer_of
from ...bridge.surroundings.conversation.reader import Reader
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..place.memory import BEFORE_ANY_REPLY, names_model_at_start, needs_of
from .hook_in_target import DO_WITHOUT, HookInTarget
from .reliance import SIZE


def field_note(of: HookInTarget, field: str, key: str) -> Note:
    """For an optional Event field that a bridged hook reads under this key."""
    title, reader = of.target.title, _reader(of)
    if not needs_of(of.placement, [field]):
        return of.payload_note(field, key)
    if field == "transcript":
        limits = list(_transcript_limits(of, reader))
        return _note(of, key, f"It names a transcript that the bridge writes in {of.source.title}'s format", limits)
    if field == "call_id":
        return _note(of, key, "The bridge gives each call an id, which is the same before and after it", [])
    if field == "model" and names_model_at_start(of.target):
        return _note(of, key, f"The bridge remembers it from what {title} has reported", [])
    if reader is None or (field == "reply" and reader.only_on):
        return of.payload_note(field, key)
    if field == "mode":
        message = f"It holds a stand-in unless the agent is planning: {title} tells no more of its mode."
        return of.note("payload-field", NOT_PORTABLE, message, key, DO_WITHOUT)
    limits = [f"that holds only in the {reader.only_on}"] if reader.only_on and not of.surface else []
    if field == "model" and not reader.always_has_model and of.hook.event in BEFORE_ANY_REPLY:
        limits.append("it is empty until the model has first replied")
    return _note(of, key, f"The bridge takes it from {title}'s record of the session", limits)


def _note(of: HookInTarget, key: str, text: str, limits: list[str]) -> Note:
    if limits:
        return of.note("payload-field", APPROXIMATED, f"{text}, but {'; '.join(limits)}.", key)
    return of.note("payload-field", TRANSLATED, f"{text}.", key)


def _reader(of: HookInTarget) -> type[Reader] | None:
    reader = reader_of(of.target.name)
    is_elsewhere = reader and reader.only_on and of.surface and of.surface != reader.only_on
    return None if is_elsewhere else reader


def _transcript_limits(of: HookInTarget, reader: type[Reader] | None) -> Iterator[str]:
    writer, words = writer_of(wire_for(of.hook.speaks).agent), of.traits.relies.transcript_words
    if reader is None:
        yield f"it holds only {_recorded(of)}"
    elif reader.only_on and not of.surface:
        yield f"outside the {reader.only_on} it holds only {_recorded(of)}"
    elif not reader.has_usage and writer and words & set(writer.usage_words.split()):
        yield f"its counts of tokens are zero, as {of.target.title} records none"
    elif reader.has_usage_late and writer and words & set(writer.usage_words.split()):
        yield "its counts of tokens are zero for the replies that a hook has read before their turn ended"
    if reader and reader.is_late_for_calls and of.hook.event in ev.TOOL_EVENTS:
        yield "it may not have the text and the tokens of the reply that makes the call yet"
    if writer and (lacking := sorted(words & set(writer.lacks.split()))):
        yield f"it has none or only part of {', '.join(f'`{word}`' for word in lacking)}"
    if SIZE in words:
        yield "it holds only the conversation, so its size differs"
    if of.traits.opaque:
        yield "it holds only the conversation, and code that cannot be read may look for more"


def _recorded(of: HookInTarget) -> str:
    has_reply = ev.AGENT_STOP in of.target.capabilities.supplies.get("reply", ())
    replies = "only the last reply of each turn" if has_reply else "no replies"
    return f"what events have shown since the session was opened, with {replies} and no counts of tokens"
