"""Several hooks of one event: which of them run at once, and running them so."""

from __future__ import annotations

import _thread  # `threading` takes longer to import than a quick hook takes to run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .handler import Runner
    from .hook_call import HookCall

# These say when a hook runs. Two hooks that differ in nothing else run the same command in the same way.
_SELECTING = ("name", "matcher", "resolved", "kinds", "tools", "if", "on", "timeout", "held_by", "in_order")


def batches(calls: list[HookCall]) -> list[list[HookCall]]:
    """The calls in their order, with neighbours together where their own agent starts them together."""
    # One hook that asks for an order imposes it on all that its agent runs for this event.
    ordered = {call.source for call in calls if call.route.get("in_order") and call.views}
    found: list[list[HookCall]] = []
    for call in calls:
        is_at_once = call.source.runs_side_by_side and call.source not in ordered
        if is_at_once and found and found[-1][0].source is call.source:
            found[-1].append(call)
        else:
            found.append([call])
    return found


def drop_repeats(calls: list[HookCall]) -> None:
    """Where their agent runs a repeated command once, takes from each call what an earlier one covers."""
    earlier: dict[str, list[HookCall]] = {}
    for call in calls:
        if not call.views or not call.source.runs_once_by:
            continue
        twins = earlier.setdefault(_identity(call), [])
        for twin in twins:
            if covered := twin.positions() & call.positions():
                call.views = [(position, view) for position, view in call.views if position not in covered]
                twin.route = {**twin.route, "timeout": max(_seconds(twin), _seconds(call))}
        twins.append(call)


def _seconds(call: HookCall) -> float:
    return float(call.route.get("timeout") or call.source.default_timeout)


def _identity(call: HookCall) -> str:
    identity = {key: value for key, value in call.route.items() if key not in _SELECTING}
    if "name" in call.source.runs_once_by:
        stem, _, number = call.route["name"].rpartition("-")  # the manifest numbers the hooks that had one name
        identity["name"] = stem if number.isdigit() else call.route["name"]
    return repr(identity)


def ask_all(calls: list[HookCall], ask: Callable[[HookCall], None], runner: Runner) -> None:
    """Asks each in a thread of its own. The trace still tells of one hook after another."""
    steps: list[tuple[str, Any]] = []
    errors: list[Exception] = []
    running = [_thread.allocate_lock() for _ in calls]

    def work(call: HookCall, lock: _thread.LockType) -> None:
        try:
            ask(call)
        except Exception as error:  # raised again below, where the bridge answers for it
            errors.append(error)
        finally:
            lock.release()

    trace, runner.trace = runner.trace, lambda step, detail: steps.append((step, detail))
    for call, lock in zip(calls, running):
        lock.acquire()
        try:
            _thread.start_new_thread(work, (call, lock))
        except RuntimeError:  # the system has no thread to spare
            work(call, lock)
    for lock in running:
        lock.acquire()
    runner.trace = trace
    place = {call.route["name"]: position for position, call in enumerate(calls)}
    for step, detail in sorted(steps, key=lambda each: place.get(each[1].get("hook"), len(calls))):
        trace(step, detail)
    if errors:
        raise errors[0]
