"""What a user must know when an entry keeps its text, or cannot keep it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...canonical.note import ACTION, APPROXIMATED, TRANSLATED, Note
from ...providers.base.provider import Found, native_of
from ...providers.base.registration import Entry
from ..edit.pending import PendingChanges
from ..place.routes import Routes, bridge_seconds

_RENEW = "Run hookshift sync --force to raise it. The agent may then ask you to review the entry again."


def with_kept_waits(notes: list[Note], routes: Routes) -> list[Note]:
    """Takes back the promise of a hook's timeout, where its entry keeps a shorter one."""
    short = {note.hook: note for entry in routes.entries() for note in _short_of_time(routes, entry)}
    promise = ("handler-field", "timeout", TRANSLATED)
    kept = [note for note in notes if note.hook not in short or (note.code, note.field, note.status) != promise]
    return [*kept, *short.values()]


def _short_of_time(routes: Routes, entry: Entry) -> Iterator[Note]:
    if not routes.is_short_of_time(entry.native, entry.seconds):
        return
    message = (
        f"The hooks on {entry.native} get {bridge_seconds(entry.seconds):g} s in all, as the entry keeps its timeout. "
        "A slower guard counts as a denial, and any other hook is cut short."
    )
    for hook in (each.hook for each in routes.placed.get(entry.native, [])):
        if hook.timeout and not hook.background:
            yield Note("handler-field", APPROXIMATED, message, "timeout", hook.name, routes.target.name, _RENEW)


def entries_to_review(pending: PendingChanges, routes: Routes, files: list[str]) -> Iterator[Note]:
    """Names each entry that the agent may have been running, and will skip once the pending changes are written."""
    target = routes.target
    for file in files if target.review_step and routes.standing.found else ():
        for entry in target.read(pending.project, file, pending.text(file)).found:
            native = native_of(target.wire, entry.hook)
            before = routes.standing.found.get(native)
            if entry.is_bridge and before and _as_reviewed(before) != _as_reviewed(entry):
                shown = pending.project.shown(file)
                message = (
                    f"This entry in {shown} changes, so {target.title} skips all of its hooks until you trust it again."
                )
                yield Note("untrusted", ACTION, message, native, target=target.name, remedy=target.review_step)


def _as_reviewed(entry: Found) -> object:
    return entry.file, entry.at, replace(entry.hook, name="", origin=None)
