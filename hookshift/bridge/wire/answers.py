"""An agent's answers as a table, which both parses what a hook said and writes what the bridge says.

The table maps each spelling (an exit code, JSON keys or plain text) to its rows. A row names the effect that the
spelling has on some events.
"""

from __future__ import annotations

from ...canonical import event as ev
from ...canonical.decision import (
    CONTEXT,
    CONTINUE,
    DENY,
    EFFECTS,
    MESSAGE,
    PASS,
    REPLACE,
    REWRITE,
    STOP,
    STRICTNESS,
    Answer,
    Decision,
    combine,
    lines,
)
from ..text.fastjson import dumps
from ..text.values import dig, json_object, mapping, put, text_of
from .tools import Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...canonical.event import Event

    Json = dict[str, Any]

GO_ON = "A hook asked you to continue."  # for a stop hook that gives no reason
NOT_JSON = "printed something other than one JSON object"
_REWRITE_TYPES: dict[str, type] = {ev.BEFORE_PROMPT: str, ev.BEFORE_MODEL: list}


class Exit:
    """An exit code, with its text on stderr. With `needs_text`, it is a failure when there is none."""

    def __init__(self, code: int, *, needs_text: bool = False) -> None:
        self.code = code
        self.needs_text = needs_text
        # Python itself exits 1 or 2 when it fails, so the bridge uses another code, which the entry turns back.
        self.relayed_as = code + 7


class Keys:
    """JSON on stdout. Each key is a path with dots.

    `when` holds the values that mark the answer, and `text` is the key of its reason, text or new input. Other keys
    that the agent accepts for that follow after spaces. `beside` is written too, but not needed to parse the answer.
    """

    def __init__(
        self,
        when: Json | None = None,
        *,
        text: str = "",
        beside: Json | None = None,
        needs_text: bool = False,
    ) -> None:
        self.when = when or {}
        self.text_keys = text.split()
        self.beside = beside or {}
        self.needs_text = needs_text

    def is_in(self, data: Json) -> bool:
        for key, wanted in self.when.items():
            found = dig(data, *key.split("."))
            if found != wanted or type(found) is not type(wanted):
                return False
        if self.needs_text:
            return bool(self.value_in(data))
        return bool(self.when) or self.value_in(data) is not None

    def value_in(self, data: Json) -> Any:
        values = [dig(data, *key.split(".")) for key in self.text_keys]
        given = [value for value in values if value is not None]
        return next((value for value in given if value), given[0] if given else None)

    def added_to(self, output: Json, value: Any) -> Json:
        members = {**self.when, **self.beside}
        if self.text_keys and value is not None:
            members[self.text_keys[0]] = value
        for key, member in members.items():
            output = put(output, tuple(key.split(".")), member)
        return output


class PlainText:
    """Anything on stdout that is not a JSON object."""


EXIT_2 = Exit(2)
PLAIN_TEXT = PlainText()


class TwoWay:
    """A row that is parsed and written. `events` are canonical or native; without any, it holds on every event.

    The effect `pass` says that the spelling gives no verdict there.
    """

    is_written = True

    def __init__(self, effect: str, *events: str) -> None:
        if effect not in (*EFFECTS, MESSAGE, PASS):
            raise ValueError(f"{effect!r} is no effect")
        self.effect = effect
        self.events = events

    def holds_on(self, event: Event) -> bool:
        return not self.events or event.name in self.events or event.native in self.events


class ReadOnly(TwoWay):
    """A row for a form that hooks use, and that the bridge never writes."""

    is_written = False


if TYPE_CHECKING:
    Spelling = Exit | Keys | PlainText
    AnswerTable = dict[Spelling, tuple[TwoWay, ...]]


def all_events_but(*events: str) -> tuple[str, ...]:
    return tuple(name for name in ev.EVENTS if name not in events)


def crashed(answer: Answer, *, denies: bool = False) -> Decision:
    detail = answer.stderr.strip()[-300:]
    return Decision(DENY if denies else PASS, failure=f"exited with {answer.code}" + (f": {detail}" if detail else ""))


class Answers(Vocabulary):
    """The answer half of a wire. An effect is written in every spelling that has a two-way row for it."""

    answers: AnswerTable = {}
    reads_json_after_failure = False  # JSON on stdout counts whatever the exit code
    reads_json_on_stderr = False
    failure_denies: tuple[str, ...] = ()  # the events on which a hook that fails refuses
    timeout_denies: tuple[str, ...] = ()  # the same for one that runs out of time
    other_json_is_text = False  # JSON that holds none of its answers counts as plain text
    only_json = False  # any other text on stdout is a failure
    may_read_bashrc = False  # its bash has a socket for stdin, so that file may print ahead of any answer
    silence = "{}"  # what to print when there is nothing to say

    def decide(self, event: Event, answer: Answer) -> Decision:
        """What the answer says, whether or not the event honours it."""
        if self.reads_json_on_stderr:
            # It counts where stdout is empty, and after exit 2 only there.
            data = json_object(answer.stderr if answer.code == 2 else answer.stdout.strip() or answer.stderr)
            if data is not None:
                return self.decide_json(event, data)
        by_exit = self.decide_exit(event, answer.code, answer.stderr.strip())
        if by_exit:
            return by_exit
        data = json_object(answer.stdout)
        if answer.code and (data is None or not self.reads_json_after_failure):
            return crashed(answer, denies=event.name in self.failure_denies)
        if data is not None:
            decision = self.decide_json(event, data)
            if decision.effects() or not self.other_json_is_text:
                return decision
        return self.decide_text(event, answer.stdout.strip())

    def decide_text(self, event: Event, text: str) -> Decision:
        if text and self.only_json:
            return Decision(failure=NOT_JSON)
        return self._meaning(event, {PLAIN_TEXT: text})

    def decide_exit(self, event: Event, code: int | None, text: str) -> Decision | None:
        """None when this exit code is no answer on this event."""
        for spelling, rows in self.answers.items():
            is_given = isinstance(spelling, Exit) and spelling.code == code and (text or not spelling.needs_text)
            if is_given and any(row.holds_on(event) for row in rows):
                return self._meaning(event, {spelling: text})
        return None

    def decide_json(self, event: Event, data: Json) -> Decision:
        given = [spelling for spelling in self.answers if isinstance(spelling, Keys) and spelling.is_in(data)]
        return self._meaning(event, {spelling: spelling.value_in(data) for spelling in given})

    def _meaning(self, event: Event, values: dict[Spelling, Any]) -> Decision:
        parts = [
            (self._decision_for(event, row.effect, value), row.is_written)
            for spelling, value in values.items()
            for row in self.answers.get(spelling, ())
            if row.holds_on(event)
        ]
        decision = combine([part for part, _ in parts])
        # The reason for stopping is meant for the user, so it stands in only where the verdict has none.
        reasons = [(part.reason, is_written) for part, is_written in parts if part.verdict == decision.verdict != PASS]
        preferred = lines(*(reason for reason, is_written in reasons if is_written))  # over an older spelling's
        decision.reason = preferred or lines(*(reason for reason, _ in reasons)) or decision.reason
        return decision.but(follow_up="") if decision.stop else decision

    def _decision_for(self, event: Event, effect: str, value: Any) -> Decision:
        text = value if isinstance(value, str) else ""
        if effect in STRICTNESS:
            return Decision(effect, reason=text)
        if effect == STOP:
            return Decision(stop=True, reason=text)
        if effect == CONTINUE:
            return Decision(follow_up=text or GO_ON)
        if effect == CONTEXT:
            return Decision(context=text_of(value))
        if effect == REPLACE:
            return Decision(result=text_of(value))
        if effect == MESSAGE:
            return Decision(message=text)
        if value == "" or not isinstance(value, _REWRITE_TYPES.get(event.name, dict)):
            return Decision()
        if self.merges_rewrites and isinstance(value, dict):
            value = {**mapping(event.tool_input), **value}
        return Decision(rewrite=value)

    def write_answer(self, event: Event, decision: Decision) -> Answer:
        due = self._spellings_of(event, decision)
        for spelling, value in due:
            if isinstance(spelling, Exit):
                return Answer(stderr=value or "", code=spelling.relayed_as)
        if output := self.output(event, decision):
            return Answer(dumps(output))
        return Answer(next((value for spelling, value in due if spelling is PLAIN_TEXT), self.silence))

    def output(self, event: Event, decision: Decision) -> Json:
        """The JSON part of an answer."""
        output: Json = {}
        for spelling, value in self._spellings_of(event, decision):
            if isinstance(spelling, Keys):
                # Where one key both marks the answer and needs a text, an empty result would void it.
                is_blank_result = spelling.when and isinstance(value, str) and not value.strip()
                output = spelling.added_to(output, "(no output)" if is_blank_result else value)
        return output

    def _spellings_of(self, event: Event, decision: Decision) -> list[tuple[Spelling, Any]]:
        """Each spelling that the decision calls for, with its text or new input."""
        values = {
            decision.verdict: decision.reason or None,
            STOP: decision.reason or None,
            CONTEXT: decision.context,
            CONTINUE: decision.follow_up,
            REWRITE: decision.rewrite,
            REPLACE: decision.result,
            MESSAGE: decision.message,
        }
        effects = decision.effects() | {decision.verdict} | ({MESSAGE} if decision.message else set())
        return [
            (spelling, values[row.effect])
            for spelling, rows in self.answers.items()
            for row in rows
            if row.is_written and row.effect in effects and row.holds_on(event)
        ]

    @property
    def relayed_codes(self) -> dict[int, int]:
        """The bridge's exit code -> the one that the entry's text hands on to the agent."""
        return {
            spelling.relayed_as: spelling.code
            for spelling, rows in self.answers.items()
            if isinstance(spelling, Exit) and any(row.is_written for row in rows)
        }
