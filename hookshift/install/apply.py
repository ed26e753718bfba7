"""Carries a plan out. Each file is replaced in one step, in the plan's order."""

from __future__ import annotations

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..bridge.routes import CALLS
from ..canonical.errors import HookshiftError
from ..convert.edit.pending import Change, Content, Step, on_disk
from ..convert.plan.planner import Plan
from ..providers.base.layout import FOLDER, routes_file
from ..providers.base.project import PROJECT, Project
from . import ownership

_SCRATCH_SUFFIX = ".hookshift-tmp"


@contextmanager
def _undisturbed() -> Iterator[None]:
    """An interrupt waits for the last file, as half of a pack's new version may not work with half of its old."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@_undisturbed()
def apply(plan: Plan) -> None:
    first = {change.file: change for change in reversed(plan.changes)}
    for change in first.values():
        _check_unchanged(plan, change)
    had_scratch_files = _clear_scratch_files(plan)
    for change in plan.changes:
        path = plan.project.entry(change.file)
        if change is first[change.file]:
            _check_unchanged(plan, change)
        try:
            if change.new is None:
                path.unlink()
            else:
                _replace(path, change.new)
        except OSError as error:
            cause = f"cannot be written: {error.strerror}. Every file is whole; run the command again to finish."
            raise HookshiftError(cause, plan.project.shown(change.file)) from None
    _forget_calls(plan)
    if had_scratch_files or any(change.new is None or change.step == Step.LEDGER for change in plan.changes):
        _remove_empty_folders(plan)


def _check_unchanged(plan: Plan, change: Change) -> None:
    if on_disk(plan.project.entry(change.file)) != change.old:
        cause = "was changed by something else just now, and was left alone; run the command again"
        raise HookshiftError(cause, plan.project.shown(change.file))


def _scratch_for(path: Path) -> Path:
    """A fixed name, so that the next run can clear what a killed one left."""
    return path.with_name(f".{path.name}{_SCRATCH_SUFFIX}")


def _clear_scratch_files(plan: Plan) -> bool:
    """Removes those that a killed run has left, and says whether there were any."""
    project = plan.project
    candidates = [_scratch_for(project.entry(file)) for file in plan.consulted]
    candidates += project.root.glob(f".*{_SCRATCH_SUFFIX}")
    for folder, subfolders, files in os.walk(project.path(FOLDER)):
        candidates += [Path(folder, name) for name in (*subfolders, *files) if name.endswith(_SCRATCH_SUFFIX)]
        subfolders[:] = [name for name in subfolders if name != "node_modules"]
    left = [path for path in candidates if os.path.lexists(path) and _is_in_reach(project, path)]
    for path in left:
        with suppress(OSError):
            path.unlink()
    return bool(left)


def _is_in_reach(project: Project, path: Path) -> bool:
    return project.scope != PROJECT or path.parent.resolve().is_relative_to(project.root)


def _replace(path: Path, content: Content) -> None:
    scratch = _scratch_for(path)
    ownership.make_folders(path.parent)
    scratch.unlink(missing_ok=True)
    try:
        if content.link:
            scratch.symlink_to(content.link, target_is_directory=(path.parent / content.link).is_dir())
        else:
            with scratch.open("xb") as file:
                if content.mode is not None:
                    scratch.chmod(content.mode)
                file.write(content.data)
                file.flush()
                os.fsync(file.fileno())
        ownership.inherit_owner(scratch, path)
        scratch.replace(path)
    except OSError:
        scratch.unlink(missing_ok=True)
        raise


def _forget_calls(plan: Plan) -> None:
    """Removes the marks of the last calls of each agent that is no longer a target."""
    marks = plan.project.path(FOLDER) / CALLS
    if marks.is_symlink():
        return
    for change in plan.changes:
        agent = Path(change.file).stem
        if change.new is not None or change.file != routes_file(agent):
            continue
        for mark in marks.glob(f"called.*.{agent}.*"):
            with suppress(OSError):
                mark.unlink()


def _remove_empty_folders(plan: Plan) -> None:
    project = plan.project
    for folder, subfolders, files in os.walk(project.path(FOLDER), topdown=False):
        cache = Path(folder, "__pycache__")
        if "__pycache__" in subfolders and not cache.is_symlink() and not any(name.endswith(".py") for name in files):
            shutil.rmtree(cache, ignore_errors=True)
        with suppress(OSError):
            os.rmdir(folder)
    for path in (project.path(name) for name in sorted(plan.folders, reverse=True)):
        if project.scope != PROJECT or project.root in path.resolve().parents:
            with suppress(OSError):
                path.rmdir()
