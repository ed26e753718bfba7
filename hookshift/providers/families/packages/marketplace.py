"""Reads a marketplace: a folder whose catalogue lists plugins, each with where it comes from."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from ....bridge.text.values import listed, string
from ....formats.jsonc import Path
from ...base.glance import glance_at_data
from ...base.project import Project
from ...base.provider import GitSource
from .folder import declarations
from .system import PluginSystem


@dataclass(frozen=True)
class Listing:
    """One plugin's entry in a catalogue."""

    name: str
    folder: str | None  # None where its source is elsewhere, such as a git repository
    catalogue: str
    at: Path
    data: dict[str, Any]
    declared_hooks: dict[Path, Any]  # by their path below `at`


@dataclass(frozen=True)
class Marketplace:
    name: str
    root: str
    listings: dict[str, Listing]  # by name


def marketplace_at(project: Project, system: PluginSystem, root: str) -> Marketplace | None:
    files = (posixpath.normpath(posixpath.join(root, name)) for name in system.catalogues)
    catalogue = next((file for file in files if project.path(file).is_file()), None)
    if catalogue is None:
        return None
    data, listings = glance_at_data(project, catalogue), {}
    for index, entry in enumerate(listed(data, "plugins")):
        if name := string(entry, "name"):
            folder = _local_folder(root, entry.get("source"), string(data, "metadata", "pluginRoot"))
            hooks = declarations(entry) if system.entries_have_hooks else {}
            listings[name] = Listing(name, folder, catalogue, ("plugins", index), entry, hooks)
    return Marketplace(project.path(root).name if system.named_by_folder else string(data, "name"), root, listings)


def _local_folder(root: str, source: Any, plugin_root: str) -> str | None:
    path = string(source, "path") if string(source, "source") == "local" else string(source)
    if not path:
        return None
    is_bare_name = not path.startswith(".")
    return posixpath.normpath(posixpath.join(root, plugin_root if is_bare_name else "", path))


def git_source(source: Any) -> GitSource | None:
    """The repository that a plugin's entry, or the declaration of a marketplace, names as its `source`."""
    kind, url = string(source, "source"), string(source, "url")
    if kind == "github" and (repository := string(source, "repo")):
        url = f"https://github.com/{repository}.git"
    if kind not in ("github", "git", "url", "git-subdir") or not url or url.endswith(".json"):
        return None
    path = string(source, "path") if kind == "git-subdir" else ""
    return GitSource(url, string(source, "sha") or string(source, "ref") or None, path or None)


def listing_of(project: Project, system: PluginSystem, folder: str) -> Listing | None:
    """A plugin folder's entry in the marketplace that it lies in."""
    real = project.path(folder).resolve()
    for parent in (real, *real.parents[:3]):
        marketplace = marketplace_at(project, system, project.name(parent))
        for listing in marketplace.listings.values() if marketplace else ():
            if listing.folder and project.path(listing.folder).resolve() == real:
                return listing
    return None
