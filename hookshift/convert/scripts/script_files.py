"""What a script's text holds beyond its comments, and which other files it hands its work to."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...formats import shell
from .command_words import is_launcher, scripts_in, unwrapped
from .launchers import is_built_into_node, launches_javascript, launches_python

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
_PYTHON_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t(]+(\w*)|import[ \t]+([\w., ]+))")
_JAVASCRIPT_IMPORT = re.compile(r"""(?:\bfrom|\brequire\(|\bimport\(?)\s*["']([^"'\n]+)["']""")
_SHELL_FUNCTION = re.compile(r"(?m)^[ \t]*(?:function +(\w[\w-]*)|(\w[\w-]*) *\(\))")
_SHELL_RELAYS = re.compile(r'exec +[\w"$.]|exit +"?\$')
_SHELL_WORDS = ("break", "continue", "shift", "shopt", "wait", "exec", "type", "mapfile", "disown")
_OWN_FOLDER = re.compile(r"dirname|\$\{(0|BASH_SOURCE)\b")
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


class Started(NamedTuple):
    word: str
    is_beside: bool  # the word is relative to the folder of the script that starts it


@lru_cache(maxsize=_REMEMBERED)
def started_scripts(code: str) -> list[Started | None]:
    """The scripts that a shell script starts or sources. None stands for a program that may answer for it."""
    functions = {name for pair in _SHELL_FUNCTION.findall(code) for name in pair}
    relays, last_line = bool(_SHELL_RELAYS.search(code)), _last_line(code)
    found: list[Started | None] = [] if shell.is_understood(code) else [None]
    for words in map(unwrapped, shell.commands(code)):
        named, is_readable = scripts_in(words)
        # Only its last command, or one whose status it hands on, gives the script's own answer.
        may_answer = not is_readable and (is_launcher(words[0]) or relays or words[0] in last_line)
        if may_answer and words[0] not in functions and words[0] not in _SHELL_WORDS:
            found.append(None)
        found += [_started(word, code) for word in named]
    return found


def _last_line(code: str) -> str:
    """The last one that does something, unless neither its output nor its status gets out."""
    lines = [line for line in map(str.strip, code.split("\n")) if line not in ("", "fi", "esac", "done", ";;")]
    if lines[-1:] != ["exit 0"]:
        return "".join(lines[-1:])
    return "".join(line for line in lines[-2:-1] if not re.search(r"(?<!2)>|\$\(", line))


def _started(word: str, code: str) -> Started:
    parts = re.fullmatch(r"(\$.*[)}])/(.*)", word)
    if not parts:
        return Started(word, False)
    definitions = re.findall(rf"\b{re.escape(parts[1][2:-1])}=.*", code)
    is_beside = bool(_OWN_FOLDER.search("\n".join([parts[1], *definitions])))
    return Started(parts[2] if is_beside else word, is_beside)


def modules(path: Path, code: str, language: str) -> Iterator[Path | None]:
    """The files that a script imports. None stands for code that may answer for it, and that cannot be found."""
    if language == PYTHON:
        yield from _python_modules(path.parent, code)
    elif language == JAVASCRIPT:
        for name in _JAVASCRIPT_IMPORT.findall(code):
            if name.startswith("."):
                stems = (name, name.removesuffix(".js"), f"{name}/index")
                yield _first_file(path.parent, [stem + end for stem in stems for end in ("", ".js", ".ts", ".cjs")])
            elif not is_built_into_node(name) and ("hook" in name or launches_javascript(code, name)):
                yield None
    if _RELAYS.search(code):
        yield None


def _python_modules(folder: Path, code: str) -> Iterator[Path | None]:
    for package, member, plain in _PYTHON_IMPORT.findall(code):
        for name in [package] if package else [each.split()[0] for each in plain.split(",") if each.strip()]:
            if name.partition(".")[0] in sys.stdlib_module_names:
                continue
            stem = f"./{name.lstrip('.').replace('.', '/')}"
            found = _first_file(folder, [f"{stem}/{member}.py", f"{stem}.py", f"{stem}/__init__.py"])
            may_be_ours = name.startswith(".") or "hook" in name or "sys.path" in code
            if found or may_be_ours or launches_python(code, name):
                yield found


def _first_file(folder: Path, names: list[str]) -> Path | None:
    return next((folder / name for name in names if script_text(folder / name) is not None), None)
