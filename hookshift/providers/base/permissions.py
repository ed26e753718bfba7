"""An agent's own rules for refusing tool calls, as a provider reads them."""

from __future__ import annotations

from typing import Any, NamedTuple


class Permission(NamedTuple):
    written: str  # in the agent's own syntax
    rule: dict[str, Any] | None  # the policy rule that does the same, where there is one
    shortfall: str = ""  # a sentence on what the agent refuses and `rule` does not
    never_applied: str = ""  # a sentence on why the agent itself ignores it
    remedy: str | None = None

    @property
    def is_stuck(self) -> bool:
        """It works in its own agent, and no policy rule does the same."""
        return not (self.rule or self.never_applied)
