"""A script's language, and what its text holds beyond its comments."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

MAX_SCRIPT = 1 << 20
SHELL, PYTHON, JAVASCRIPT, OTHER = "shell", "python", "javascript", "other"
_REMEMBERED = 64  # scripts; each is read when its hook is found, and again when that is assessed

_LANGUAGES = {
    PYTHON: (r"python|\buv\b", (".py",)),
    JAVASCRIPT: (r"node|bun|deno|tsx", (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")),
    SHELL: (r"\b(ba|z|da)?sh\b", ("", ".sh", ".bash", ".zsh")),
}
_HASH_COMMENT = re.compile(r"(?m)^[ \t]*#.*$|[ \t]#[ \t][^\"'\n]*$")
_SLASH_COMMENT = re.compile(r"(?ms)^[ \t]*//[^\n]*$|^[ \t]*/\*.*?\*/|[ \t]//[ \t][^\"'`\n]*$")
_DOCSTRING = re.compile(r'(?s)(\A\s*|\)(?: -> [^\n:]+)?:\n\s*)""".*?"""')
# It starts another program, and may hand on what that one says.
_RELAYS = re.compile(
    r"runpy|importlib|os\.exec|exit\([^)\n]*(\.returncode|\.status|subprocess|os\.system)|stdio\W{0,4}inherit"
    r"|(print|write|log)\(\w+\.stdout|stdin=sys\.stdin|(?m:^\s*[.&]\s+[\"'$(.])|Gem\.\w*bin_path"
)


def script_text(path: Path) -> str | None:
    try:
        data = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_SCRIPT else b"\0"
    except (OSError, ValueError):
        return None
    return None if b"\0" in data else data.decode("utf-8-sig", "replace")


def language_of(path: Path, text: str) -> str:
    """The shebang beats the suffix."""
    shebang = text.partition("\n")[0] if text.startswith("#!") else ""
    for name, (program, suffixes) in _LANGUAGES.items():
        fits = re.search(program, shebang) if shebang else path.suffix in suffixes
        if fits:
            return name
    return OTHER


@lru_cache(maxsize=_REMEMBERED)
def without_comments(text: str, language: str) -> str:
    """Scripts often spell out the whole protocol in a comment, and use one part of it."""
    code = (_SLASH_COMMENT if language == JAVASCRIPT else _HASH_COMMENT).sub("", text.replace("\r\n", "\n"))
    return _DOCSTRING.sub(r"\1", code) if language == PYTHON else code


def relays(code: str) -> bool:
    """Whether a program that is no shell script starts another, and may hand on what that one says."""
    return bool(_RELAYS.search(code))
