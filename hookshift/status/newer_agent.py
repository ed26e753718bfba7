"""Whether an installed agent is newer than the release from which hookshift knows it."""

from __future__ import annotations

import re
from pathlib import Path
from shutil import which
from typing import NamedTuple

from ..canonical.note import ACTION, Note
from ..providers.base.project import USER, Project
from ..providers.base.provider import Provider
from .installed_version import installed_version


class Versions(NamedTuple):
    installed: str | None = None  # None where it cannot be told
    run: str | None = None  # of the same major, or else of the nearest below

    @property
    def major(self) -> int | None:
        return _numbers(self.installed)[0] if self.installed else None

    @property
    def is_newer(self) -> bool:
        return bool(self.installed and self.run and _numbers(self.installed) > _numbers(self.run))


def versions_of(agent: Provider) -> Versions:
    program = which(agent.binary) if agent.binary else None
    installed = installed_version(Path(program), agent.published) if program else None
    if not installed:
        return Versions()
    lines = [version for version in agent.versions_run if _numbers(version)[0] <= _numbers(installed)[0]]
    return Versions(installed, max(lines, key=_numbers, default=None))


def newer_note(project: Project, agent: Provider, versions: Versions, has_entry: bool) -> Note:
    message = (
        f"{agent.title} {versions.installed} is installed, which is newer than the {versions.run} that hookshift was "
        "run with. Its hooks may work differently."
    )
    command = "hookshift verify --live" + (" --scope user" if project.scope == USER else "")
    remedy = f"Run {command}." if has_entry else f"For hooks that hookshift has installed, {command} checks that."
    return Note("newer-agent", ACTION, message, target=agent.name, remedy=remedy)


def _numbers(version: str) -> list[int]:
    """A preview counts as the release that it leads to."""
    release = re.split(r"[^\d.]", version)[0]
    return [int(number) for number in release.split(".") if number]
