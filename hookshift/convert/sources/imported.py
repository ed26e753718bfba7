"""Holds the hooks of a printed manifest or a HIF file against the manifest's own checks."""

from __future__ import annotations

from ...canonical.errors import HookshiftError
from ...providers.base.project import Project
from ...providers.base.provider import Provider, Reading
from ...providers.interchange.documents import DocumentFormat
from ..manifest.built_in import POLICY


def check(project: Project, source: Provider, reading: Reading) -> None:
    if not isinstance(source, DocumentFormat):
        return
    from ..manifest.checks import first_fault  # it loads jsonschema, which other sources never need

    for found in reading.found:
        hook = found.hook
        data = {POLICY: hook.extra} if hook.type == POLICY else {"hooks": [{"name": "unnamed", **hook.to_dict()}]}
        if fault := first_fault(data):
            raise HookshiftError(fault.cause, project.shown(found.file), found.line)
