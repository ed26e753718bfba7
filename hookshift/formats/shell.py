"""Reads a command line without running it."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_QUOTED_VARIABLE = r'"\$(\w+)((?:/[\w./@-]*)?)"'
# Most hooks are a path, perhaps below a variable, and need no parser.
_PLAIN = re.compile(rf"(?:[\w./@ -]|{_QUOTED_VARIABLE})+")
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")


@lru_cache(maxsize=4096)
def commands(line: str) -> list[list[str]]:
    """The words of each simple command, unquoted. An expansion stays as `${NAME}` or `$(...)`."""
    if _PLAIN.fullmatch(line):
        return [re.sub(_QUOTED_VARIABLE, r"${\1}\2", line).split()] if line.strip() else []
    found, pending = [], [_parser().parse(line.encode(errors="replace")).root_node]
    while pending:
        node = pending.pop()
        if node.type == "command":
            parts = node.children_by_field_name("name") + node.children_by_field_name("argument")
            found.append([_word(part) for part in parts])
        pending += reversed(node.named_children)
    return [words for words in found if words]


def _word(node: Node) -> str:
    text = (node.text or b"").decode()
    if node.type in _EXPANSIONS:
        variable = re.match(r"\$\{?(\w+)", text)
        return "${" + variable[1] + "}" if variable else text
    if node.type in ("command_name", "concatenation", "string"):
        return "".join(_word(child) for child in node.named_children)
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "word" and "\\" in text:
        return re.sub(r"\\(.)", r"\1", text)
    return text


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))
