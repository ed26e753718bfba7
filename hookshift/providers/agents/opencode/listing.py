"""The plugins that a settings file lists, beyond those in the agent's own folders."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator

from ....bridge.text.values import dig, listed, string
from ....formats.jsonc import Document
from ...base.project import Project
from ...families.plugins.source import SUFFIXES


def listed_paths(project: Project, stems: Iterable[str], *keys: str) -> dict[str, bool]:
    """The files and folders that these settings list by a relative path, and whether they give the plugin options."""
    paths = {}
    for settings, name, has_options in _items(project, stems, keys):
        if name.startswith("."):
            paths[posixpath.normpath(posixpath.join(posixpath.dirname(settings), name))] = has_options
    return paths


def listed_elsewhere(project: Project, stems: Iterable[str]) -> list[str]:
    """The npm names, URLs and absolute paths that these settings list."""
    names = (name for _, name, _ in _items(project, stems, ("plugin", "plugins")))
    return [name for name in names if name and not name.startswith((".", "-"))]


def _items(project: Project, stems: Iterable[str], keys: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
    for settings in (stem + suffix for stem in stems for suffix in (".json", ".jsonc")):
        text = project.text(settings)
        value = Document(text, project.shown(settings)).root.value if text else {}
        for item in (item for key in keys for item in listed(value, key)):
            # An item is a name, `{package, options}` or `[name, options]`.
            name = string(item) or string(item, "package") or string(item, 0)
            yield settings, name, bool(dig(item, "options") or dig(item, 1))


def entry_for_1(project: Project, folder: str, package_json: dict[str, object]) -> str | None:
    """The file that OpenCode 1 loads from a listed folder."""
    server = dig(package_json, "exports", "./server")
    named = (string(server), string(server, "import"), string(server, "default"), string(package_json, "main"))
    return _first_file(project, folder, [*filter(None, named), *(f"index{suffix}" for suffix in SUFFIXES)])


def entry_for_2(project: Project, folder: str) -> str | None:
    return _first_file(project, folder, [stem + suffix for stem in ("server", "index") for suffix in SUFFIXES])


def _first_file(project: Project, folder: str, names: list[str]) -> str | None:
    files = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
    return next((file for file in files if project.path(file).is_file()), None)
