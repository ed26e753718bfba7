"""A package that is a folder with a manifest and a hook file."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ....bridge.text.values import present
from ....formats.json_layout import laid_out
from ...base.package import NO_VERSION, About, PackageFormat
from ...base.registration import JsonItem, Registration

HOOK_FILE = "hooks/hooks.json"


@dataclass(frozen=True, kw_only=True)
class PluginFormat(PackageFormat):
    catalogue: str | None = None  # the marketplace file, for an agent that installs only from one
    hook_file_head: dict[str, Any] = field(default_factory=dict)
    needs_version: bool = False
    kept_keys: tuple[str, ...] = ()  # of the source's manifest, where that is this agent's too

    def files(self, about: About, registrations: list[Registration]) -> dict[str, str]:
        events: dict[str, list[dict[str, Any]]] = {}
        for item in (each for each in registrations if isinstance(each, JsonItem)):
            events.setdefault(item.at[-1], []).append(item.value)
        return {**self.manifest_file(about), HOOK_FILE: laid_out({**self.hook_file_head, "hooks": events})}

    def manifest_data(self, about: About) -> dict[str, Any]:
        """Where it may, it states no version that the author did not give: an agent then goes by the commit."""
        version = {"version": about.version or NO_VERSION} if self.needs_version else {}
        own = about.manifests.get(self.manifest, {})
        return about.fields() | version | {key: own[key] for key in self.kept_keys if key in own}

    def catalogues(self, about: About, path: str) -> dict[str, str]:
        return {self.catalogue: self.catalogue_text(about, f"./{path}")} if self.catalogue else {}

    def catalogue_text(self, about: About, source: str) -> str:
        listing = present(name=about.name, source=source, description=about.description or None)
        return laid_out({"name": about.name, "owner": {"name": about.author or about.name}, "plugins": [listing]})
