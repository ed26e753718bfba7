"""Reads, and never writes, the folder trust that agents keep in the user's home."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ...bridge.text.values import mapping
from ...canonical.note import Note
from ...formats.jsonc import Document
from .project import USER, Project
from .provider import Provider, fault


def users_home(provider: Provider) -> Project:
    return Project(Path.home(), USER, provider.moved_folders())


def user_json(provider: Provider, name: str) -> dict[str, Any] | None:
    text = users_home(provider).text(name)
    return None if text is None else mapping(Document(text, f"~/{name}").root.value)


def by_folder_rules(rules: dict[str, Any] | None) -> dict[Path, bool] | None:
    """Reads the `trustedFolders.json` of Gemini CLI and its descendants."""
    if rules is None:
        return None
    return {
        Path(path).parent if rule == "TRUST_PARENT" else Path(path): True
        for path, rule in rules.items()
        if rule in ("TRUST_FOLDER", "TRUST_PARENT")
    }


def untrusted(provider: Provider, project: Project, decisions: dict[Path, bool] | None) -> list[Note]:
    """The decision on the nearest folder counts. None: the agent has not been used here, so its files show nothing."""
    if decisions is None or project.scope == USER:
        return []
    if next((decisions[folder] for folder in (project.root, *project.root.parents) if folder in decisions), False):
        return []
    message = f"{provider.title} does not trust this folder, so it skips the project's hooks."
    return [fault("untrusted", message, f"Start {provider.binary} here and trust it.")]
