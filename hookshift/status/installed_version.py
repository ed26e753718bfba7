"""The version of an agent's program, from the metadata of the package that installed it. It starts nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ..bridge.text.values import string
from ..providers.base.published import Published

_VERSION = re.compile(r"\d{1,9}(\.\d{1,9})+([-+.a-z][\w.+-]*)?", re.ASCII)
_PLATFORM = re.compile(r"-(linux|darwin|win32|windows)-.*")  # ends the name of a package that holds one system's build
# In place of a link, npm on Windows and pnpm write a script that names the program from its own folder.
_SHIMMED = re.compile(r'"(?:%dp0%|%~dp0|\$basedir)[\\/]([^"\0]+)"')
_SHIM_BYTES = 16_384
_SITE_PACKAGES = ("lib/python*/site-packages", "Lib/site-packages")


def installed_version(program: Path, published: Published) -> str | None:
    """None where that cannot be told, as for a wrapper script, or for another program of the same name."""
    try:
        real = program.resolve()
        found = {*_by_npm(real, published), *_by_pip(real, published), *_by_folder(real, published)}
    except (OSError, ValueError):
        return None
    return found.pop() if len(found) == 1 and all(map(_VERSION.fullmatch, found)) else None


def _by_npm(program: Path, published: Published) -> Iterator[str]:
    for file in (program, *_shimmed_by(program)) if published.npm else ():
        for record in (folder / "package.json" for folder in file.parents):
            if not record.is_file():
                continue
            package = json.loads(record.read_bytes())
            if _PLATFORM.sub("", string(package, "name")) in published.npm:
                yield string(package, "version")
            if string(package, "name"):
                break  # the nearest one that has a name is the program's


def _shimmed_by(script: Path) -> list[Path]:
    with script.open("rb") as file:
        text = file.read(_SHIM_BYTES).decode(errors="replace")
    named = [script.parent / path.replace("\\", "/") for path in _SHIMMED.findall(text)]
    return [path.resolve() for path in named if path.is_file()]


def _by_pip(program: Path, published: Published) -> Iterator[str]:
    if not published.pypi:
        return
    folders = [str(folder) for pattern in _SITE_PACKAGES for folder in program.parent.parent.glob(pattern)]
    for package in metadata.distributions(name=published.pypi, path=folders):
        if program.stem in package.entry_points.names:
            yield package.version or ""


def _by_folder(program: Path, published: Published) -> Iterator[str]:
    for path in (program, *program.parents):
        if any(path.parent.match(folder) for folder in published.version_folders):
            yield path.name
