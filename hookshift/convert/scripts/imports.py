"""The files and packages that a Python or JavaScript program imports."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .launchers import is_built_into_node, launches_javascript, launches_python
from .script_files import script_text

_PYTHON_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|[\w, ]*)|import[ \t]+([\w., ]+))"
)
_SEARCH_PATH = re.compile(r"sys\.path\b.*")
_QUOTED_FOLDER = re.compile(r"""["']([\w.-][\w./-]*)["']""")
_JAVASCRIPT_IMPORT = re.compile(r"""(?:\bfrom|\brequire\(|\bimport\(?)\s*["']([^"'\n]+)["']""")
_COMPUTED_IMPORT = re.compile(r"""(?<![\w.])(?:require|import)\(\s*(?!["'][^"'\n]*["']\s*[,)])([^\n]*)""")
_BESIDE = re.compile(r"""(?:path\.)?(?:join|resolve)\(\s*__dirname((?:\s*,\s*["'][^"'\n]+["'])+)\s*\)\s*\)""")
_JAVASCRIPT_ENDINGS = ("", ".js", ".ts", ".cjs", ".mjs", ".mts", ".tsx", ".json")
_MOST_LEVELS = 4  # above a script, in which a changed search path is looked for


class Import(NamedTuple):
    name: str
    file: Path | None = None  # None for an installed package, and for code that was not found
    may_answer: bool = False  # it was not found, and seems to be more than a library


def search_folders(folder: Path, code: str) -> list[Path]:
    """Where a Python script in `folder` may send its imports: up from there, and into the folders that it names."""
    lines = _SEARCH_PATH.findall(code)
    # The folder is often worked out on a line of its own.
    names = set(re.findall(r"\w+", " ".join(lines)))
    lines += [value for name, value in re.findall(r"(?m)^[ \t]*(\w+) *=(.*)", code) if name in names]
    named = ["/".join(_QUOTED_FOLDER.findall(line)) for line in lines]
    above = [folder, *list(folder.parents)[:_MOST_LEVELS]]
    return list(dict.fromkeys(start / name for start in above for name in named))


def of_python(code: str, folder: Path, roots: list[Path]) -> Iterator[Import]:
    """`folder` holds the importing file, and `roots` are the search path."""
    for package, members, plain in _PYTHON_IMPORT.findall(code):
        for name in [package] if package else _first_words(plain):
            if name.partition(".")[0] in sys.stdlib_module_names:
                continue
            dots = len(name) - len(name.lstrip("."))
            starts = [folder.joinpath(*[".."] * (dots - 1))] if dots else [*roots, folder]
            files = module_files(name.lstrip("."), starts, _first_words(members.strip("()")))
            yield from (Import(name, file) for file in files)
            if not files:
                may_be_ours = bool(dots) or "hook" in name or "sys.path" in code
                yield Import(name, None, may_be_ours or launches_python(code, name))


def module_files(name: str, starts: list[Path], members: list[str]) -> list[Path]:
    """All that importing these members runs. A name that several of the folders have is read in each."""
    parts, found = name.split(".") if name else [], []
    for start in starts:
        inner = start.joinpath(*parts)
        own = [inner / "__init__.py", *(inner / f"{member}.py" for member in members)]
        own += [inner.with_name(f"{inner.name}.py")] if parts else []
        if files := _existing(own):
            packages = [start.joinpath(*parts[:depth], "__init__.py") for depth in range(1, len(parts))]
            found += _existing(packages) + files
    return found


def of_javascript(code: str, folder: Path) -> Iterator[Import]:
    names = _JAVASCRIPT_IMPORT.findall(code)
    for argument in _COMPUTED_IMPORT.findall(code):
        if beside := _BESIDE.match(argument):
            names.append("/".join([".", *re.findall(r"""["']([^"']+)["']""", beside[1])]))
        else:
            yield Import(argument, None, True)
    for name in names:
        if name.startswith((".", "/")):
            stems = (name, re.sub(r"\.[mc]?js$", "", name), f"{name}/index")
            files = _existing([folder / (stem + ending) for stem in stems for ending in _JAVASCRIPT_ENDINGS])
            yield Import(name, files[0]) if files else Import(name, None, True)
        elif not is_built_into_node(name):
            is_alias = name.startswith(("@/", "~/", "#"))  # of a folder in the project
            yield Import(name, None, is_alias or "hook" in name or launches_javascript(code, name))


def _first_words(listed: str) -> list[str]:
    return [each.split()[0] for each in listed.split(",") if each.strip()]


def _existing(paths: list[Path]) -> list[Path]:
    return [path for path in paths if script_text(path) is not None]
