"""What a hook's text shows that the bridge has to learn for it from the rest of the session."""

from __future__ import annotations

from ..manifest.built_in import BUILT_IN_TYPES
from ..place.memory import LEARNABLE, needs_of
from ..place.placement import Placement
from ..scripts.hook_code import HookCode
from ..scripts.reading import reads_key, variables_read
from . import supply
from .features import payload_keys


def needs_in(placement: Placement, hook_code: HookCode) -> tuple[list[str], list[str]]:
    """Event fields: those that it reads, and those that it reads or may read."""
    hook, code = placement.hook, hook_code.uncommented
    if hook.type in BUILT_IN_TYPES:
        return [], []
    stated, variables = payload_keys(hook), variables_read(code)  # an agent may also export its keys
    read, possible = [], []
    for field in needs_of(placement, LEARNABLE):
        names = {*supply.names_holding(hook.speaks, placement.native, field), stated.get(field, "")} - {""}
        if names & variables or any(reads_key(code, name) for name in names):
            read.append(field)
        if names:
            possible.append(field)
    return read, possible if hook_code.opaque else read
