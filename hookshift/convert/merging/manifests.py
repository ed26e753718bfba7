"""Resolves a conflict in the manifest, where the two branches have changed different things."""

from __future__ import annotations

from ...bridge.text.values import listed
from ...canonical.errors import HookshiftError
from ...formats import conflicts, yaml_merge
from ...formats.conflicts import Sides
from ..manifest.built_in import POLICY
from ..manifest.model import Manifest

_STEP = "Resolve it, and then run hookshift sync, which mends the generated files."


def resolved(sides: Sides, text: str, file: str) -> str:
    """Without a base, what one branch lacks counts as added by the other, which drops no guard."""
    line = conflicts.first_line(text)
    try:
        merged = yaml_merge.merged(sides.base or "", sides.ours, sides.theirs)
    except yaml_merge.ClashError as clash:
        raise HookshiftError(f"the branches disagree on {clash}. {_STEP}", file, line) from None
    if not _holds_both(merged, sides):
        raise HookshiftError(f"holds a merge conflict that hookshift cannot resolve. {_STEP}", file, line)
    return merged


def _holds_both(merged: str, sides: Sides) -> bool:
    """The merge goes by indentation, so its meaning is checked: nothing new is lost, and nothing is made up."""
    try:
        result, ours, theirs, base = (_items(text or "") for text in (merged, *sides))
    except HookshiftError:
        return False
    either = ours + theirs
    return all(item in either for item in result) and all(item in result or item in base for item in either)


def _items(text: str) -> list[object]:
    manifest = Manifest.parse(text, "")
    rules = listed(manifest.settings, POLICY, "rules")
    return [*manifest.hooks, *manifest.packs, *manifest.targets, *rules, *listed(manifest.settings, "cases")]
