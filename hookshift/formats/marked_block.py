"""One block of our lines, between two `#` comments, in a text that is otherwise the user's."""

from __future__ import annotations

import re

_BEGIN = "# >>> hookshift: generated from .hookshift/hooks.yaml"
_END = "# <<< hookshift"
_BLOCK = re.compile(rf"(?:\r?\n)?{re.escape(_BEGIN)}\r?\n.*?^{re.escape(_END)}(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


def block_of(lines: list[str]) -> str:
    return "\n".join([_BEGIN, *lines, _END])


def block_in(text: str) -> str:
    found = _BLOCK.search(text)
    return found[0].strip().replace("\r\n", "\n") if found else ""


def with_block(text: str, block: str) -> str:
    """Puts the block where the old one was, else at the end. An empty block takes ours out."""
    newline = "\r\n" if "\r\n" in text else "\n"
    found = _BLOCK.search(text)
    before, after = (text[: found.start()], text[found.end() :]) if found else (text, "")
    if block:
        middle = (newline if before else "") + (block + "\n").replace("\n", newline)
    else:
        middle = newline if after and before and not before.endswith("\n") else ""
    return before + middle + after
