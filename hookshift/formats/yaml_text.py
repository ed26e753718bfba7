"""YAML with its comments and line numbers kept."""

from __future__ import annotations

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ..canonical.errors import HookshiftError
from . import conflicts
from .jsonc import Path
from .size import MAX_DEPTH, refuse_too_many, too_deep

MAX_EXPANDED = 500_000  # values, with aliases expanded
_PREFACE = re.compile(r"\A\ufeff?((?:[ \t]*(?:#.*)?\n)*---)[ \t]*\n")  # the YAML library drops it


def load(text: str, file: str) -> Any:
    refuse_too_many(text, ",[{\n", file)
    try:
        return _yaml().load(text)
    except YAMLError as error:
        conflicts.refuse(text, file)
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise HookshiftError(f"not valid YAML: {cause}", file, mark.line + 1 if mark else None) from None
    except RecursionError:
        raise too_deep(file) from None
    except (ValueError, TypeError) as error:
        raise HookshiftError(f"not valid YAML: {error}", file) from None


def dump(document: Any, like: str = "") -> str:
    """Keeps the list indentation and line ends of the text `like`, and its comments ahead of a `---`."""
    yaml = _yaml()
    if "\n- " not in like:
        yaml.indent(mapping=2, sequence=4, offset=2)
    stream = io.StringIO()
    yaml.dump(document, stream)
    text = stream.getvalue().replace("\r\n", "\n")
    if preface := _PREFACE.match(like.replace("\r\n", "\n")):
        text = f"{preface[1]}\n{text}"
    return text.replace("\n", "\r\n") if "\r\n" in like else text


def plain(document: Any, file: str) -> Any:
    """The document as JSON values."""
    budget = MAX_EXPANDED

    def walk(value: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise HookshiftError(f"holds more than {MAX_EXPANDED} values once its aliases are expanded", file)
        if depth > MAX_DEPTH:
            raise too_deep(file)
        if isinstance(value, dict):
            return {str(key): walk(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [walk(each, depth + 1) for each in value]
        if value is None or isinstance(value, bool):
            return value
        return next((kind(value) for kind in (int, float) if isinstance(value, kind)), str(value))

    return walk(document, 0)


def line_of(document: Any, path: Path) -> int:
    """The line of the deepest part of `path` that exists."""
    line = 0
    for step in path:
        try:
            line = document.lc.data[step][0]
            document = document[step]
        except (AttributeError, LookupError, TypeError):
            break
    return line + 1


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1 << 30
    return yaml
