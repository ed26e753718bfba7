"""Whether a hook is started in the folder of the call, as some agents do, and not in the project's root."""

from __future__ import annotations

from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from ..scripts.hook_code import HookCode
from ..scripts.places import WORKING_FOLDER
from ..scripts.reading import reads_working_folder


def starts_in_call_folder(hook: Hook, hook_code: HookCode) -> bool:
    return wants_call_folder(hook, hook_code) and _starts_anywhere(hook, hook_code)


def wants_call_folder(hook: Hook, hook_code: HookCode) -> bool:
    """A hook that never asks where it is stays in the root, where its relative paths are sure to hold."""
    follows = wire_for(hook.speaks).hooks_follow_shell and hook.type == "command" and not hook.cwd
    return follows and reads_working_folder(hook_code.uncommented)


def _starts_anywhere(hook: Hook, hook_code: HookCode) -> bool:
    """A guard whose script is not found lets the call through. In a nested repository, git names another root."""
    is_relative = any(script.anchor == WORKING_FOLDER for script in hook_code.scripts)
    return not (is_relative or hook_code.opaque or "rev-parse" in hook.run)
