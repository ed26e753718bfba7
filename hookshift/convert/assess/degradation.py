"""A hook's `degradation`: what its author wants where a target lacks something that the hook needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...canonical.decision import REWRITE
from ...canonical.event import BEFORE_TOOL, GUARD_EVENTS
from ...canonical.hook import Hook
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, Note
from ...providers.interchange.hif.wire import HIF
from ..place.placement import Placement, place
from . import features
from .features import Use

INPUT_REWRITE = "input_rewrite"
# The code and field of the note that shows a capability to be lacking. The bridge supplies the last three.
_SHOWN_BY = {
    "llm_evaluated": ("handler-type", "type"),
    "structured_output": ("answer", None),
    "async_execution": ("protocol", "async"),
    "custom_env": ("protocol", "env"),
    "configurable_cwd": ("protocol", "cwd"),
}


def applied(placement: Placement, notes: list[Note], uses: Sequence[Use]) -> tuple[Placement, list[Note]]:
    """An assessed hook, after the strictest strategy that it names for what the target lacks."""
    hook, target = placement.hook, placement.target
    lacking = {strategy: name for name, strategy in hook.degradation.items() if _lacks(placement, notes, name)}

    def note(status: str, strategy: str, effect: str, lost: bool = False) -> Note:
        message = f"{target.title} lacks {lacking[strategy]}, and the hook's strategy for that is {strategy}: {effect}."
        return Note("handler-field", status, message, "degradation", hook.name, target.name, guard_lost=lost)

    if "block" in lacking and hook.event in GUARD_EVENTS:
        refusal = place(_refusal(hook, lacking["block"]), target)
        return refusal, [note(NOT_PORTABLE, "block", "all that it watches is refused", not refusal.is_placed)]
    if "exclude" in lacking:
        is_guard = features.is_guard(hook, uses)
        return replace(placement, natives=[], plain=[]), [note(NOT_PORTABLE, "exclude", "it is left out", is_guard)]
    if hook.degradation.get(INPUT_REWRITE) == "warn" and _lacks(placement, notes, INPUT_REWRITE):
        lacking["warn"] = INPUT_REWRITE
        rewrites = [use.pattern.field for use in uses if use.effects == (REWRITE,)]
        notes = [each for each in notes if each.field not in rewrites]
        notes.append(note(APPROXIMATED, "warn", "a call that it rewrites runs unchanged"))
    return placement, notes


def _lacks(placement: Placement, notes: list[Note], capability: str) -> bool:
    hook = placement.hook
    if not placement.natives:
        return False
    if capability == INPUT_REWRITE:
        # The bridge blocks by itself, and only the calls that the hook does rewrite.
        is_mended = placement.is_bridged and hook.degradation[capability] == "block"
        can = placement.is_bridged and all(REWRITE in placement.target.wire.effects(on) for on in placement.events())
        return hook.event == BEFORE_TOOL and not is_mended and not can
    code, field = _SHOWN_BY.get(capability, ("", ""))
    return any(each.status == NOT_PORTABLE and each.code == code and field in (None, each.field) for each in notes)


def _refusal(hook: Hook, capability: str) -> Hook:
    run = f"echo 'hookshift: a hook needs {capability}, which this agent lacks, so this was refused.' >&2; exit 2"
    speaks = HIF if hook.agent == HIF else hook.speaks
    return replace(hook, type="command", run=run, args=None, run_on={}, speaks=speaks, background=False, extra={})
