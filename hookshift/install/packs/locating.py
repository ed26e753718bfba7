"""Finds the folder that a pack comes from: on this machine, in a git repository, or through a marketplace."""

from __future__ import annotations

import os
import posixpath
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...canonical.errors import HookshiftError
from ...convert.manifest.model import Upstream
from ...convert.sources import pack_files, packs
from ...formats import git_url
from ...providers.base.project import Project
from ...providers.families.packages.marketplace import git_source
from . import copying, fetching, marketplaces
from .marketplaces import Offer


@dataclass
class Located:
    folder: Path
    upstream: Upstream  # as the manifest is to record it
    top: Path  # the repository or folder that it lies in
    offer: Offer | None = None
    left_out: dict[Path, str] = field(default_factory=dict)  # what its copy lacks, each with why
    ignored_hook_files: list[str] = field(default_factory=list)

    @property
    def is_fetched(self) -> bool:
        return bool(self.upstream.commit or self.upstream.plugin_commit)

    def name(self, installed: list[str]) -> str:
        if self.upstream.plugin:
            return packs.as_name(self.upstream.plugin)
        is_repository = self.upstream.url and self.folder == self.top
        fallback = git_url.repository_name(self.upstream.url or "") if is_repository else None
        return packs.pack_name(self.folder, installed, fallback)


class Locator:
    """All that it fetches and copies lies in a scratch folder."""

    def __init__(self, project: Project, scratch: Path) -> None:
        self.project, self.scratch = project, scratch
        self.labels: dict[Path, str] = {}  # what a person calls each folder in it

    def locate(self, wanted: Upstream, source: str | None) -> Located:
        """The commits that `wanted` names are kept. Without them, it is the revision's latest."""
        found = self._repository(wanted) if wanted.url else self._local(wanted)
        if wanted.path:
            found.folder = marketplaces.folder_within(found.folder, wanted.path)
        if wanted.plugin:
            return self._plugin(found, marketplaces.chosen(found.folder, wanted.plugin, source))
        if _needs_a_choice(found, source):
            raise marketplaces.choice_needed(found.folder, source, "is a marketplace; pick a plugin with --plugin")
        if not found.is_fetched:
            found.offer = marketplaces.offer_of(found.folder, source)
        return found

    def copy_of(self, found: Located, name: str, source: str | None, without: Sequence[Path] = ()) -> Path:
        """`without` is no part of the pack, so the copy does not count as lacking it."""
        pack_files.refuse_own_project(self.project, found.folder)
        if not found.is_fetched:
            found.left_out = dict.fromkeys(copying.ignored_in(found.folder), copying.IGNORED)
            found.ignored_hook_files = _ignored_hook_files(found, source)
        copy = Path(tempfile.mkdtemp(dir=self.scratch)) / name
        self.labels[copy] = str(found.folder)
        lacking = copying.gather(found.folder, found.left_out | dict.fromkeys(without, ""), copy)
        found.left_out = {path: why for path, why in lacking.items() if path not in without}
        for file, text in found.offer.own_catalogue().items() if found.offer else ():
            (copy / file).parent.mkdir(parents=True, exist_ok=True)
            (copy / file).unlink(missing_ok=True)
            (copy / file).write_text(text, "utf-8")
        return copy

    def _local(self, wanted: Upstream) -> Located:
        folder = self.project.path(wanted.folder or ".").resolve()
        _refuse_unless_folder(folder, str(folder))
        return Located(folder, wanted, folder)

    def _repository(self, wanted: Upstream) -> Located:
        url = wanted.url or ""
        fetched = self._fetch(url, wanted.commit or wanted.rev, wanted.path)
        upstream = wanted._replace(url=git_url.without_credentials(url), commit=fetched.commit)
        return Located(fetched.root, upstream, fetched.root, None, dict.fromkeys(fetched.submodules, copying.SUBMODULE))

    def _plugin(self, market: Located, offer: Offer) -> Located:
        listing, upstream = offer.listing, market.upstream
        if listing.folder:
            folder = marketplaces.folder_within(market.folder, listing.folder)
            upstream = upstream._replace(plugin_url=None, plugin_commit=None)
            return Located(folder, upstream, market.top, offer, market.left_out)
        place = git_source(listing.data.get("source"))
        if place is None:
            cause = f"the plugin {listing.name} comes from neither a folder nor git. Get its folder, and install that."
            raise HookshiftError(cause, str(market.folder))
        if git_url.is_local(place.url) and not git_url.is_local(upstream.url or "file://"):
            raise HookshiftError(f"the plugin {listing.name} names a repository on this machine", str(market.folder))
        below = place.path and posixpath.normpath(place.path)
        fetched = self._fetch(place.url, upstream.plugin_commit or place.revision, below)
        upstream = upstream._replace(plugin_url=git_url.without_credentials(place.url), plugin_commit=fetched.commit)
        folder = marketplaces.folder_within(fetched.root, below or ".")
        return Located(folder, upstream, fetched.root, offer, dict.fromkeys(fetched.submodules, copying.SUBMODULE))

    def _fetch(self, url: str, revision: str | None, below: str | None) -> fetching.Fetched:
        fetched = fetching.fetch(url, revision, below, self.scratch)
        self.labels[fetched.root] = git_url.without_credentials(url)
        return fetched

    def labelled(self, text: str) -> str:
        for folder, label in reversed(self.labels.items()):
            text = text.replace(str(folder), label)
        return text


def _ignored_hook_files(found: Located, source: str | None) -> list[str]:
    files = packs.hook_files(found.folder, source) if found.left_out else []
    ignored = [file for file in files if not found.left_out.keys().isdisjoint((file, *file.parents))]
    names = [file.relative_to(found.folder).as_posix() for file in ignored]
    if files and ignored == files:
        cause = f"its repository ignores {names[0]}, so a copy would hold no hooks. Commit the file."
        raise HookshiftError(cause, str(found.folder))
    return names


def _needs_a_choice(found: Located, source: str | None) -> bool:
    """A folder that is also a pack is taken for one, unless it was fetched and lists other plugins."""
    listed = marketplaces.offers(found.folder, source).values()
    if found.upstream.path == "." or (listed and all(offer.listing.folder == "." for offer in listed)):
        return len(listed) > 1 and any(offer.listing.declared_hooks for offer in listed)
    try:
        marketplaces.refuse_broken_catalogue(found.folder)
    except HookshiftError:
        if not packs.hook_files(found.folder):
            raise
    return bool(listed) and (found.is_fetched or not packs.hook_files(found.folder))


def upstream_of(project: Project, given: str, rev: str | None, path: str | None, plugin: str | None) -> Upstream:
    """A folder is read as a repository where a revision is asked for, or where it is a bare one."""
    path = posixpath.normpath(path.replace(os.sep, "/")) if path else None
    if rev is not None:
        git_url.check_revision(rev)
    if git_url.is_url(given) and not os.path.lexists(given):
        return Upstream(url=given, rev=rev, path=path, plugin=plugin)
    folder = Path(given).resolve()
    _refuse_unless_folder(folder, given)
    if rev or ((folder / "HEAD").is_file() and (folder / "objects").is_dir()):
        return Upstream(url=folder.as_uri(), rev=rev, path=path, plugin=plugin)
    return Upstream(folder=project.name(folder), path=path, plugin=plugin)


def _refuse_unless_folder(path: Path, shown: str) -> None:
    if not path.is_dir():
        raise HookshiftError("is not a folder" if path.exists() else "does not exist", shown)


@contextmanager
def locator_for(project: Project) -> Iterator[Locator]:
    with tempfile.TemporaryDirectory(prefix="hookshift-packs-") as scratch:
        locator = Locator(project, Path(scratch).resolve())
        try:
            yield locator
        except HookshiftError as error:
            cause, detail = locator.labelled(error.cause), locator.labelled(error.detail)
            raise HookshiftError(
                cause, error.file and locator.labelled(error.file), error.line, detail=detail
            ) from None
