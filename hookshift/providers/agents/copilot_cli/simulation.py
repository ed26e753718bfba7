"""The event that only Copilot CLI has, for `try`."""

from __future__ import annotations

from ....bridge.clock import iso_now
from ....bridge.text.values import string
from ....bridge.wire.base import On
from ....canonical import event as ev
from ....canonical.decision import Decision
from .wire import CopilotCli

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json

_TRANSFORMED = "userPromptTransformed"


class SimulationWire(CopilotCli):
    events = {**CopilotCli.events, _TRANSFORMED: On(ev.BEFORE_PROMPT, can="rewrite")}

    def more_payload(self, event: ev.Event) -> Json:
        more = super().more_payload(event)
        if event.native == _TRANSFORMED:
            now = iso_now().replace("Z", "+00:00")
            more["transformedPrompt"] = f"<current_datetime>{now}</current_datetime>\n\n{event.prompt}"
        return more

    def decide_json(self, event: ev.Event, data: Json) -> Decision:
        if event.native == _TRANSFORMED:
            return Decision(rewrite=string(data, "modifiedTransformedPrompt") or None)
        return super().decide_json(event, data)
