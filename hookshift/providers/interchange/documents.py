"""Formats whose hooks stand in one JSON or YAML document, which no agent loads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...canonical.errors import HookshiftError, near_miss
from ...canonical.hook import KEY_OF, Hook
from ...formats import yaml_text
from ...formats.jsonc import Document, Path
from ..base.provider import Provider

SUFFIXES = (".json", ".yaml", ".yml")


class DocumentFormat(Provider):
    """What it reads can hold any manifest key, so it has to pass the manifest's checks before it is used."""

    is_target = False


def load(text: str, file: str) -> tuple[Any, Callable[[Path], int | None]]:
    """The values, and a function that gives the line of one."""
    if text.lstrip("\ufeff \t\r\n").startswith("{") and not file.endswith(SUFFIXES[1:]):
        document = Document(text, file)
        return document.root.value, lambda at: document.line(node.lead) if (node := document.find(at)) else None
    tree = yaml_text.load(text, file)
    return yaml_text.plain(tree, file), lambda at: yaml_text.line_of(tree, at)


def hook_of(entry: dict[str, Any], file: str, line: int | None) -> Hook:
    """A mistyped key is refused, as it could leave a guard that never fires."""
    known = list(KEY_OF.values())
    if unknown := [key for key in entry if key not in known]:
        raise HookshiftError(f"unknown key {unknown[0]!r}.{near_miss(unknown[0], known)}", file, line)
    given = {key: value for key, value in entry.items() if value is not None and key != "origin"}
    return Hook.from_dict({"name": "", "event": "", **given})
