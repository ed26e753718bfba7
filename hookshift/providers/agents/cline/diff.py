"""The SEARCH/REPLACE blocks of the classic `replace_in_file`."""

from __future__ import annotations


def parse(diff: str) -> list[tuple[str, str]]:
    """Each block's old and new text. Text without a block counts as all new, so that a guard still sees it."""
    blocks: list[tuple[list[str], list[str]]] = []
    side = None
    for line in diff.replace("\r\n", "\n").split("\n"):
        if _is_marker(line, "-<", "SEARCH"):
            blocks.append(([], []))
            side = 0
        elif side == 0 and _is_marker(line, "=", ""):
            side = 1
        elif side == 1 and _is_marker(line, "+>", "REPLACE"):
            side = None
        elif side is not None:
            blocks[-1][side].append(line)
    return [("\n".join(old), "\n".join(new)) for old, new in blocks] or [("", diff)]


def render(old: str, new: str) -> str:
    return f"------- SEARCH\n{old}\n=======\n{new}\n+++++++ REPLACE"


def _is_marker(line: str, marks: str, word: str) -> bool:
    run, _, rest = line.strip().partition(" ")
    return len(run) >= 3 and run[0] in marks and not run.strip(run[0]) and rest.removesuffix(">") == word
