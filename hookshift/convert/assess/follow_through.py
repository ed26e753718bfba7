"""What the bridge has to do for a hook beyond passing its answer on."""

from __future__ import annotations

from collections.abc import Sequence

from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from . import features
from .features import Use


def cannot_refuse(hook: Hook, uses: Sequence[Use]) -> bool:
    """Whether its text and settings show that it never refuses or redacts anything."""
    if hook.background or not hook.blocking:
        return True
    is_failure_a_refusal = hook.on_timeout == "block" or hook.event in wire_for(hook.speaks).failure_denies
    return not is_failure_a_refusal and not features.is_guard(hook, uses)
