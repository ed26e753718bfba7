"""`package`: it copies its source as `install --copy` does, and has the rest planned."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..convert.edit.package_folder import RECORD
from ..convert.manifest.model import Pack, Upstream
from ..convert.operations import packaging, upkeep
from ..convert.operations.packaging import Package
from ..convert.plan.planner import Plan, Planner
from ..convert.sources import package_source
from ..providers.base.project import Project
from .packs import commands
from .packs.locating import locator_for


def plan_packages(
    path: Path, out: Path, to: list[str], wanted: Pack, stated: Mapping[str, str], force: bool
) -> tuple[Plan, list[Package]]:
    """`wanted` has no name yet. `stated` has what the user gave of the name, version, description and licence."""
    folder = package_source.folder_of(path, out)
    # No project is involved, and the output folder may lie inside the source.
    with locator_for(Project(Path(tempfile.gettempdir()))) as locator:
        found = locator.locate(Upstream(folder=str(folder), plugin=wanted.upstream.plugin), wanted.source)
        about = package_source.about(found.folder, stated, found.offer.listing.data if found.offer else {})
        pack = Pack(about.name, source=wanted.source or commands.agent_of(found), on_failure=wanted.on_failure)
        outputs = [out, *(record.parent for record in found.folder.rglob(RECORD))]
        copy = locator.copy_of(found, pack.name, pack.source, without=outputs)

        def install(planner: Planner, agent: str) -> Plan:
            plan = upkeep.plan_install(planner, copy, [agent], pack, copy=True)
            return commands.with_shortfall(planner, plan, {pack.name: found})

        return packaging.plan_packages(about, install, out, to, force)
