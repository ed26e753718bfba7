"""How an agent is published, from which `status` tells the installed version without starting the agent."""

from __future__ import annotations

from typing import NamedTuple


class Published(NamedTuple):
    npm: tuple[str, ...] = ()
    pypi: str = ""
    version_folders: tuple[str, ...] = ()  # its installers give each release an entry there, named by its version
    other_lines: tuple[str, ...] = ()  # the versions that were run of other majors than that of `Capabilities.version`
