"""HIF resolves a script's path from the folder of the file that names it, wherever the hook then runs."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import replace

from ....canonical.hook import Hook
from ...base.project import USER, Project
from .wire import HOOK_FOLDER

_LEADING = re.compile(
    r"""\s*(?P<interpreter>(?:[\w.]+\s+(?:-[\w-]+\s+)*)*?)"""
    r"""(?P<word>"(?P<double>[\w.][^"$`]*)"|'(?P<single>[\w.][^']*)'|(?P<bare>[\w.][\w@+-]*[./\\][\w@+./\\-]+))"""
    r"(?![^\s;&|<>])"
)


def anchored(project: Project, hook: Hook, folder: str) -> Hook:
    start = posixpath.normpath(hook.cwd or ".")
    if folder == start and project.scope != USER:
        return hook

    def is_in_the_folder(path: str, is_program: bool) -> bool:
        if ":" in path:
            return False
        beside, at_start = (project.path(posixpath.join(each, path)).is_file() for each in (folder, start))
        if not is_program:
            return beside
        return "/" in path and (beside or not at_start)  # a bare name is looked up on PATH

    def pointed(command: str, is_powershell: bool = False) -> str:
        found = _LEADING.match(command)
        if not found:
            return command
        path = (found["double"] or found["single"] or found["bare"]).replace("\\", "/")
        is_program = not found["interpreter"]
        if not is_in_the_folder(path, is_program):
            return command
        path = path.removeprefix("./")
        if is_powershell:
            quoted = path.replace("'", "''")
            word = f"{'& ' if is_program else ''}($env:{HOOK_FOLDER} + '/{quoted}')"
        else:
            word = f'"${HOOK_FOLDER}"/{shlex.quote(path)}'
        return command[: found.start("word")] + word + command[found.end("word") :]

    run_on = {system: pointed(command, system == "windows") for system, command in hook.run_on.items()}
    moved = replace(hook, run=pointed(hook.run), run_on=run_on)
    return hook if moved == hook else replace(moved, plugin_root=folder)
