"""Scripts that leave their answer to an installed package, as do the launchers that pip and npm write."""

from __future__ import annotations

import re

_NODE_MODULES = (
    *("assert", "buffer", "child_process", "crypto", "events", "fs", "http", "https", "module", "net", "os", "path"),
    *("process", "readline", "stream", "timers", "tty", "url", "util"),
)
_WORD = re.compile(r"[\w$]+")
_KEYWORDS = {"import", "from", "as", "const", "let", "var", "require", "await", "type"}


def is_built_into_node(package: str) -> bool:
    return package.startswith("node:") or package.partition("/")[0] in _NODE_MODULES


def launches_python(code: str, package: str) -> bool:
    name = re.escape(package)
    members = re.findall(rf"\bfrom +{name} +import +(\([^)]*\)|[^\n;]*)", code)
    whole = re.findall(rf"\bimport\b[^\n;]*?\b{name} +as +(\w+)", code)
    return _ends_in_a_call(code, {package, *whole, *_names_in(members)})


def launches_javascript(code: str, package: str) -> bool:
    quoted = f"[\"']{re.escape(package)}[\"']"
    if re.search(rf"(?m)^(await +|void +)?(require|import)[ (]*{quoted}", _last_statement(code)):
        return True
    bindings = re.findall(rf"\b(?:import|const|let|var)\b([^;=\"']*)(?:\bfrom|=[ \w]*\()\s*{quoted}", code)
    return _ends_in_a_call(code, _names_in(bindings))


def _names_in(lists: list[str]) -> set[str]:
    return set(_WORD.findall(" ".join(lists))) - _KEYWORDS


def _ends_in_a_call(code: str, names: set[str]) -> bool:
    """Whether a call of one of these names gives the exit status, or is the last thing that the script does."""
    if not names:
        return False
    call = rf"(await +)?({'|'.join(map(re.escape, names))})[\w.]*\("
    return bool(re.search(rf"[eE]xit(\(|Code *=)\s*{call}", code) or re.match(call, _last_statement(code)))


def _last_statement(code: str) -> str:
    statements = [part.strip() for part in re.split(r"[\n;]", code) if _WORD.search(part)]
    return statements[-1] if statements else ""
