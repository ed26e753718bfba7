"""Where a Claude Code plugin keeps its hooks."""

from __future__ import annotations

import posixpath
from pathlib import PurePosixPath
from typing import Any

from ....bridge.text.values import mapping, parsed
from ...base.glance import glance
from ...base.project import Project

MANIFEST = ".claude-plugin/plugin.json"
_USUAL = "hooks/hooks.json"


def is_plugin(project: Project, folder: str) -> bool:
    """The manifest is optional, but other agents also have a `hooks/hooks.json`."""
    if project.matching(MANIFEST, folder):
        return True
    files = [] if PurePosixPath(folder).name.startswith(".") else project.matching(_USUAL, folder)
    return any("CLAUDE_PLUGIN_ROOT" in glance(project, file) for file in files)


def hook_files(project: Project, folder: str) -> list[str]:
    """The usual file, the manifest itself, and the files that the manifest names."""
    patterns = [_USUAL, MANIFEST, *named_files(project, folder)]
    names = (posixpath.normpath(posixpath.join(folder, each)) for each in patterns)
    return [name for name in dict.fromkeys(names) if project.path(name).is_file()]


def named_files(project: Project, folder: str) -> list[str]:
    manifest = parsed(glance(project, posixpath.join(folder, MANIFEST)))
    return [each for each in declarations(manifest).values() if isinstance(each, str)]


def declarations(manifest: Any) -> dict[tuple[str | int, ...], Any]:
    """A manifest's `hooks` is a path, a mapping of events, or a list of either."""
    hooks = mapping(manifest).get("hooks")
    if isinstance(hooks, list):
        return {("hooks", index): each for index, each in enumerate(hooks)}
    return {} if hooks is None else {("hooks",): hooks}


def root_of(project: Project, file: str) -> str | None:
    """The folder of the plugin whose hooks this file holds."""
    folders = (str(each) for each in PurePosixPath(file).parents)
    return next((folder for folder in folders if file in hook_files(project, folder)), None)
