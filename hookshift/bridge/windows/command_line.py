"""Reads a hook's command, which may have been written for a POSIX shell, for PowerShell or for cmd.exe."""

from __future__ import annotations

import re

_PROGRAM_SUFFIX = r"\.(?:py|[mc]?[jt]s|sh|rb|pl|php|ps1|exe|cmd|bat)\b"
_BACKSLASHED_PROGRAM = re.compile(r"\\[\w-][\w.-]*" + _PROGRAM_SUFFIX, re.IGNORECASE)
_WINDOWS_SYNTAX = re.compile(r"""(?<!\\)\$\{?env:\w|%[A-Z_]{4,}%|\A\s*&\s*["'\w.]""")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)\}|\$(?:env:)?(\w+)|%([A-Z_]{4,})%")
# Blanks, a quotation, an escaped apostrophe, or text without an operator, a pattern or a comment.
_PIECE = re.compile(r"""[ \t]+|'[^']*'|"[^"`]*"|\\'|(?:\$\{[\w:]+\}|\\(?!')|[^\s\\'"`;&|<>(){}*?\[\]#^])+""")


def is_for_windows(line: str) -> bool:
    """Whether it shows that it was written for a shell in which a backslash separates folders."""
    line = _without_literals(line)
    return bool(_BACKSLASHED_PROGRAM.search(line) or _WINDOWS_SYNTAX.search(line))


def needs_windows(line: str) -> bool:
    """Whether a POSIX shell would misread it. Within quotation marks, that shell keeps a path's backslashes."""
    return bool(_BACKSLASHED_PROGRAM.search(_QUOTED.sub("", line)) or _WINDOWS_SYNTAX.search(_without_literals(line)))


def in_posix_form(line: str) -> str:
    """For finding its scripts, and never for running it. A line for a POSIX shell stays as it is."""
    if not needs_windows(line) and not (is_for_windows(line) and "".join(_PIECE.findall(line)) == line):
        return line
    line = _VARIABLE.sub(lambda found: "${" + _name_in(found) + "}", line)
    return line.strip().removeprefix("&").replace("\\", "/")


def for_powershell(line: str, names: tuple[str, ...]) -> str:
    return _with_variables_as("${env:NAME}", line, names)


def for_cmd(line: str, names: tuple[str, ...]) -> str:
    return _with_variables_as("%NAME%" if '"' in line else '"%NAME%"', line, names)


def _with_variables_as(form: str, line: str, names: tuple[str, ...]) -> str:
    """`form` holds NAME. It stands for each of these variables, as an agent fills them in before its shell starts."""

    def spelt(found: re.Match[str]) -> str:
        is_posix = found[0].startswith("$") and "env:" not in found[0]
        return form.replace("NAME", _name_in(found)) if is_posix and _name_in(found) in names else found[0]

    return _VARIABLE.sub(spelt, line)


def plain_words(line: str, folders: dict[str, str]) -> list[str] | None:
    """The words of a line that only starts one program. None if it needs a shell, or a variable beyond `folders`."""
    keeps_backslashes = is_for_windows(line)
    line = line.strip().removeprefix("&").lstrip()
    pieces = _PIECE.findall(line)
    if not pieces or "".join(pieces) != line:
        return None
    words = [""]
    for piece in pieces:
        if piece.isspace():
            words.append("")
        elif piece == "\\'":
            words[-1] += "'"
        elif piece.startswith("'"):
            words[-1] += piece[1:-1]
        else:
            is_from_home = not words[-1] and piece.startswith(("~/", "~\\"))
            text = _expanded("${HOME}" + piece[1:] if is_from_home else piece.strip('"'), folders)
            if text is None or ("\\" in piece and not keeps_backslashes):
                return None
            words[-1] += text
    return None if "=" in words[0] else words


def _expanded(text: str, folders: dict[str, str]) -> str | None:
    if "$" in _VARIABLE.sub("", text) or any(_name_in(found) not in folders for found in _VARIABLE.finditer(text)):
        return None
    return _VARIABLE.sub(lambda found: folders[_name_in(found)], text)


def _without_literals(line: str) -> str:
    return _QUOTED.sub(lambda found: found[0] if found[0].startswith('"') else "''", line)


def _name_in(variable: re.Match[str]) -> str:
    return variable[1] or variable[2] or variable[3]
