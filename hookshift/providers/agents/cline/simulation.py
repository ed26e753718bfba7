"""For `try`: Cline's CLI ignores a TaskStart hook's answer, which the extensions honour."""

from __future__ import annotations

from ....bridge.wire.base import On
from ....canonical import event as ev
from .wire import Cline


class SimulationWire(Cline):
    events = {**Cline.events, "TaskStart": On(ev.SESSION_START, also=(ev.SUBAGENT_START,))}
