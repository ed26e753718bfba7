"""What a plugin's folder holds."""

from __future__ import annotations

import os
import posixpath
from dataclasses import dataclass
from typing import Any

from ....bridge.text.values import mapping, string
from ....formats.jsonc import Path
from ...base.glance import glance, glance_at_data
from ...base.project import Project
from .system import PluginSystem

# What a plugin can hold besides hooks: the manifest's key, and the usual files or folders.
_OTHER_PARTS = {
    "skills": ("skills", ("skills",)),
    "commands": ("commands", ("commands",)),
    "subagents": ("agents", ("agents", "droids")),
    "MCP servers": ("mcpServers", (".mcp.json", "mcp.json")),
}


@dataclass(frozen=True)
class PluginFolder:
    project: Project
    system: PluginSystem
    root: str

    def file(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.root, name))

    def existing(self, *names: str) -> list[str]:
        return [file for file in dict.fromkeys(map(self.file, names)) if self.project.path(file).is_file()]

    @property
    def manifest(self) -> str | None:
        return next(iter(self.existing(self.system.manifest, *self.system.borrowed_manifests)), None)

    @property
    def name(self) -> str:
        return string(self._manifest_data(), "name") or os.path.basename(os.path.abspath(self.project.path(self.root)))

    @property
    def has_own_manifest(self) -> bool:
        if not self.existing(self.system.manifest):
            return False
        # Many programs have a plugin.json, and a hidden folder's belongs to the plugin around it.
        is_ambiguous = self.system.manifest == "plugin.json"
        return not is_ambiguous or (not self._is_hidden and bool(self._usual_file() or self.declared_hooks()))

    @property
    def is_recognised(self) -> bool:
        """Whether it shows that it is this agent's plugin. Other agents also have a `hooks/hooks.json`."""
        sign = None if self._is_hidden else self.system.sign
        return self.has_own_manifest or bool(
            sign and sign in glance(self.project, self.file(self.system.hook_files[0]))
        )

    @property
    def _is_hidden(self) -> bool:
        return self.root != "." and posixpath.basename(self.root).startswith(".")

    def _manifest_data(self) -> dict[str, Any]:
        return glance_at_data(self.project, self.manifest) if self.manifest else {}

    def _usual_file(self) -> list[str]:
        return self.existing(*self.system.hook_files)[:1]

    def declared_hooks(self) -> dict[Path, Any]:
        return declarations(self._manifest_data()) if self.system.manifest_has_hooks else {}

    def hook_files(self) -> list[str]:
        """The usual file, the manifest itself, and the files that the manifest names."""
        declared = self.declared_hooks()
        usual = [] if declared and self.system.manifest_replaces_file else self._usual_file()
        manifest = [self.manifest] if self.manifest else []
        return list(dict.fromkeys([*usual, *manifest, *self.existing(*named_files(declared))]))

    def other_parts(self) -> list[str]:
        manifest = self._manifest_data()
        return [
            part
            for part, (key, places) in _OTHER_PARTS.items()
            if manifest.get(key) or any(self.project.path(self.file(place)).exists() for place in places)
        ]


def declarations(holder: Any) -> dict[Path, Any]:
    """The `hooks` of a manifest or a marketplace entry is a path, a mapping of events, or a list of either."""
    hooks = mapping(holder).get("hooks")
    if isinstance(hooks, list):
        return {("hooks", index): each for index, each in enumerate(hooks)}
    return {} if hooks is None else {("hooks",): hooks}


def named_files(declared: dict[Path, Any]) -> list[str]:
    return [each for each in declared.values() if isinstance(each, str)]
