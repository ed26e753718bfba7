"""Runs a hook that cannot refuse in a copy of the bridge, which stays behind when the agent will wait no longer."""

from __future__ import annotations

import marshal
import os
import time
from select import select

from ..canonical.decision import ASK, CONTINUE, DENY, REPLACE, REWRITE, STOP, Answer, Decision, combine, lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .handler import Runner
    from .hook_call import HookCall

_FREE, _IN_TIME = b"f", b"y"
_LENGTH_BYTES = 8
_MOST_FILES = 1024
_ASYNC_SECONDS = 86_400  # no agent times an async hook out, but nothing should stay for ever


class Outliving:
    """The copy offers the hook's answer, and keeps it for a later event unless it is told that it came in time."""

    def __init__(self, call: HookCall, ask: Callable[[HookCall], None], runner: Runner) -> None:
        self.call, self.runner = call, runner
        (self.offered, offering), (hearing, self.telling) = os.pipe(), os.pipe()
        if os.fork() == 0:
            try:
                _let_go_of_the_agent(offering, hearing)
                os.write(offering, _FREE)
                self._finish(ask, offering, hearing)
            finally:
                os._exit(0)
        os.close(offering)
        os.close(hearing)
        os.read(self.offered, 1)  # the agent may end the bridge's process group as soon as the bridge has answered

    def collect(self) -> None:
        """Gives the call its answer, if that comes while there is time."""
        route = self.call.route
        seconds = max(0, self.runner.deadline - route.get("leaves", 0) - time.monotonic())
        with open(self.offered, "rb") as offered, open(self.telling, "wb", buffering=0) as telling:
            if route.get("background") or not select([offered], [], [], seconds)[0]:
                return
            if length := int.from_bytes(offered.read(_LENGTH_BYTES), "big"):
                said, answers = marshal.loads(offered.read(length))
                telling.write(_IN_TIME)
                self.call.said = [Decision(**each) for each in said]
                self.runner.answers += [Answer(*each) for each in answers]
            else:
                failure = f"hookshift: the hook {route['name']} ended without an answer"
                self.call.said = [Decision(failure=failure) for _ in self.call.views]

    def _finish(self, ask: Callable[[HookCall], None], offering: int, hearing: int) -> None:
        call, runner = self.call, self.runner
        runner.deadline, runner.answers = float("inf"), []
        if call.route.get("background"):
            call.route = {**call.route, "background": False, "blocking": False, "timeout": _ASYNC_SECONDS}
        ask(call)
        answers = [(each.stdout, each.stderr, each.code) for each in runner.answers]
        offer = marshal.dumps(([vars(each) for each in call.said], answers))
        try:
            with open(offering, "wb", closefd=False) as pipe:
                pipe.write(len(offer).to_bytes(_LENGTH_BYTES, "big") + offer)
        except BrokenPipeError:
            pass
        if os.read(hearing, 1) != _IN_TIME:
            from .late_delivery import keep

            keep(call.views[0][1], _as_texts(combine(call.said), call.route["name"]), runner.base)


def started(calls: list[HookCall], ask: Callable[[HookCall], None], runner: Runner) -> dict[HookCall, Outliving]:
    """Leaves out those for which the system makes no copy, as Windows never does."""
    copies = {}
    for call in calls if hasattr(os, "fork") else ():
        try:
            copies[call] = Outliving(call, ask, runner)
        except OSError:
            break
    return copies


def _let_go_of_the_agent(*kept: int) -> None:
    """The agent waits for whoever holds the bridge's streams."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    low, high = sorted(kept)
    for first, beyond in ((3, low), (low + 1, high), (high + 1, _MOST_FILES)):
        os.closerange(first, beyond)


def _as_texts(decision: Decision, name: str) -> Decision:
    """Whatever else it asked for can only be reported now."""
    missed = sorted(decision.effects() & {DENY, ASK, REWRITE, REPLACE, STOP, CONTINUE})
    notice = f"hookshift: the hook {name} answered {' and '.join(missed)} when it was too late for that."
    failure = lines(decision.failure, notice, decision.reason) if missed else decision.failure
    return Decision(context=lines(decision.context, decision.follow_up), message=decision.message, failure=failure)
