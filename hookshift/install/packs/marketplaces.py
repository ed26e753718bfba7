"""Picks a plugin from a folder that is a marketplace."""

from __future__ import annotations

import json
import posixpath
from pathlib import Path
from typing import NamedTuple

from ...canonical.errors import HookshiftError, near_miss
from ...convert.sources import packs
from ...formats.jsonc import Document
from ...providers.base.project import Project
from ...providers.catalogue import agents
from ...providers.families.packages.marketplace import Listing, git_source, listing_of, marketplace_at
from ...providers.families.packages.provider import PackageProvider


class Offer(NamedTuple):
    """A plugin that a marketplace lists."""

    listing: Listing
    agent: PackageProvider  # the one whose catalogue it is in

    def own_catalogue(self) -> dict[str, str]:
        """Where its entry declares hooks: a catalogue of that entry alone, to lie in the plugin's copy."""
        if not self.listing.declared_hooks:
            return {}
        entry = {"name": self.listing.name, "source": "./", "hooks": self.listing.data["hooks"]}
        text = json.dumps({"name": self.listing.name, "plugins": [entry]}, indent=2)
        return {self.agent.plugins.catalogues[0]: f"{text}\n"}


def _systems(source: str | None) -> list[PackageProvider]:
    """Several agents read one catalogue. The one that was asked for comes first, then the one that reads the most."""
    systems = [each for each in agents() if isinstance(each, PackageProvider)]
    return sorted(systems, key=lambda each: (each.name != source, not each.plugins.entries_have_hooks))


def offers(folder: Path, source: str | None) -> dict[str, Offer]:
    project = Project(folder)
    found: dict[str, Offer] = {}
    for agent in reversed(_systems(source)):
        marketplace = marketplace_at(project, agent.plugins, ".")
        found |= {name: Offer(each, agent) for name, each in marketplace.listings.items()} if marketplace else {}
    return found


def offer_of(plugin: Path, source: str | None) -> Offer | None:
    """The entry of a folder that was named by its own path."""
    agent = _systems(source)[0]
    listing = listing_of(Project(plugin), agent.plugins, ".")
    return Offer(listing, agent) if listing else None


def chosen(folder: Path, name: str, source: str | None) -> Offer:
    listed = offers(folder, source)
    if name in listed:
        return listed[name]
    if listed:
        raise choice_needed(folder, source, f"has no plugin named {name}.{near_miss(name, list(listed))}")
    refuse_broken_catalogue(folder)
    raise HookshiftError("is no marketplace, so --plugin has nothing to pick from", str(folder))


def refuse_broken_catalogue(folder: Path) -> None:
    for file in (file for agent in _systems(None) for file in agent.plugins.catalogues):
        if (folder / file).resolve().is_relative_to(folder):
            Document(Project(folder).text(file) or "", str(folder / file))


def choice_needed(folder: Path, source: str | None, cause: str) -> HookshiftError:
    listings = [offer.listing for offer in offers(folder, source).values()]
    with_hooks = [each.name for each in listings if each.declared_hooks or _has_hooks(folder, each)]
    elsewhere = [each.name for each in listings if each.name not in with_hooks and git_source(each.data.get("source"))]
    lines = ["Its plugins with hooks:", *(f"  {name}" for name in with_hooks)] if with_hooks else []
    lines += [f"In other repositories, which were not fetched: {', '.join(elsewhere)}"] if elsewhere else []
    return HookshiftError(cause, str(folder), detail="\n".join(lines) or "None of its plugins has hooks.")


def _has_hooks(folder: Path, listing: Listing) -> bool:
    try:
        return bool(listing.folder and packs.hook_files(folder_within(folder, listing.folder)))
    except HookshiftError:
        return False


def folder_within(root: Path, name: str) -> Path:
    folder = (root / name).resolve() if name.isprintable() else root.parent
    if not folder.is_relative_to(root) or posixpath.isabs(name):
        raise HookshiftError(f"the path {name} leads out of it", str(root))
    if not folder.is_dir():
        raise HookshiftError(f"has no folder {name}", str(root))
    return folder
