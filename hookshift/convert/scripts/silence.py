"""Whether a hook's text shows that it writes nothing to a stream. In doubt, it writes."""

from __future__ import annotations

import re

from ...formats import shell
from .following import Trail
from .script_files import JAVASCRIPT, PYTHON, SHELL

# These write to standard error only when they are misused.
_QUIET_PROGRAMS = re.compile(
    r"(ba|da|z)?sh|python[\d.]*|node|cat|cut|[ef]?grep|head|jq|sed|tail|tr|wc"
    r"|\[\[?|:|echo|exit|export|false|local|printf|read|return|set|test|true"
)
_WRITES_ERRORS = re.compile(
    r"""(?ix) >&\s*[2$"] | /fd/2 | stderr | (write\w*|open)\(\s*2 | (set|sh)\s+-\w*[xv] | \$\{\w+:?\?
    | \b(error|warn\w*|trace\w*|debug|logg\w+|halt_error|argparse|subprocess|child_process|system|popen|eval)\b"""
)
_IMPORTS = re.compile(r"""(?m)^\s*import\s+([\w., ]+)$|\bfrom\s+["']?([\w.:@/-]+)|\brequire\(["']([\w.:@/-]+)""")
_QUIET_MODULES = {"__future__", "fnmatch", "fs", "json", "os", "path", "pathlib", "re", "shlex", "sys", "typing"}
_PRINTS = re.compile(r"\b(echo|printf|print|pprint|cat|jq|sed|cut|head|tail|tr|wc|console|stdout)\b|grep\b(?! -\w*q)")


def writes_no_errors(trail: Trail, code: str) -> bool:
    if trail.opaque or any(trail.unread) or _WRITES_ERRORS.search(code):
        return False
    if any(part.language not in (SHELL, PYTHON, JAVASCRIPT) for part in trail.parts):
        return False
    imported = {name.strip() for found in _IMPORTS.findall(code) for name in "".join(found).split(",")}
    modules = {name.removeprefix("node:").partition(".")[0] for name in imported}
    return modules <= _QUIET_MODULES and all(map(_QUIET_PROGRAMS.fullmatch, _programs(trail)))


def _programs(trail: Trail) -> list[str]:
    """Those that its shell code starts, other than its own scripts."""
    scripts = [shell.parsed(part.code) for part in trail.parts if part.language == SHELL]
    started = [command.words[0] for script in scripts for command in script.commands if command.words]
    own = {script.path.name for script in trail.scripts}
    return [*trail.programs, *(word for word in started if word.rpartition("/")[2] not in own)]


def may_print(code: str) -> bool:
    return bool(_PRINTS.search(code))
