"""The folder that is to be packaged, and what it says of itself."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...bridge.text.values import mapping, string
from ...canonical.errors import HookshiftError
from ...formats.jsonc import Document
from ...providers.base.layout import FOLDER, MANIFEST
from ...providers.base.package import About
from ...providers.base.project import Project
from ...providers.catalogue import PACKAGED, package_format

_NODE_MANIFEST = "package.json"
_SAYS_NOTHING = ("hooks", "plugins", "extensions")  # as the name of a folder
_VERSION = re.compile(r"[0-9A-Za-z][0-9A-Za-z.+_-]*")


def folder_of(path: Path, out: Path) -> Path:
    """A manifest stands for the folder that its commands start from."""
    if not path.exists():
        raise HookshiftError("does not exist", str(path))
    if not path.is_dir() and path.name != posixpath.basename(MANIFEST):
        raise HookshiftError("is neither a folder nor a hooks.yaml; name the folder that holds it", str(path))
    folder = (path if path.is_dir() else path.parent).resolve()
    folder = folder.parent if folder.name == FOLDER else folder
    if folder.is_relative_to(out):
        raise HookshiftError("holds what is to be packaged, so the packages need another folder", str(out))
    if out.exists() and not out.is_dir():
        raise HookshiftError("is not a folder", str(out))
    return folder


def about(folder: Path, stated: Mapping[str, str], listing: dict[str, Any]) -> About:
    """`listing` is its entry in a marketplace. A package.json counts last: it may describe only the author's tools."""
    files = dict.fromkeys(package_format(agent).manifest for agent in PACKAGED)
    texts = {file: Project(folder).text(file) for file in files}
    manifests = {file: mapping(Document(text, str(folder / file)).root.value) for file, text in texts.items() if text}
    of_plugins = [data for file, data in manifests.items() if file != _NODE_MANIFEST]
    holders = [*of_plugins, listing, manifests.get(_NODE_MANIFEST, {})]

    def field(key: str, inner: str = "") -> str:
        found = (string(data, key) or string(data, key, inner) for data in holders)
        return stated[key] if key in stated else next(filter(None, found), "")

    name, version = _as_name(field("name") or _telling_name(folder)), field("version")
    if not name or stated.get("name", name) != name:
        raise HookshiftError("give a --name of lower-case letters and digits, with hyphens between them")
    if version and not _VERSION.fullmatch(version):  # some agents make a folder of it
        raise HookshiftError(f"{version!r} is no version; give a --version such as 1.2.0")
    return About(
        name,
        version,
        description=field("description"),
        license=field("license", "type"),
        author=field("author", "name"),
        homepage=field("homepage"),
        repository=field("repository", "url"),
        manifests=manifests,
    )


def _telling_name(folder: Path) -> str:
    """The nearest folder name that says something, such as `guards` for `guards/.clinerules/hooks`."""
    names = (each.name for each in (folder, *folder.parents))
    return next((name for name in names if name.lower() not in _SAYS_NOTHING and not name.startswith(".")), "")


def _as_name(text: str) -> str:
    """Reduces a text to a package name that every agent takes."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
