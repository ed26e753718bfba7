"""The variables that a source's settings give its hooks, as far as they may be stored in the project."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath

from ... import git
from ...bridge.surroundings.settings_env import first_present, variables_in
from ...bridge.text.redaction import holds_a_secret
from ...bridge.wire.base import Wire
from ...canonical.errors import HookshiftError
from ...providers.base.project import PROJECT, Project, git_root


def shareable(project: Project, wire: Wire, file: str) -> dict[str, str]:
    """The variables in the shared settings of the project that a hook file belongs to, without any secret."""
    if not wire.shared_settings or project.scope != PROJECT:
        return {}
    places = (project.path(f"{folder}/{wire.shared_settings}") for folder in _owners(wire, file))
    settings = next((path for path in places if path.is_file()), None)
    variables = variables_in(str(settings)) if settings else {}
    if settings is None or not variables or _is_private(wire, settings):
        return {}
    return {name: value for name, value in variables.items() if not _may_be_secret(wire, name, value)}


def _may_be_secret(wire: Wire, name: str, value: str) -> bool:
    return name.startswith(wire.option_prefix or ()) or holds_a_secret(f"{name}={value}")


def _owners(wire: Wire, file: str) -> list[str]:
    """The folder whose agent's folder holds the file, such as a pack; then this project."""
    agents_folder = PurePosixPath(wire.shared_settings).parts[0]
    return [*(str(each.parent) for each in PurePosixPath(file).parents if each.name == agents_folder), "."]


def _is_private(wire: Wire, settings: Path) -> bool:
    real = settings.resolve()
    users_own = filter(None, (first_present(layer, None) for layer in wire.variable_files))
    return any(os.path.samefile(file, real) for file in users_own) or _is_git_ignored(real)


def _is_git_ignored(path: Path) -> bool:
    """In a repository about which git cannot be asked, any file may be."""
    if not git_root(path.parent):
        return False
    try:
        return git.run(path.parent, "check-ignore", "--quiet", "--", path.name).returncode != 1
    except HookshiftError:  # git is not installed
        return True


def private(project: Project, wire: Wire, kept: dict[str, str]) -> dict[str, str]:
    """Variable -> the file from which a hook gets it on this machine, where the manifest's copy does not hold it."""
    files = (first_present(layer, str(project.root)) for layer in wire.variable_files)
    return {
        name: project.shown(project.name(Path(file)))
        for file in filter(None, files)
        for name, value in variables_in(file).items()
        if kept.get(name) != value
    }
