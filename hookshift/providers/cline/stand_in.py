"""`try` acts as Cline's CLI on every event that the CLI fires."""

from __future__ import annotations

from ...canonical import event as ev
from ..wire import On
from .wire import Cline


class StandIn(Cline):
    events = {**Cline.events, "TaskStart": On(ev.SESSION_START, also=(ev.SUBAGENT_START,))}
