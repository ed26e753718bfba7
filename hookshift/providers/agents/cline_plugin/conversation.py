"""A plugin runs in the same Cline as the file hooks, with the same record of a session."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import text_in
from ....bridge.text.values import dig
from ....canonical.event import BEFORE_PROMPT, SESSION_START
from ..cline.conversation import PLANNING, ClineReader


class PluginReader(ClineReader):
    only_on = ""

    def is_planning(self) -> bool:
        if self.event.name not in (SESSION_START, BEFORE_PROMPT):
            return super().is_planning()
        # The prompt, which states the mode, is not in the record yet.
        return text_in(dig(self.event.payload, "snapshot", "messages", -1, "content")).startswith(PLANNING)


READER = PluginReader
