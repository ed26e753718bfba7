"""How the sources differ from the manifest: what `convert` would import now."""

from __future__ import annotations

from collections.abc import Iterator

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note
from ...providers.registry import provider
from ..plan.planner import Planner
from ..sources import discover, merge, permissions

_REMEDY = "Run hookshift convert."


def with_vanished(planner: Planner) -> list[Note]:
    """A note for each hook or rule that has changed in its source, was added to it, or has gone from it."""
    hooks = planner.manifest.hooks
    pairs, added = merge.sources_now(planner.project, hooks, planner.before)
    changed = [hook for hook in hooks if hook.name in pairs and merge.has_changed(hook, pairs[hook.name])]
    notes = []
    for what, group in (("has changed in", changed), ("was added to", [*added, *_in_new_files(planner)])):
        for hook in group:
            if hook.origin:
                message = f"It {what} {hook.origin.file} since it was converted."
                notes.append(Note("source-changed", ACTION, message, hook=hook.name, remedy=_REMEDY))
    notes += permissions.source_changes(planner.project, planner.manifest)
    return notes + vanished(planner, set(pairs))


def not_yet_converted(planner: Planner) -> list[Note]:
    """Only what has changed or was added, as deleting the source is how a migration ends.

    A broken source is only a note, so that it does not keep the targets from being mended.
    """
    try:
        return [note for note in with_vanished(planner) if note.code == "source-changed"]
    except HookshiftError as error:
        return [Note("source-changed", ACTION, f"A source cannot be compared with the manifest: {error}")]


def vanished(planner: Planner, in_source: set[str]) -> list[Note]:
    absent = (hook for hook in planner.manifest.hooks if hook.name not in in_source)
    return [merge.vanished(hook) for hook in absent if hook.origin and not planner.before.has_adopted(hook.origin)]


def _in_new_files(planner: Planner) -> Iterator[Hook]:
    """Where each hook is a file, a new hook is in no file that the manifest names."""
    project = planner.project
    origins = [hook.origin for hook in planner.manifest.hooks if hook.origin]
    for owner in map(provider, dict.fromkeys(origin.agent for origin in origins)):
        loaded, read = owner.files(project), {origin.file for origin in origins if origin.agent == owner.name}
        if read.isdisjoint(loaded):
            continue
        compared = {*read, *map(owner.aside, read), *owner.files_of_plugins(project), *planner.before.files}
        reading = discover.read(project, owner, [file for file in loaded if file not in compared], planner.before)
        yield from (each.hook for each in discover.users_hooks(reading) if not each.local)
