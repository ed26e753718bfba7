"""Holds what a pack has now against what was installed from it, so that damage to a pack takes no guard away."""

from __future__ import annotations

from dataclasses import replace

from ...canonical import event as ev
from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note, said
from ...providers.base.project import Project
from ..scripts.hook_code import code_of
from .discover import Names

_SIGNS_OF_DAMAGE = ("unknown-event", "bad-entry")
_REFUSING_OR_REDACTING = (*ev.GUARD_EVENTS, *ev.RESULT_EVENTS, ev.BEFORE_MODEL)
ACCEPT = "To take the pack as it is, run hookshift install on it again."


def with_guards_kept(
    project: Project, installed: list[Hook], hooks: list[Hook], notes: list[Note]
) -> tuple[list[Hook], list[Note]]:
    """A guard goes only when its file is there and sound, and no longer holds it."""
    lost = _lost(installed, hooks)
    for hook in lost:
        _refuse_damage(project, hook, notes)
    names = Names(hook.name for hook in hooks)
    unlisted = [hook for hook in lost if not hooks or _text_of_origin(project, hook) is None]
    kept = [replace(hook, name=names.take(hook.name)) for hook in unlisted if _may_guard(hook)]
    if hooks:  # a pack without any has a note of its own
        notes = notes + [_vanished(guard) for guard in kept]
    earlier = {(hook.event, hook.run): hook for hook in installed}
    return [_anchored_as(project, hook, earlier.get((hook.event, hook.run))) for hook in hooks] + kept, notes


def _lost(installed: list[Hook], hooks: list[Hook]) -> list[Hook]:
    """On one event, a hook is still the same one if it has kept its name or its command."""
    names = {(hook.event, hook.name) for hook in hooks}
    commands = {(hook.event, hook.run) for hook in hooks if hook.run}
    return [
        hook for hook in installed if (hook.event, hook.name) not in names and (hook.event, hook.run) not in commands
    ]


def _may_guard(hook: Hook) -> bool:
    """Its script is not asked, as that may be missing too."""
    return hook.enabled and hook.event in _REFUSING_OR_REDACTING and hook.blocking and not hook.background


def _text_of_origin(project: Project, hook: Hook) -> str | None:
    return project.text(hook.origin.file) if hook.origin else None


def _refuse_damage(project: Project, hook: Hook, notes: list[Note]) -> None:
    text = _text_of_origin(project, hook)
    faults = [said(note) for note in notes if note.code in _SIGNS_OF_DAMAGE]
    if hook.origin and text is not None and not text.strip("\ufeff \t\r\n"):
        faults.insert(0, f"{project.shown(hook.origin.file)} is empty.")
    if faults:
        cause = f"the hook {hook.name} would be lost to a fault in its pack, so nothing was changed"
        raise HookshiftError(cause, detail="\n".join([*faults, ACCEPT]))


def _vanished(guard: Hook) -> Note:
    message = f"Its file {guard.origin and guard.origin.file} is missing, and it stays installed as it was."
    return Note("source-vanished", ACTION, message, hook=guard.name, remedy=f"Restore the file. {ACCEPT}")


def _anchored_as(project: Project, hook: Hook, before: Hook | None) -> Hook:
    """A command is pointed at its pack only if its script is found there, which a missing script must not undo."""
    if before is None or (hook.cwd, hook.project_dir) == (before.cwd, before.project_dir):
        return hook
    is_missing = any(not script.path.exists() for script in code_of(project, hook).scripts)
    return replace(hook, cwd=before.cwd, project_dir=before.project_dir) if is_missing else hook
