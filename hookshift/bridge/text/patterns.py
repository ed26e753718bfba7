"""Agents' matcher languages. `re` is imported only for a real regex: it doubles the bridge's start-up time."""

from __future__ import annotations


def is_word(text: str, extra: str = "") -> bool:
    return bool(text) and all(char.isalnum() or char == "_" or char in extra for char in text)


def alternatives(pattern: str) -> list[str] | None:
    """The names in `a|b`, `^a$` or `^(a|b)$`; None for any other regex."""
    inner = pattern.removeprefix("^").removesuffix("$")
    if inner[:1] == "(" and inner[-1:] == ")":
        inner = inner[1:-1].removeprefix("?:")
    names = [name.removeprefix("^").removesuffix("$") for name in inner.split("|")]
    return names if all(is_word(name, "-") for name in names) else None


def is_anchored(pattern: str) -> bool:
    """Whether a pattern that has `alternatives` matches whole names only."""
    if pattern.startswith("^(") and pattern.endswith(")$"):
        return True
    return all(name[:1] == "^" and name[-1:] == "$" for name in pattern.split("|"))


def search(pattern: str, text: str, *, whole: bool = False, flavour: str = "javascript") -> bool:
    """Tests a JavaScript, Rust or Python regex. One that its own engine refuses matches nothing."""
    names = alternatives(pattern)
    if names and (whole or is_anchored(pattern)):
        return text in names
    if names and is_word(pattern, "|-"):
        return any(name in text for name in names)
    import re

    if flavour == "javascript" and re.search(r"\(\?[a-zA-Z]+\)", pattern):
        return False
    if flavour == "rust" and re.search(r"\(\?<?[=!]", pattern):
        return False
    try:
        compiled = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", pattern))
    except re.error:
        return False
    return bool(compiled.fullmatch(text) if whole else compiled.search(text))


def wildcard(pattern: str, text: str) -> bool:
    """`*` stands for any text; nothing else is special."""
    first, *rest = pattern.split("*")
    if not rest:
        return text == pattern
    position = len(first) if text.startswith(first) else -1
    for part in rest[:-1]:
        if position >= 0:
            found = text.find(part, position)
            position = found + len(part) if found >= 0 else -1
    return position >= 0 and text[position:].endswith(rest[-1])


def glob(pattern: str, path: str) -> bool:
    """`**` spans folders; `*`, `?` and `[...]` stay within one name, dot files included."""
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1)) if reached else set()
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_fits(part, names[at])}
    return len(names) in reached


def _name_fits(pattern: str, name: str) -> bool:
    if "?" not in pattern and "[" not in pattern:
        return wildcard(pattern, name)
    from fnmatch import fnmatchcase

    return fnmatchcase(name, pattern)
