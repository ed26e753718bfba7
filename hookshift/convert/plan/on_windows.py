"""What is different when hookshift itself runs on Windows. On other systems, nothing here has any effect."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator

from ...canonical.note import ACTION, Note
from ...providers.base.project import PROJECT, Project
from ...providers.base.provider import fault
from ...providers.families.plugins.target import PluginTarget
from ..edit.pending import Change
from ..manifest.model import WINDOWS, Manifest
from .target_plan import TargetPlan


def choose_platform(manifest: Manifest) -> None:
    """The manifest records it, so that a teammate's sync on another system keeps the Windows parts."""
    if os.name == "nt":
        manifest.settings.setdefault("platform", WINDOWS)


def unstartable_entries(planned: TargetPlan) -> Iterator[Note]:
    has_posix_entries = planned.routes.placed and not planned.context.windows
    if os.name == "nt" and has_posix_entries and not isinstance(planned.target, PluginTarget):
        message = f"{planned.target.title}'s entries need a POSIX shell and python3, so they do not guard on Windows."
        remedy = "Convert with --platform windows, or put platform: windows in the manifest and run hookshift sync."
        yield Note("interpreter-missing", ACTION, message, "platform", target=planned.target.name, remedy=remedy)


def modes_for_git(project: Project, changes: list[Change]) -> Iterator[Note]:
    """Windows has no executable bit, so git commits a new script without one."""
    created = [change.file for change in changes if not change.old and change.new and change.new.data[:2] == b"#!"]
    scripts = [file for file in created if not file.endswith(".ps1")]
    if os.name == "nt" and project.scope == PROJECT and scripts:
        message = "Git on Windows commits scripts as not executable, and Linux and macOS then skip them."
        yield fault("not-shareable", message, f"Before you commit, run: git add --chmod=+x {shlex.join(scripts)}")
