"""Edits TOML text without touching the user's lines: our entries are one marked block."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ..canonical.errors import HookshiftError
from . import conflicts, marked_block
from .jsonc import Path
from .size import MAX_DEPTH, refuse_too_many, too_deep

_ADOPTED = "#hookshift-adopted# "
_HEADER = re.compile(r"""\s*(\[\[?)([\w\s."'/:-]+)\]\]?\s*(#.*)?""")
_TEXT = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"*'
    r"|'''(?:[^']++|'(?!''))*+'*"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_STATEMENT = re.compile(rf"(?:{_TEXT.pattern}|[^\n])*+\n?", re.DOTALL)  # one line, or all that a text on it spans
_DEEP_KEY = re.compile(rf"(?<![^=,\n])(?:[^.=,\n]*+\.){{{MAX_DEPTH}}}")


def load(text: str, file: str) -> dict[str, Any]:
    import tomllib

    # tomllib's memory grows with the square of a dotted key's length.
    structure = _TEXT.sub("", text)
    if _DEEP_KEY.search(structure):
        raise too_deep(file)
    refuse_too_many(structure, ",.=[", file)
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        conflicts.refuse(text, file)
        line = re.search(r"at line (\d+)", str(error))
        raise HookshiftError(f"not valid TOML: {error}", file, int(line[1]) if line else text.count("\n") + 1) from None
    except RecursionError:
        raise too_deep(file) from None


def render_block(tables: list[tuple[tuple[str, ...], dict[str, Any]]], comments: list[str], file: str) -> str:
    """Each table is one more item of the array at its path."""
    try:
        lines = [line for path, table in tables for line in _array_item(path, table)]
    except TypeError:
        raise HookshiftError("would have to hold a null, which TOML lacks; take it out of `extra`", file) from None
    return marked_block.block_of([*lines, *(f"# {comment}".rstrip() for comment in comments)])


def with_block(text: str, block: str, file: str) -> str:
    """Like `marked_block.with_block`, but the result has to be valid TOML."""
    result = marked_block.with_block(text, block)
    try:
        load(result, file)
    except HookshiftError:
        cause = "its hooks are written inline; rewrite them as [[...]] tables first, or delete the line if it has none"
        raise HookshiftError(cause, file) from None
    return result


def comment_out(text: str, paths: list[Path], file: str) -> str:
    """Disables the array items at these paths, in a way that `uncomment` undoes."""
    return _with_items_changed(text, paths, file, lambda line: _ADOPTED + line)


def without_items(text: str, paths: list[Path], file: str) -> str:
    """Their comments and blank lines stay."""
    return _with_items_changed(text, paths, file, lambda line: "")


def _with_items_changed(text: str, paths: list[Path], file: str, changed: Callable[[str], str]) -> str:
    wanted, seen = set(paths), set()
    counts: dict[Path, int] = {}
    lines, inside = [], False
    for statement in _STATEMENT.findall(text):
        if header := _HEADER.fullmatch(statement.lstrip("\ufeff").rstrip("\r\n")):
            path = _table_path(header[2], header[1] == "[[", counts)
            hit = {path[:length] for length in range(len(path) + 1)} & wanted
            inside = bool(hit)
            seen |= hit
        for line in re.findall(r".*\n|.+", statement):
            is_code = line.strip() and not line.lstrip().startswith("#")
            lines.append(changed(line) if inside and is_code else line)
    if seen != wanted:
        raise HookshiftError("hooks written inline cannot be adopted; rewrite them as [[...]] tables first", file)
    result = "".join(lines)
    load(result, file)
    return result


def uncomment(text: str) -> str:
    return re.sub(rf"(?m)^{_ADOPTED}", "", text)


def _table_path(dotted: str, is_item: bool, counts: dict[Path, int]) -> Path:
    keys = [key.strip().strip("\"'") for key in dotted.split(".")]
    path: Path = ()
    for position, key in enumerate(keys, 1):
        path += (key,)
        if is_item and position == len(keys):
            counts[path] = counts.get(path, -1) + 1
        if path in counts:
            path += (counts[path],)
    return path


def _array_item(path: tuple[str, ...], table: dict[str, Any]) -> list[str]:
    import tomli_w

    nested = {key: value for key, value in table.items() if _is_array_of_tables(value)}
    dotted = ".".join(path)
    own = tomli_w.dumps({key: value for key, value in table.items() if key not in nested})
    lines = [f"[[{dotted}]]", *re.sub(r"(?m)^\[", f"[{dotted}.", own).split("\n")[:-1]]
    return lines + [line for key, items in nested.items() for item in items for line in _array_item((*path, key), item)]


def _is_array_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)
