"""Runs the routed hooks of one event, and combines what they decide in their order."""

from __future__ import annotations

from ..canonical.decision import ALLOW, ASK, DENY, PASS, REWRITE, Decision, combine
from ..canonical.event import BEFORE_MODEL, BEFORE_PROMPT, GUARD_EVENTS
from ..canonical.tool import MCP, OTHER
from . import selection
from .hook_call import HookCall
from .wire.options import changed_options
from .wire.tools import OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..canonical.event import Event
    from .handler import Route, Runner
    from .wire.base import Wire

    Said = list[tuple[int, Event, Decision]]  # for each item of a call: its position, the hook's view, its answer

_MISFIT = "hookshift: the hook {} rewrote this call in a way that cannot be carried over, so it was refused."
_UNCHANGED: Any = object()


class Dispatch:
    """`event` follows the rewrites, so that each hook's change builds on what the earlier ones left."""

    def __init__(self, target: Wire, event: Event, runner: Runner) -> None:
        self.target = target
        self.event = event
        self.runner = runner
        self.rewrite: Any = None
        self.replaced = False
        self.translated = False  # some hook was not sent the target's own payload
        self.continuing: list[str] = []  # the names of the hooks that want the agent to go on

    def decide(self, routes: list[Route]) -> Decision:
        policies = [route for route in routes if route.get("type") == "policy"]
        calls = [HookCall(route) for route in routes if route not in policies and selection.concerns(route, self.event)]
        for batch in self._asked_batches(calls):
            for call in batch:
                if call.shown is not self.event and _has_more_to_say(call):
                    self._show([call])
                    self._ask_all([call])
                call.decision = self._applied(call)
        if self.rewrite is not None and self.event.name in GUARD_EVENTS:
            self._judge_again([call for call in calls if call.shown is not self.event])
        decisions = [call.decision for call in calls]
        decisions += [self._judge(policy) for policy in policies if not self.event.extra_firing]  # on the final input
        result = self.event.result if self.replaced else None
        return combine(decisions).but(rewrite=self.rewrite, result=result)

    def _asked_batches(self, calls: list[HookCall]) -> Iterator[list[HookCall]]:
        """Asks each batch only when the caller has dealt with the one before."""
        self._show(calls)
        batches = [[call] for call in calls]
        if sum(bool(call.views) for call in calls) > 1:
            from . import side_by_side

            batches = side_by_side.batches(calls)
        for batch in batches:
            if batch[0].shown is not self.event:
                self._show(calls[calls.index(batch[0]) :])
            self._ask_all(batch)
            yield batch

    def _judge_again(self, calls: list[HookCall]) -> None:
        """These hooks have yet to see what will really run; a guard's allow was for something else."""
        calls = [call for call in calls if _must_judge_again(call)]
        for batch in self._asked_batches(calls):
            for call in batch:
                again = self._combined(call)
                if call.decision.verdict != ASK or again.verdict == DENY:
                    call.decision = call.decision.but(verdict=again.verdict, reason=again.reason, hook=again.hook)
                if again.stop:
                    call.decision = call.decision.but(stop=True, reason=again.reason)

    def _judge(self, policy: Route) -> Decision:
        from .policy import judge

        decision = judge(policy, self.target, _rooted(policy, self.event), self.runner.deadline)
        self.runner.trace("decided", {"hook": decision.hook, "wanted": decision.verdict, "decision": decision.verdict})
        return decision

    def _show(self, calls: list[HookCall]) -> None:
        """Takes each call's views from the event as it now is."""
        event, unchanged = self.event, self.rewrite is None and not self.replaced
        for call in calls:
            route, source = call.route, call.source
            call.shown, call.said = event, []
            call.as_it_came = source.understands(self.target, event, route["native"]) and (
                unchanged or event.extra_firing
            )
            if call.as_it_came:
                whole = selection.whole_view(route, source, _rooted(route, event))
                call.views = [(0, whole)] if whole else []
            else:
                seen = _rooted(route, event)
                call.views = [] if event.extra_firing else selection.views(route, source, self.target, seen)
            call.is_selected = bool(call.views)
        if sum(call.is_selected for call in calls) > 1:
            from .side_by_side import drop_repeats

            drop_repeats(calls)

    def _ask_all(self, batch: list[HookCall]) -> None:
        for call in batch:
            call.has_had_its_turn |= call.is_selected
        due = [call for call in batch if call.views and (not call.route.get("once") or self._first_time(call.route))]
        self.translated |= any(not call.as_it_came or call.route.get("blocking") is False for call in due)
        copies = {}  # of the bridge, for the hooks that may outlive it
        if slow := [call for call in due if call.route.get("finishes_late")]:
            from . import outliving

            copies = outliving.started(slow, self._ask_each_view, self.runner)
            due = [call for call in due if call not in copies]
        if len(due) > 1:
            from .side_by_side import ask_all

            ask_all(due, self._ask_each_view, self.runner)
        elif due:
            self._ask_each_view(due[0])
        for copy in copies.values():
            copy.collect()

    def _ask_each_view(self, call: HookCall) -> None:
        call.said = [self._ask(call.route, call.source, view, call.as_it_came) for _, view in call.views]

    def _combined(self, call: HookCall) -> Decision:
        decision = combine(call.said)
        if decision.verdict == ALLOW and not call.as_it_came and not self._allows_all(call):
            decision.verdict = PASS
        return decision

    def _allows_all(self, call: HookCall) -> bool:
        """Whether the hook has allowed every item of the call, and surely the very tool that will run."""
        items = self.event.calls
        if sum(each.verdict == ALLOW for each in call.said) < len(items):
            return False
        if not items or items[0].kind != MCP:
            return True
        from .mcp_names import may_approve

        return may_approve(call.route, self.target, items[0], call.views[0][1])

    def _applied(self, call: HookCall) -> Decision:
        """The hook's decision, with its changes made to the event."""
        if not call.said:
            return call.decision
        route, decision, before = call.route, self._combined(call), self.event
        said = [(position, view, each) for (position, view), each in zip(call.views, call.said)]
        if route.get("degradation", {}).get("input_rewrite") == "warn" and REWRITE not in self.target.effects(before):
            decision.rewrite = None
        if decision.follow_up:
            self.continuing.append(route["name"])
        if decision.result is not None:
            self._replace(said, call.as_it_came)
        if decision.rewrite is not None and not self._rewrite(call.source, said, call.as_it_came):
            return Decision(DENY, reason=_MISFIT.format(route["name"]), context=decision.context, hook=route["name"])
        if call.shown is before:
            call.shown = self.event  # a hook need not judge its own change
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
        """Without an id, every session would count as one, and the hook would never run again."""
        from . import state

        return not self.event.session or state.is_first(self.runner.base, self.event.session, route["name"])

    def _replace(self, said: Said, as_it_came: bool) -> None:
        """Puts a hook's results in place of the tool's: item by item where the agent reports them so."""
        calls = self.event.calls
        results = {position: each.result for position, _, each in said if each.result is not None}
        by_item = bool(calls) and not as_it_came and all(call.result is not None for call in calls)
        for position, call in enumerate(calls):
            call.result = results.get(position, call.result) if by_item else None
        texts = [call.result or "" for call in calls] if by_item else dict.fromkeys(results.values())
        self.event = self.event.but(result="\n".join(texts))
        self.replaced = True

    def _rewrite(self, source: Wire, said: Said, as_it_came: bool) -> bool:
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


def _rooted(route: Route, event: Event) -> Event:
    """A hook that is for one folder has that folder as its project."""
    return event.but(root=route["root"]) if "root" in route else event


def _has_more_to_say(call: HookCall) -> bool:
    """A hook beside this one has changed the event. A change of its own would undo that, so it is asked again."""
    decision = combine(call.said)
    changes = decision.rewrite is not None or decision.result is not None
    is_final = decision.verdict in (ASK, DENY) or decision.stop or call.route.get("once")
    return not call.has_had_its_turn or (changes and not is_final)


def _must_judge_again(call: HookCall) -> bool:
    route, verdict = call.route, call.decision.verdict
    only_watches = route.get("cannot_refuse") or route.get("background") or route.get("blocking") is False
    return verdict in (ALLOW, ASK) or (verdict == PASS and not (only_watches and call.has_had_its_turn))


def _changes(source: Wire, view: Event, new_input: Any) -> Any:
    """The canonical arguments that a hook changed, or _UNCHANGED. None when it made another call, or several."""
    before = source.parse_calls(view)[0]
    after = source.parse_calls(view.but(tool_input=new_input))
    if len(after) != 1 or after[0].kind != before.kind or not after[0].readable:
        return None
    options = changed_options(before, after[0], view.root)
    if after[0].args == before.args and not options:
        return _UNCHANGED
    if view.calls[0].kind == OTHER and view.calls[0].variant:
        return None  # the hook was shown this input in another shape
    if before.kind in (MCP, OTHER):
        return after[0].args if view.calls[0].kind in (MCP, OTHER) else None
    args = {arg: value for arg, value in after[0].args.items() if before.args.get(arg) != value}
    return {**args, OPTIONS: options} if options else args
