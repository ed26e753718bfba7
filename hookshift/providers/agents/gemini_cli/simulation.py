"""The event and the answers that only Gemini CLI has, for `try`."""

from __future__ import annotations

from ....bridge.text.fastjson import dumps
from ....bridge.text.values import mapping, present, string
from ....bridge.wire.base import On
from ....bridge.wire.claude_family import BLOCK, DECISION_DENY, OWN
from ....canonical import event as ev
from ....canonical.decision import Decision
from .wire import GeminiCli

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json


class SimulationWire(GeminiCli):
    events = {
        **GeminiCli.events,
        "BeforeModel": On(ev.BEFORE_MODEL, can="rewrite replace stop"),
        "BeforeToolSelection": On(ev.BEFORE_MODEL, can="rewrite"),
    }

    def decide_json(self, event: ev.Event, data: Json) -> Decision:
        own, decision = mapping(data, OWN), super().decide_json(event, data)
        if event.native == "BeforeToolSelection":
            decision.rewrite = {"toolConfig": own["toolConfig"]} if mapping(own, "toolConfig") else None
        elif event.native == "BeforeModel":
            if config := mapping(own, "llm_request", "config"):
                decision.rewrite = present(messages=decision.rewrite, config=config)
            if not (BLOCK.is_in(data) or DECISION_DENY.is_in(data)):
                decision.result = None  # the hook's own reply counts only beside a denial
        elif tool := string(own, "tailToolCallRequest", "name"):
            decision.result = f"(the result of {tool} {dumps(mapping(own, 'tailToolCallRequest', 'args'))})"
        return decision
