"""A package that is a Node package, with the generated plugin as its one module."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...base.package import NO_VERSION, About, PackageFormat
from ...base.registration import OwnedFile, Registration

MODULE = "./index.js"


@dataclass(frozen=True, kw_only=True)
class NodeFormat(PackageFormat):
    pointer: dict[str, Any]  # the keys of package.json by which the agent finds the module

    def files(self, about: About, registrations: list[Registration]) -> dict[str, str]:
        (plugin,) = (each for each in registrations if isinstance(each, OwnedFile))
        return {**self.manifest_file(about), MODULE.removeprefix("./"): plugin.text}

    def manifest_data(self, about: About) -> dict[str, Any]:
        # No "type": it would also decide how Node reads the author's own scripts below it.
        return about.fields() | {"version": about.version or NO_VERSION} | self.pointer
