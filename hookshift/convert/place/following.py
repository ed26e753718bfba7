"""What the bridge does for a hook beyond passing its answer on, and the further events that it must hear for that."""

from __future__ import annotations

from typing import NamedTuple

from ...bridge.late_delivery import can_deliver
from ...canonical import event as ev
from ...canonical.hook import Hook
from ...providers.base.provider import Provider
from .placement import Placement, place


class FollowThrough(NamedTuple):
    cannot_refuse: bool = False
    finishes_late: bool = False  # it may run on after the bridge has answered
    defers_context: bool = False  # its event cannot carry its context
    keeps_stop: bool = False  # its event cannot end the run
    carriers: tuple[Placement, ...] = ()  # the events that deliver its texts later
    barriers: tuple[Placement, ...] = ()  # those that refuse what follows its stop, and that lift the stop


def carriers(target: Provider, *events: str) -> tuple[Placement, ...]:
    """Those of these events on which the target can give the model a text."""
    found = [place(Hook("", event), target) for event in events]
    for each in found:
        each.natives = list(dict.fromkeys(on.native for on in each.events() if can_deliver(target.wire, on)))
    return tuple(each for each in found if each.natives)


def barriers(target: Provider) -> tuple[Placement, ...]:
    return tuple(place(Hook("", event), target) for event in (ev.BEFORE_TOOL, ev.BEFORE_PROMPT, ev.AGENT_STOP))
