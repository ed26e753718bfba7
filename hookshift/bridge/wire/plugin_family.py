"""What the agents whose hooks are in-process callbacks share.

Their payload is a callback's arguments as JSON, and their answer says what the callback returns and does. The
generated plugin carries that answer out; the plugin host's adapter records it from a user's plugin.
"""

from __future__ import annotations

from ...canonical.decision import Answer, Decision
from ..text.values import json_object
from .base import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event
    from .base import Json


class PluginWire(Wire):
    default_timeout = 30.0
    shows_messages = False

    def understands(self, target: Wire, event: Event, native: str) -> bool:
        return False

    def decide(self, event: Event, answer: Answer) -> Decision:
        if answer.code:
            return Decision(failure=f"failed: {answer.stderr.strip()[-600:]}")
        return self.said(event, json_object(answer.stdout) or {})

    def said(self, event: Event, data: Json) -> Decision:
        raise NotImplementedError


def changed_result(before: str, after: str) -> Decision:
    """Text that was added to a result is context; any other change replaces the result."""
    if after.startswith(before + "\n"):
        return Decision(context=after[len(before) :].strip())
    return Decision(result=None if after == before else after)


def result_text(event: Event, decision: Decision) -> str:
    """A tool's result as the model is to read it."""
    text = event.result if decision.result is None else decision.result
    return f"{text}\n\n{decision.context}" if decision.context else text
