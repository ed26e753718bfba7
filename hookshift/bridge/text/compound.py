"""The commands within one shell line, found without a parser. In doubt it splits too often, never too seldom."""

from __future__ import annotations

_SEPARATORS = ";&|()`\n\r"
# With one of these, shells disagree on where a quotation ends, or run commands inside it.
_UNSURE_QUOTING = ("\\", "#", "$", "`", "<<", "\u2018", "\u2019", "\u201c", "\u201d")
_UNSEEN_EFFECTS = (">", "<", "(", "`", "${")
_HARMLESS = ("2>&1", ">&2", "1>&2", ">/dev/null", "2>/dev/null", "&>/dev/null")
_LEADERS = ("{", "!", "if", "then", "elif", "else", "while", "until", "do", "time")


def split(line: str) -> tuple[list[str], bool]:
    """Its commands, and whether they are all that it does: it has no redirection, substitution or subshell."""
    line = " ".join(word for word in line.split(" ") if word not in _HARMLESS)
    stretches = None if any(mark in line for mark in _UNSURE_QUOTING) else _by_quotation(line)
    commands: list[list[str]] = [[]]
    is_plain = True
    for text, is_quoted in stretches or [(line, False)]:
        first, *rest = [text] if is_quoted else text.translate(dict.fromkeys(map(ord, _SEPARATORS), "\n")).split("\n")
        commands[-1].append(first)
        commands += [[each] for each in rest]
        is_plain = is_plain and (is_quoted or not any(mark in text for mark in _UNSEEN_EFFECTS))
    return [command for pieces in commands if (command := "".join(pieces).strip())], is_plain


def _by_quotation(line: str) -> list[tuple[str, bool]] | None:
    """Each stretch of text, and whether it is quoted. None when a quotation is left open."""
    stretches, start, quote = [], 0, ""
    for at, char in enumerate(line):
        if char == quote:
            stretches.append((line[start : at + 1], True))
            start, quote = at + 1, ""
        elif not quote and char in "'\"":
            stretches.append((line[start:at], False))
            start, quote = at, char
    return None if quote else [*stretches, (line[start:], False)]


def bare(command: str) -> str:
    """Without quotation marks, extra spaces, and the keywords and assignments ahead of the program."""
    words = command.replace('"', "").replace("'", "").split()
    start = next((at for at, word in enumerate(words) if word not in _LEADERS and "=" not in word), 0)
    return " ".join(words[start:])
