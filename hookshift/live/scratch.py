"""A scratch copy of one agent's hook set-up. Of a settings file only our entries are copied: the rest may hold keys."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

from ..bridge.loader import unpacked
from ..convert.plan.bundle import bridge_files, packed
from ..formats import toml_text
from ..formats.jsonc import Document
from ..formats.jsonc import Path as KeyPath
from ..providers.base.layout import BUNDLE, FOLDER
from ..providers.base.project import Project
from ..providers.base.provider import Found, Provider


def copy_setup(project: Project, agent: Provider, entries: list[Found], base: Path) -> None:
    unneeded = shutil.ignore_patterns("node_modules", "packs", "__pycache__", "*.yaml", "*.jsonl")
    shutil.copytree(project.path(FOLDER), base / FOLDER, ignore=unneeded)
    _add_canary_dialect(project, base)
    for file in dict.fromkeys(each.file for each in entries):
        own = [each for each in entries if each.file == file]
        (base / file).parent.mkdir(parents=True, exist_ok=True)
        if own[0].generated:
            shutil.copy(project.path(file), base / file)
        else:
            (base / file).write_text(_only(project, agent, file, [each.at for each in own]), "utf-8")


def _add_canary_dialect(project: Project, base: Path) -> None:
    """The canary speaks the canonical dialect, which a bundle holds only when a hook needs it."""
    try:
        installed = unpacked(project.text(BUNDLE) or "")
    except ValueError:
        return  # the agent then shows what a missing or broken bridge does
    (base / BUNDLE).write_text(packed(bridge_files([], ["canonical"]) | installed), "utf-8")


def _only(project: Project, agent: Provider, file: str, places: list[KeyPath]) -> str:
    text = project.text(file) or ""
    if file.endswith(".toml"):
        import tomli_w

        return tomli_w.dumps(_pruned(toml_text.load(text, file), places))
    return json.dumps(json.loads(getattr(agent, "seed", "{}")) | _pruned(Document(text, file).root.value, places))


def _pruned(value: Any, places: list[KeyPath]) -> Any:
    """Keeps the branches that lead to these places, and the matcher of a group on the way."""
    if () in places:
        return value
    steps = dict.fromkeys(place[0] for place in places)
    kept = {step: _pruned(value[step], [place[1:] for place in places if place[0] == step]) for step in steps}
    if isinstance(value, list):
        return list(kept.values())
    return {key: value[key] for key in ("matcher",) if key in value} | kept
