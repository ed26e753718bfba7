"""How Cline starts a hook file, and where one goes when hookshift takes its slot."""

from __future__ import annotations

import os

_LAUNCHER_SIGN = b".hookshift/run.py"
_AS_CLINE = ("-ExecutionPolicy", "Bypass")  # Windows runs no script file by default
_BY_SUFFIX = {
    ".py": ["python3"],
    ".ps1": ["powershell" if os.name == "nt" else "pwsh", "-NoProfile", "-NonInteractive", *_AS_CLINE, "-File"],
    **{suffix: ["node"] for suffix in (".js", ".mjs", ".cjs")},
    **{suffix: ["bun", "run"] for suffix in (".ts", ".mts", ".cts")},
}
SUFFIXES = ("", ".sh", ".bash", ".zsh", *_BY_SUFFIX)


def aside(path: str) -> str:
    """A name beside it that no engine loads, and that keeps its suffix."""
    stem, suffix = os.path.splitext(path)
    return f"{stem}.original{suffix}"


def argv(path: str) -> list[str]:
    """Runs the user's file by its shebang or suffix, as the CLI does; never our own launcher in its place."""
    head = _head(path)
    if head is None or _LAUNCHER_SIGN in head:
        head = _head(aside(path))
        if head is None:
            raise FileNotFoundError(f"{path} is missing")
        path = aside(path)
    return [*_interpreter(path, head), path]


def _interpreter(path: str, head: bytes) -> list[str]:
    first = head.partition(b"\n")[0].decode("utf-8-sig", "replace")
    words = first[2:].split() if first.startswith("#!") else []
    if words[:1] == ["/usr/bin/env"]:
        words = [word for word in words[1:] if word != "-S"]
    if words and not os.path.exists(words[0]):
        words[0] = os.path.basename(words[0])
    return words or _BY_SUFFIX.get(os.path.splitext(path)[1].lower(), ["bash"])


def _head(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(1024)
    except FileNotFoundError:
        return None
