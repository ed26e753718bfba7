"""Which plugins a project enables, and where each one lies.

`inside` reads the project's shared files alone, so that it is the same on every machine. `others` also reads this
user's files, and nothing that it finds may be written into the project.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ....bridge.text.values import dig, mapping, string
from ...base.glance import glance_at_data
from ...base.project import PROJECT, Project
from ...base.provider import GitSource
from . import records
from .marketplace import Listing, Marketplace, git_source, marketplace_at
from .system import PluginSystem

_LOOSE = "skills-dir"  # what stands for the marketplace in the id of a plugin that has none
_NOT_THE_PROJECTS_OWN = (".git", ".hookshift", "node_modules")


class Enabled(NamedTuple):
    id: str
    folder: str | None  # None when it is not on this machine
    listing: Listing | None = None
    marketplace: GitSource | None = None


def inside(project: Project, system: PluginSystem, settings_file: str | None, are_on: bool = True) -> list[Enabled]:
    settings = glance_at_data(project, settings_file) if settings_file else {}
    switches = _switches(system, settings)
    plugins = [each for each in _loose(project, system) if switches.get(each.id, True) == are_on]
    marketplaces: dict[str, Marketplace | None] = {}
    for plugin_id in (plugin_id for plugin_id, is_on in switches.items() if is_on == are_on):
        name, _, market = plugin_id.rpartition("@")
        if market not in marketplaces:
            marketplaces[market] = _local_marketplace(project, system, _declaration(system, settings, market), market)
        listing = _listing(marketplaces[market], name)
        if listing and listing.folder and _is_inside(project, listing.folder):
            plugins.append(Enabled(plugin_id, listing.folder, listing))
    return plugins


def others(project: Project, home: Project, system: PluginSystem, files: list[str], users_file: str) -> list[Enabled]:
    """The enabled plugins that are not `inside`. `files` are the project's settings, the shared one first."""
    if system.extension_folder:
        return list(_extensions(project, home, system.extension_folder))
    layers = [glance_at_data(project, file) for file in files]
    known = {each.id for each in inside(project, system, files[0])}
    # A plugin that one user has switched off still guards the others.
    wanted = [plugin_id for layer in layers for plugin_id, is_on in _switches(system, layer).items() if is_on]
    declaring = [glance_at_data(home, users_file), *layers]
    return [
        _located(project, home, system, declaring, plugin_id)
        for plugin_id in dict.fromkeys(wanted)
        if plugin_id not in known and not plugin_id.endswith("@builtin")
    ]


def _switches(system: PluginSystem, settings: dict[str, Any]) -> dict[str, bool]:
    return {
        plugin_id: bool(value.get("enabled", True) if isinstance(value, dict) else value)
        for plugin_id, value in mapping(settings, system.enabled_key).items()
    }


def _loose(project: Project, system: PluginSystem) -> Iterator[Enabled]:
    for manifest in project.matching(f"{system.loose_folder}/*/{system.manifest}") if system.loose_folder else ():
        folder = manifest.removesuffix(f"/{system.manifest}")
        name = string(glance_at_data(project, manifest), "name") or posixpath.basename(folder)
        yield Enabled(f"{name}@{_LOOSE}", folder)


def _listing(marketplace: Marketplace | None, name: str) -> Listing | None:
    return marketplace.listings.get(name) if marketplace else None


def _is_inside(project: Project, folder: str) -> bool:
    return not folder.startswith(("../", "~/", "/")) and folder not in ("..", "~") and project.path(folder).is_dir()


def _declaration(system: PluginSystem, settings: dict[str, Any], market: str) -> dict[str, Any]:
    return next(filter(None, (mapping(settings, key, market) for key in system.marketplace_keys)), {})


def _declared_marketplace(project: Project, system: PluginSystem, declaration: dict[str, Any]) -> Marketplace | None:
    """The one that the settings name by a path on this machine."""
    kind, path = dig(declaration, "source", "source"), string(declaration, "source", "path")
    if declaration.get("source_type") == "local":
        kind, path = "local", string(declaration, "source")
    if kind not in ("directory", "local", "file") or not path:
        return None
    folder = PurePosixPath(path).parent.parent if kind == "file" else path
    return marketplace_at(project, system, project.name(project.path(str(folder))))


def _local_marketplace(
    project: Project, system: PluginSystem, declaration: dict[str, Any], market: str
) -> Marketplace | None:
    if declaration:
        return _declared_marketplace(project, system, declaration)
    if project.scope != PROJECT or market == _LOOSE:
        return None
    # The agents' commands register a marketplace in the user's home, even one that lies in the project.
    near_the_top = (marketplace_at(project, system, folder) for folder in _folders_near_the_top(project))
    return next((each for each in near_the_top if each and each.name == market), None)


def _folders_near_the_top(project: Project) -> Iterator[str]:
    yield "."
    for pattern in ("*/", "*/*/"):
        names = sorted(path.relative_to(project.root).as_posix() for path in project.root.glob(pattern))
        yield from (name for name in names if name.partition("/")[0] not in _NOT_THE_PROJECTS_OWN)


def _located(
    project: Project, home: Project, system: PluginSystem, layers: list[dict[str, Any]], plugin_id: str
) -> Enabled:
    name, _, market = plugin_id.rpartition("@")
    declaration = next(filter(None, (_declaration(system, layer, market) for layer in reversed(layers))), {})
    local = _local_marketplace(project, system, declaration, market)
    fetched = system.fetched(home, market) if system.fetched and not local else None
    listing = _listing(marketplace_at(project, system, project.name(fetched)) if fetched else local, name)
    in_marketplace = project.path(listing.folder) if listing and listing.folder else None
    copy = system.installed(home, name, market) if system.installed else None
    is_in_place = local and system.runs_from_marketplace
    places = (in_marketplace, copy) if is_in_place else (copy, in_marketplace)
    folder = next((place for place in places if place and place.is_dir()), None)
    source = declaration.get("source") or (system.recorded_source and system.recorded_source(home, market))
    return Enabled(plugin_id, project.name(folder) if folder else None, listing, git_source(source))


def _extensions(project: Project, home: Project, folder: str) -> Iterator[Enabled]:
    for each in records.extensions(home, folder):
        if each.is_enabled_in(project.root) and (project.scope != PROJECT or each.belongs_to(project.root)):
            in_project = each.source if each.source and each.source.is_relative_to(project.root) else None
            places: tuple[Path | None, ...] = (in_project if project.scope == PROJECT else None, each.folder)
            found = next((place for place in places if place and place.is_dir()), None)
            yield Enabled(each.name, project.name(found) if found else None)
