"""An agent's installable package. Each provider's package.py states its own format."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...bridge.text.values import present
from ...formats.json_layout import laid_out
from .registration import Registration

NO_VERSION = "0.0.0"  # for a manifest that must state one


@dataclass(frozen=True)
class About:
    """What a package says of itself. An empty text is not stated."""

    name: str
    version: str = ""
    description: str = ""
    license: str = ""
    author: str = ""
    homepage: str = ""
    repository: str = ""
    manifests: dict[str, dict[str, Any]] = field(default_factory=dict)  # the source's own, by file

    def fields(self) -> dict[str, Any]:
        """As both plugin manifests and package.json spell them."""
        texts = ("name", "version", "description", "license", "homepage", "repository")
        author = {"name": self.author} if self.author else None
        return present(**{key: getattr(self, key) or None for key in texts}, author=author)


@dataclass(frozen=True, kw_only=True)
class PackageFormat:
    target: str  # the provider whose entries it holds
    install: tuple[str, ...]  # commands for the output folder, with {name} and {path}
    manifest: str = "package.json"
    root: str = ""  # what stands for the package's folder in an entry's command
    steps: tuple[str, ...] = ()  # what a user has to do after those commands

    def files(self, about: About, registrations: list[Registration]) -> dict[str, str]:
        """The texts that make a folder this agent's package, by their paths in it."""
        raise NotImplementedError

    def catalogues(self, about: About, path: str) -> dict[str, str]:
        """The marketplace files that list the package at `path`, by their paths in the output folder."""
        return {}

    def manifest_data(self, about: About) -> dict[str, Any]:
        return about.fields()

    def manifest_file(self, about: About) -> dict[str, str]:
        return {self.manifest: laid_out(self.manifest_data(about))}
