"""Lets a hook that was written for another folder find its files there."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from ...providers.base.layout import pack_holding
from ...providers.base.project import Project
from ...providers.registry import provider
from ..scripts.hook_code import HookCode, code_of
from ..scripts.places import PROJECT_ROOT, WORKING_FOLDER

_PATH_PIECE = re.compile(r"""(?<=["'/])[\w.@-]+(?=["'`/\s;)]|$)""")
_ASSIGNED = re.compile(r"(\w+)\s*(?::[^=\n]+)?=")


def anchored(project: Project, hook: Hook, folder: str) -> Hook:
    """Points its working folder or its scripts at `folder`, but only where its scripts are found that way."""
    if provider(hook.agent).script(hook):
        return hook
    moved = replace(hook, cwd=Path(folder, hook.cwd or ".").as_posix(), project_dir=folder)
    hook_code = code_of(project, moved)
    needed = {script.anchor for script in hook_code.scripts if script.path.exists()}
    hook = replace(hook, cwd=moved.cwd) if WORKING_FOLDER in needed else hook
    if PROJECT_ROOT not in needed:
        return hook
    variables = wire_for(hook.speaks).project_variables
    if is_brought_in(folder) and not _reaches_into(project, folder, script_code(hook, hook_code), variables):
        return replace(hook, scripts_dir=folder)
    return replace(hook, project_dir=folder)


def is_brought_in(folder: str) -> bool:
    """Whether it is a pack or lies outside. Any other folder is a project of its own, which its hooks still guard."""
    return bool(pack_holding(f"{folder}/")) or folder.startswith(("../", "~/"))


def script_code(hook: Hook, hook_code: HookCode) -> str:
    """The code of the hook's scripts, without its command."""
    command = "\n".join([hook.run, *(hook.args or ()), *hook.run_on.values()])
    return "\n".join(hook_code.uncommented.split("\n")[command.count("\n") + 1 :])


def _reaches_into(project: Project, folder: str, code: str, variables: tuple[str, ...]) -> bool:
    """Whether the code builds, from one of the variables, the path of a file that only the folder holds."""
    starts = dict.fromkeys(variables, ".")  # a name in the code -> the path below the folder that it holds
    for line in code.split("\n"):
        for name, start in list(starts.items()):
            if not (found := re.search(rf"\b{name}\b", line)):
                continue
            path = _longest_path(project.path(folder), start, _PATH_PIECE.findall(line, found.end()))
            if _is_only_in(project, folder, path):
                return True
            if assigned := _ASSIGNED.search(line, 0, found.start()):
                starts[assigned[1]] = path
    return False


def _longest_path(folder: Path, start: str, pieces: list[str]) -> str:
    for piece in pieces:
        if piece != ".." and (folder / start / piece).exists():
            start = Path(start, piece).as_posix()
    return start


def _is_only_in(project: Project, folder: str, path: str) -> bool:
    own = project.path(f"{folder}/{path}")
    # A guard names its agent's settings and folders to protect the project's, not to read the pack's.
    is_own_file = own.is_file() and not own.name.startswith("settings.")
    is_own_package = own.is_dir() and len(Path(path).parts) > 2
    return (is_own_file or is_own_package) and not project.path(path).exists()
