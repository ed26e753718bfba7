"""The conversation as far as events show it, for an agent that keeps no record that the bridge can read."""

from __future__ import annotations

from ....canonical import event as ev
from ....canonical.decision import DENY
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from ...clock import iso_now
from .writer import new_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....canonical.decision import Decision
    from ....canonical.event import Event

# No event ahead of a tool call is among them, so recording can never hold one up.
RECORDED_EVENTS = (ev.BEFORE_PROMPT, ev.AFTER_TOOL, ev.TOOL_FAILURE, ev.AGENT_STOP)


def messages_of(event: Event, decision: Decision) -> list[Message]:
    """What the event adds once the hooks have answered it."""
    is_refused = decision.verdict == DENY
    if event.subagent or event.extra_firing:
        return []
    if event.name == ev.BEFORE_PROMPT and not is_refused:
        return [Message(PROMPT, text=event.prompt)]
    if event.name == ev.AGENT_STOP:
        return [Message(REPLY, text=event.reply, model=event.model)]
    if event.name == ev.BEFORE_TOOL and is_refused:
        return _call_and_result(event.but(name=ev.TOOL_FAILURE, result=decision.reason))
    return _call_and_result(event) if event.name in ev.RESULT_EVENTS else []


def call_in(event: Event) -> Message:
    made = call(event.call_id or new_uuid(), event.tool_name, event.tool_input)
    return Message(REPLY, calls=[made], model=event.model, reply_id=new_uuid(), time=iso_now())


def _result_in(event: Event, call_id: str) -> Message:
    items = [
        {"text": each.result, "failed": each.failed, "exit_code": each.exit_code}
        for each in event.calls
        if each.result is not None
    ]
    failed = event.name == ev.TOOL_FAILURE
    return Message(RESULT, call_id=call_id, text=event.result, failed=failed, exit_code=event.exit_code, items=items)


def _call_and_result(event: Event) -> list[Message]:
    made = call_in(event)
    return [made, _result_in(event, made.calls[0]["id"])]
