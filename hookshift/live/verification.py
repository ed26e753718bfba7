"""All of `verify`: the manifest's cases in each simulated agent, and then a denial in each real one."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..canonical.errors import HookshiftError
from ..convert.manifest.model import Manifest
from ..convert.plan import project_scope
from ..providers.base.layout import MANIFEST
from ..providers.base.project import Project
from ..providers.registry import provider
from ..simulate.verify import FAILED, Checked, check_cases, checks_of
from .canary import Canary, check_live


@dataclass
class Verification:
    cases: list[Checked] = field(default_factory=list)
    canaries: list[Canary] = field(default_factory=list)

    @property
    def statuses(self) -> list[str]:
        simulated = [outcome.status for checked in self.cases for outcome in checked.outcomes]
        return simulated + [canary.status for canary in self.canaries]

    @property
    def is_ok(self) -> bool:
        return FAILED not in self.statuses


def verify(
    project: Project, working_folder: Path, live: bool, on_progress: Callable[[Verification], None] | None = None
) -> Verification:
    """`on_progress` is called after each check, with all that is known by then."""
    manifest, verification = _manifest(project, live), Verification()
    for checked in check_cases(project, manifest, working_folder):
        verification.cases.append(checked)
        if on_progress:
            on_progress(verification)
    if not live:
        return verification
    for name in manifest.all_targets:
        verification.canaries.append(check_live(project, provider(name), os.environ.get("PATH", os.defpath)))
        if on_progress:
            on_progress(verification)
    return verification


def _manifest(project: Project, live: bool) -> Manifest:
    manifest, file = Manifest.load(project), project.shown(MANIFEST)
    if manifest.text is None:
        raise HookshiftError("does not exist, so there is nothing to verify; run hookshift convert first", file)
    if not manifest.all_targets:
        raise HookshiftError("has no targets, so there is nothing to verify", file)
    project_scope.refuse_in_manifest(project, manifest.all_targets)
    if not (live or checks_of(project, manifest)):
        raise HookshiftError('has no cases. Add some: cases: [{shell: "git push --force", expect: deny}]', file)
    return manifest
