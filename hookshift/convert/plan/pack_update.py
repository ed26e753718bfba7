"""How a pack's new version differs from the one that is installed."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...canonical.hook import Hook
from ...providers.base.layout import pack_folder
from ..edit.pending import Change
from ..manifest.model import Pack, Upstream

ADDED, CHANGED, REMOVED = "added", "changed", "removed"
_FILE_CHANGES = {"create": ADDED, "update": CHANGED, "remove": REMOVED}


class PackUpdate(NamedTuple):
    name: str
    old: Upstream
    new: Upstream
    hooks: dict[str, str]  # what becomes of each that differs, by its name
    files: dict[str, str]  # likewise, by its path in the pack
    is_behind: bool


def compared(
    old: Pack, new: Pack, installed: list[Hook], hooks: list[Hook], changes: list[Change], was_cut_short: bool
) -> PackUpdate:
    before, after = ({hook.name: replace(hook, origin=None) for hook in each} for each in (installed, hooks))
    differing = {name: CHANGED if name in before else ADDED for name in after if before.get(name) != after[name]}
    differing |= {name: REMOVED for name in before if name not in after}
    files = {each.file.removeprefix(f"{pack_folder(new.name)}/"): _FILE_CHANGES[each.action] for each in changes}
    is_behind = bool(files) or old != new or was_cut_short
    return PackUpdate(new.name, old.upstream, new.upstream, differing, dict(sorted(files.items())), is_behind)
