"""Completes an event from the rest of its session, for the hooks that need more than the agent sends."""

from __future__ import annotations

import os
import time

from ....canonical import event as ev
from ....canonical.decision import DENY
from ....canonical.message import REPLY, Message
from ...clock import iso_now
from ...locking import locked
from ...session_store import SessionStore
from ...text.fastjson import dumps
from ...text.values import json_object
from ...wire.lookup import wire_for
from . import recording
from .call_ids import CallIds
from .formats import reader_of, writer_of
from .log import Log
from .transcript import Transcript
from .writer import new_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ....canonical.decision import Decision
    from ....canonical.event import Event
    from ...wire.base import Json, Wire
    from .reader import Reader

_KEPT = "conversation.json"
_SHARE_OF_THE_TIME = 0.4  # the rest is for the hooks
_SECONDS_FOR_A_LATE_REPLY = 3
_SECONDS_FOR_A_NOTE = 0.2


class Memory:
    """The session of one bridge call. It raises nothing: `failure` says what the hooks had to do without."""

    def __init__(self, base: str, target: Wire, event: Event, deadline: float) -> None:
        self.reader_class = reader_of(target.agent)
        session = self.reader_class.main_session(event) if self.reader_class else event.session
        self.store = SessionStore(base, session)
        self.target = target
        self.event = event
        self.has_session = bool(session)  # without an id, every session would share one conversation
        self.deadline = time.monotonic() + (deadline - time.monotonic()) * _SHARE_OF_THE_TIME
        self.failure = ""
        self.is_recording = False

    def complete(self, event: Event, hooks: list[Json]) -> None:
        """`hooks` are the routes of those that the event concerns, and that have needs."""
        self._with_log(lambda log: self._complete(log, event, hooks))
        if not hooks:
            self.failure = ""

    def note(self, event: Event, decision: Decision) -> None:
        """Takes the event as the hooks have left it."""
        if self.is_recording or event.name in (ev.BEFORE_TOOL, ev.AGENT_STOP):
            self.deadline = time.monotonic() + _SECONDS_FOR_A_NOTE
            self._with_log(lambda log: self._note(log, event, decision))

    def _with_log(self, work: Callable[[Log], None]) -> None:
        try:
            if self.has_session:
                with locked(self.store.path("conversation.lock"), self.deadline):
                    kept = json_object(self.store.read(_KEPT)) or {}
                    work(Log(self.store.path("conversation.jsonl"), kept, CallIds(self.target, self.event, kept)))
                    self.store.write(_KEPT, dumps(kept))
        except Exception as error:  # the hooks still have the event itself to judge
            self.failure = f"hookshift could not tell its hooks of the session so far: {error!r}"

    def _complete(self, log: Log, event: Event, hooks: list[Json]) -> None:
        reader = self._reader(log, event)
        self.is_recording = reader is None
        if reader:
            wants_reply = any(need in ("transcript", "reply") for hook in hooks for need in hook["needs"])
            self._read(log, reader, event, wants_reply)
        self._fill_keys(log, event)
        late = _not_yet_recorded(log, event)
        if event.name == ev.AGENT_STOP and reader:
            event.reply = event.reply or log.kept["reply"]
        event.in_dialect = {}
        for speaks in dict.fromkeys(hook["speaks"] for hook in hooks):
            needs = {need for hook in hooks if hook["speaks"] == speaks for need in hook["needs"]}
            event.in_dialect[speaks] = self._in_dialect(log, wire_for(speaks), event, needs, late)

    def _reader(self, log: Log, event: Event) -> Reader | None:
        reader = self.reader_class(self.target, event, log.kept["place"]) if self.reader_class else None
        return reader if reader and reader.is_present() else None

    def _read(self, log: Log, reader: Reader, event: Event, wants_reply: bool) -> None:
        is_stop = event.name == ev.AGENT_STOP and not event.extra_firing
        if is_stop and reader.reply_spans_turn:
            event.reply = ""
        self._report_unless(log.catch_up(reader, self.deadline))
        if is_stop and not event.reply:
            if wants_reply and reader.writes_in_batches and log.kept["size"]:
                self._await_reply(log, reader)
            if reader.writes_in_batches and log.kept["is_reply_due"]:
                log.kept["reply"] = ""  # it is an earlier one
        if reader.is_planning():
            event.mode = ev.PLAN_MODE

    def _await_reply(self, log: Log, reader: Reader) -> None:
        patience = min(self.deadline, time.monotonic() + _SECONDS_FOR_A_LATE_REPLY)
        while log.kept["is_reply_due"] and time.monotonic() < patience:
            time.sleep(0.02)
            log.catch_up(reader, self.deadline)
        if log.kept["is_reply_due"]:
            self.failure = "hookshift did not find the last reply in the agent's record, so its hooks did not see it."

    def _fill_keys(self, log: Log, event: Event) -> None:
        kept = log.kept
        if event.model and not event.subagent:
            kept["model"] = event.model
        event.model = event.model or kept.get("model", "")
        if event.name == ev.AGENT_STOP:
            event.prompt = event.prompt or kept["prompt"]
        if event.name in (ev.BEFORE_TOOL, *ev.RESULT_EVENTS) and not event.call_id:
            event.call_id = log.call_ids.id_of(event, kept["open_calls"].values())

    def _in_dialect(self, log: Log, source: Wire, event: Event, needs: set[str], late: Message | None) -> Json:
        """The fields of the event that differ with the agent that a hook was written for."""
        writer_class = writer_of(source.agent)
        fields: Json = {}
        if not writer_class or source.agent == self.target.agent:
            return fields
        if "transcript" in needs:
            kept = log.kept.setdefault("transcripts", {}).setdefault(source.agent, {"place": {}})
            path = os.path.join(self.store.path(source.agent), f"{_file_name(event.session)}.jsonl")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            transcript = Transcript(path, kept, self.target, writer_class(source, event, kept["place"]))
            self._report_unless(transcript.catch_up(log, self.deadline))
            if late:
                transcript.add_for_now(late)
            fields["transcript"] = path
        if "reply" in needs and writer_class.reply_spans_turn and event.name == ev.AGENT_STOP:
            fields["reply"] = "\n".join(filter(None, (log.text_of_the_turn(), late.text if late else "")))
        return fields

    def _report_unless(self, is_complete: bool) -> None:
        if not is_complete:
            self.failure = "hookshift ran out of time to read this session, so its hooks saw only the start of it."

    def _note(self, log: Log, event: Event, decision: Decision) -> None:
        if event.name == ev.BEFORE_TOOL:
            log.call_ids.settle(event, will_run=decision.verdict != DENY)
        if self.is_recording:
            log.add(recording.messages_of(event, decision))
        if event.name == ev.AGENT_STOP and not event.extra_firing:
            log.note_stop(decision.follow_up)


def _not_yet_recorded(log: Log, event: Event) -> Message | None:
    """The reply that the event is about, where the log does not have it."""
    if event.name == ev.AGENT_STOP and event.reply and not log.ends_with(event.reply):
        return Message(REPLY, text=event.reply, model=event.model, reply_id=new_uuid(), time=iso_now())
    is_own_call = event.name in (ev.BEFORE_TOOL, *ev.RESULT_EVENTS) and not event.subagent
    return recording.call_in(event) if is_own_call and not log.has_call(event.call_id) else None


def _file_name(session: str) -> str:
    """Hooks take the session's id from the name of its transcript."""
    return "".join(each if each.isalnum() or each in "-_" else "_" for each in session[:100])
