"""The variables that a hook names, and that its agent's settings files set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from ...canonical.note import ACTION, NOT_PORTABLE, Note
from ...providers.base.project import Project
from ..scripts.hook_code import code_of
from ..sources import settings_env
from . import features, unbridged


def variable_notes(project: Project, hooks: Iterable[Hook]) -> Iterator[Note]:
    """These depend on the machine, so none is stored."""
    known: dict[str, dict[str, str]] = {}  # most hooks have the same source
    for hook in hooks:
        key = f"{hook.speaks} {hook.settings_env}"
        if key not in known:
            known[key] = settings_env.private(project, wire_for(hook.speaks), hook.settings_env)
        code = code_of(project, hook).uncommented if known[key] else ""
        for name, file in known[key].items():
            if name not in hook.env and features.mentions(code, name):
                yield _read_there(hook, name, file) if hook.bridge else _not_given(project, hook, name, file)


def _read_there(hook: Hook, name: str, file: str) -> Note:
    message = f"It reads {name}, which {file} sets. The bridge reads it there, and stores no copy."
    remedy = "Keep that file. Anyone else who runs the hook needs a value of their own."
    return Note("settings-env", ACTION, message, name, hook.name, remedy=remedy)


def _not_given(project: Project, hook: Hook, name: str, file: str) -> Note:
    message = f"It reads {name}, which {file} sets, and which only the bridge can pass on to it in another agent."
    remedy, is_lost = unbridged.REMEDY, features.is_guard_by_its_code(hook, code_of(project, hook))
    return Note("settings-env", NOT_PORTABLE, message, name, hook.name, remedy=remedy, guard_lost=is_lost)
