"""Runs the routed hooks of one event in order, and combines what they decide."""

from __future__ import annotations

from ..canonical.decision import ALLOW, DENY, PASS, REWRITE, Decision, combine
from ..canonical.event import BEFORE_MODEL, BEFORE_PROMPT, GUARD_EVENTS
from ..canonical.tool import MCP, OTHER
from . import selection
from .wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..canonical.event import Event
    from .handler import Route, Runner
    from .wire.base import Wire

_MISFIT = "hookshift: the hook {} rewrote this call in a way that cannot be carried over, so it was refused."


class Dispatch:
    """`event` follows the rewrites, so that each hook sees what the earlier ones left."""

    def __init__(self, target: Wire, event: Event, runner: Runner) -> None:
        self.target = target
        self.event = event
        self.runner = runner
        self.rewrite: Any = None
        self.replaced = False
        self.translated = False  # some hook was not sent the target's own payload
        self.continuing: list[str] = []

    def decide(self, routes: list[Route]) -> Decision:
        policies = [route for route in routes if route.get("type") == "policy"]
        routes = [route for route in routes if route not in policies and selection.concerns(route, self.event)]
        decisions: list[Decision] = []
        last_rewriter = 0
        for position, route in enumerate(routes):
            before = self.rewrite
            decisions.append(self._consult(route, may_change=True))
            last_rewriter = position if self.rewrite is not before else last_rewriter
        if self.event.name in GUARD_EVENTS:
            # The guards ahead of a rewrite have yet to judge what will really run; their allow was for something else.
            for position, route in enumerate(routes[:last_rewriter]):
                if decisions[position].verdict != DENY and not route.get("background"):
                    again = self._consult(route, may_change=False)
                    decisions[position] = decisions[position].but(verdict=again.verdict, reason=again.reason)
        decisions += [self._judge(policy) for policy in policies if not self.event.extra_firing]  # on the final input
        result = self.event.result if self.replaced else None
        return combine(decisions).but(rewrite=self.rewrite, result=result)

    def _judge(self, policy: Route) -> Decision:
        from .policy import judge

        decision = judge(policy, self.target, self.event, self.runner.deadline)
        self.runner.trace("decided", {"hook": decision.hook, "wanted": decision.verdict, "decision": decision.verdict})
        return decision

    def _consult(self, route: Route, may_change: bool) -> Decision:
        source, event = wire_for(route["speaks"]), self.event
        unchanged = self.rewrite is None and not self.replaced
        as_it_came = source.understands(self.target, event, route["native"])
        if as_it_came and (unchanged or event.extra_firing):
            whole = selection.whole_view(route, source, event)
            views = [(0, whole)] if whole else []
        else:
            as_it_came = False
            views = [] if event.extra_firing else selection.views(route, source, self.target, event)
        if not views or (may_change and route.get("once") and not self._first_time(route)):
            return Decision()
        self.translated = self.translated or not as_it_came or route.get("blocking") is False
        said = [(position, view, self._ask(route, source, view, as_it_came)) for position, view in views]
        decision = combine([each for _, _, each in said])
        if route.get("degradation", {}).get("input_rewrite") == "warn" and REWRITE not in self.target.effects(event):
            decision.rewrite = None
        if decision.follow_up:
            self.continuing.append(route["name"])
        allowed = sum(each.verdict == ALLOW for _, _, each in said)
        if decision.verdict == ALLOW and not as_it_came and allowed < len(event.calls):
            decision.verdict = PASS
        if may_change and decision.result is not None:
            self._replace(said, as_it_came)
        if may_change and decision.rewrite is not None and not self._rewrite(source, said, as_it_came):
            return Decision(DENY, reason=_MISFIT.format(route["name"]), hook=route["name"])
        return decision

    def _ask(self, route: Route, source: Wire, view: Event, as_it_came: bool) -> Decision:
        if as_it_came:
            return self.runner.run(route, source, view, view.payload)
        if view.calls and not view.calls[0].readable:
            if view.name not in GUARD_EVENTS or route.get("background") or route.get("blocking") is False:
                return Decision()
            reason = f"hookshift could not read this {self.event.tool_name} call for the hook {route['name']}."
            return Decision(DENY, reason=reason, hook=route["name"])
        return self.runner.run(route, source, view, source.write_event(view))

    def _first_time(self, route: Route) -> bool:
        from . import state

        return state.is_first(self.runner.base, self.event.session, route["name"])

    def _replace(self, said: list[tuple[int, Event, Decision]], as_it_came: bool) -> None:
        calls = self.event.calls
        results = {position: each.result for position, _, each in said if each.result is not None}
        by_item = bool(calls) and not as_it_came and all(call.result is not None for call in calls)
        for position, call in enumerate(calls):
            call.result = results.get(position, call.result) if by_item else None
        texts = [call.result or "" for call in calls] if by_item else dict.fromkeys(results.values())
        self.event = self.event.but(result="\n".join(texts))
        self.replaced = True

    def _rewrite(self, source: Wire, said: list[tuple[int, Event, Decision]], as_it_came: bool) -> bool:
        """Puts the rewrites back in place; False when they do not fit."""
        event, new = self.event, said[-1][2].rewrite
        if event.name == BEFORE_PROMPT:
            self.event, self.rewrite = event.but(prompt=new), new
            return True
        if event.name == BEFORE_MODEL:
            self.event, self.rewrite = event.but(messages=tuple(new)), new
            return True
        if not as_it_came:
            changes = {at: _changes(source, view, each.rewrite) for at, view, each in said if each.rewrite is not None}
            if None in changes.values():
                return False
            changes = {at: change for at, change in changes.items() if change is not _UNCHANGED}
            new = self.target.rewritten(event, changes) if changes else event.tool_input
        if new is not None and new != event.tool_input:
            event = event.but(tool_input=new)
            if event.calls[0].args is self.event.tool_input:  # an MCP call keeps the names that the payload gave it
                event.calls[0].args = new
            else:
                event.calls = tuple(self.target.parse_calls(event))
            self.event, self.rewrite = event, new
        return new is not None


_UNCHANGED: Any = object()


def _changes(source: Wire, view: Event, new_input: Any) -> Any:
    """The canonical arguments that a hook changed; None when it made another kind of call, or several."""
    before = source.parse_calls(view)[0]
    after = source.parse_calls(view.but(tool_input=new_input))
    if len(after) != 1 or after[0].kind != before.kind or not after[0].readable:
        return None
    if after[0].args == before.args:
        return _UNCHANGED
    if before.kind in (MCP, OTHER):
        return after[0].args if view.calls[0].kind in (MCP, OTHER) else None
    return {arg: value for arg, value in after[0].args.items() if before.args.get(arg) != value}
