"""For `try`: Cline's CLI ignores a TaskStart hook's answer, which the extensions honour."""

from __future__ import annotations

from ...canonical import event as ev
from ..wire import On
from .wire import Cline


class StandIn(Cline):
    events = {**Cline.events, "TaskStart": On(ev.SESSION_START, also=(ev.SUBAGENT_START,))}
